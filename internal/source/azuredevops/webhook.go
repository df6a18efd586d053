package azuredevops

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/forge"
)

const usernameKey, passwordKey = "azuredevops.username", "azuredevops.password"

const activityHeader = "X-Vss-Activityid"

// Some servers omit the header. Their login then gets a delivery as far as its body, which names the publisher.
var webhook = forge.Webhook{
	Forge: fact.AzureDevOps, Keys: []string{usernameKey, passwordKey}, Shown: login, AsShown: logins, Parse: parse,
	Sent: func(header http.Header) bool { return header.Get(activityHeader) != "" || login(header) != "" },
}

func login(header http.Header) string {
	if username, password, given := (&http.Request{Header: header}).BasicAuth(); given {
		return username + ":" + password
	}
	return ""
}

// logins needs a password. A hook may have no username.
func logins(valuesOf func(string) []string) (all []string) {
	usernames := valuesOf(usernameKey)
	if len(usernames) == 0 {
		usernames = []string{""}
	}
	for _, password := range valuesOf(passwordKey) {
		all = append(all, forge.Each(usernames, func(username string) string { return username + ":" + password })...)
	}
	return all
}

var kinds = map[string]string{
	"git.pullrequest.created": "pull_request", "git.pullrequest.updated": "pull_request",
	"git.pullrequest.merged": "pull_request", "git.push": "push",
	"git.repo.created": "repository", "git.repo.deleted": "repository",
	"git.repo.renamed": "repository", "git.repo.statuschanged": "repository",
}

var remotePath = regexp.MustCompile(`/([^/]+)/_git/([^/]+)$`)

type refUpdate struct{ Name, NewObjectID string }

type resource struct {
	pullRequest
	RefUpdates []refUpdate
	OldName    string
	// A deletion has these in place of the repository.
	RepositoryID   fact.RepoID
	RepositoryName string
	Project        named
}

func parse(header http.Header, body []byte) (event fact.Event, _ error) {
	var about struct{ ID, EventType, PublisherID string }
	var p struct{ Resource resource }
	if err := forge.Decode(header, body, &about); err != nil {
		return event, err
	}
	event.Kind, event.Delivery = kinds[about.EventType], about.ID
	switch {
	case header.Get(activityHeader) == "" && about.PublisherID != "tfs":
		return event, errors.New("the delivery has the login of Azure DevOps, but is no event of its repositories")
	case event.Kind == "": // whose resource may have any shape
		return event, forge.ErrUnused
	}
	if err := forge.Decode(header, body, &p); err != nil {
		return event, err
	}
	r, repo := p.Resource, p.Resource.Repository
	if repo.ID == "" {
		repo = repository{ID: r.RepositoryID, Name: cmp.Or(r.RepositoryName, string(r.RepositoryID)), Project: r.Project}
	}
	if match := remotePath.FindStringSubmatch(repo.RemoteURL); match != nil && repo.Project.Name == "" {
		repo.Project.Name, _ = url.PathUnescape(match[1]) // an event that lacks a name is still routed by its id
		repo.Name, _ = url.PathUnescape(match[2])
	}
	event.Host, event.Repo, event.Clones = forge.HostOf(repo.RemoteURL), repo.fullName(), clonesOf(repo)
	event.SetID(repo.ID)
	if event.Kind == "push" {
		forge.SetPush(&event, repo.DefaultBranch, forge.Each(r.RefUpdates, func(u refUpdate) forge.RefChange {
			return forge.RefChange{Ref: u.Name, Commit: u.NewObjectID}
		})...)
		return event, nil
	}
	event.Action = about.EventType[strings.LastIndex(about.EventType, ".")+1:]
	if event.Kind == "pull_request" {
		event.Pull, event.Commit, event.Gone = r.PullRequestID, r.LastMergeSourceCommit.CommitID, r.Status != "active"
	} else if r.OldName != "" {
		event.FormerRepo = repo.Project.Name + "/" + r.OldName
	}
	return event, nil
}

// clonesOf adds the SSH address on dev.azure.com, which a push does not give.
func clonesOf(repo repository) string {
	remote, err := url.Parse(repo.RemoteURL)
	if err == nil && repo.SSHURL == "" && remote.Hostname() == "dev.azure.com" {
		organization, _, _ := strings.Cut(strings.TrimPrefix(remote.Path, "/"), "/")
		repo.SSHURL = "git@ssh.dev.azure.com:" + path.Join("v3", organization, repo.fullName())
	}
	return forge.Clones(repo.RemoteURL, repo.SSHURL)
}
