package gitlab

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/forge"
)

var webhook = forge.Webhook{
	Forge: fact.GitLab, Keys: []string{"gitlab.secret"}, Parse: parse,
	Sent:  func(header http.Header) bool { return header.Get("X-Gitlab-Event") != "" },
	Shown: func(header http.Header) string { return header.Get("X-Gitlab-Token") },
}

var usedHooks = []string{
	"Push Hook", "Tag Push Hook", "Merge Request Hook", "Job Hook", "Pipeline Hook", "Project Hook", "System Hook",
}

var projectActions = map[string]string{
	"project_create": "created", "project_destroy": "deleted", "project_update": "edited",
	"project_rename": "renamed", "project_transfer": "transferred",
}

type hookProject struct {
	ID            int64
	Path          string `json:"path_with_namespace"`
	URL           string `json:"web_url"`
	Homepage      string
	SSHURL        string `json:"git_ssh_url"`
	CloneURL      string `json:"git_http_url"`
	DefaultBranch string `json:"default_branch"`
}

type payload struct {
	Kind      string `json:"object_kind"`
	EventName string `json:"event_name"`

	Project, Repository hookProject
	ProjectID           int64  `json:"project_id"`
	Path                string `json:"path_with_namespace"`
	FormerPath          string `json:"old_path_with_namespace"`

	After, SHA string
	Ref        string
	Job        string `json:"build_name"`
	JobStatus  string `json:"build_status"`

	Attributes struct {
		IID                        int
		Action, State, Status, SHA string
		Project                    int64               `json:"target_project_id"`
		Updated                    string              `json:"updated_at"`
		LastCommit                 struct{ ID string } `json:"last_commit"`
	} `json:"object_attributes"`
}

func parse(header http.Header, body []byte) (event fact.Event, _ error) {
	var p payload
	if !slices.Contains(usedHooks, header.Get("X-Gitlab-Event")) {
		return event, forge.ErrUnused
	}
	if err := forge.Decode(header, body, &p); err != nil {
		return event, err
	}
	event = p.about(header)
	attributes := p.Attributes
	switch kind := cmp.Or(p.Kind, p.EventName); kind {
	case "push", "tag_push":
		forge.SetPush(&event, forge.BranchRef(p.Project.DefaultBranch), forge.RefChange{Ref: p.Ref, Commit: p.After})
	case "merge_request":
		event.Kind, event.Action, event.Pull = "pull_request", attributes.Action, attributes.IID
		event.Commit, event.Gone = attributes.LastCommit.ID, attributes.State != "opened"
		event.Updated = timeOf(attributes.Updated)
	case "build":
		event.Kind, event.Check, event.Commit = "status", p.Job, p.SHA
		event.Passed, event.Failed = forge.Verdict(p.JobStatus)
	case "pipeline": // the only news of an external status
		event.Kind, event.Commit = "status", attributes.SHA
		event.Passed, event.Failed = forge.Verdict(attributes.Status)
	default:
		event.Kind, event.Action, event.FormerRepo = "repository", projectActions[kind], p.FormerPath
		if event.Action == "" {
			return event, forge.ErrUnused
		}
	}
	return event, nil
}

func (p *payload) about(header http.Header) fact.Event {
	instance := strings.TrimRight(header.Get("X-Gitlab-Instance"), "/")
	page := cmp.Or(p.Project.URL, p.Repository.Homepage)
	event := fact.Event{
		Delivery: cmp.Or(header.Get("Idempotency-Key"), header.Get("X-Gitlab-Webhook-Uuid")),
		Host:     forge.HostOf(cmp.Or(page, instance)),
		Repo:     cmp.Or(p.Project.Path, p.Path), RepoID: cmp.Or(p.Project.ID, p.ProjectID, p.Attributes.Project),
		Clones: forge.Clones(cmp.Or(p.Project.CloneURL, page), p.Project.SSHURL),
	}
	if parsed, err := url.Parse(page); err == nil && event.Repo == "" { // a job, in older releases
		event.Repo = strings.Trim(parsed.Path, "/")
	}
	if event.Clones == "" && instance != "" {
		event.Clones = forge.Clones(instance + "/" + event.Repo)
	}
	return event
}

// timeOf takes each form that GitLab's releases have used. Without a time, the API is not checked for lag.
func timeOf(text string) (when time.Time) {
	for _, layout := range []string{time.RFC3339, "2006-01-02 15:04:05 UTC", "2006-01-02 15:04:05 -0700"} {
		if parsed, err := time.Parse(layout, text); err == nil {
			return parsed
		}
	}
	return when
}
