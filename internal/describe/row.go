// Package describe turns an evaluator's row into an answer, for a worker and for a fresh evaluation alike.
package describe

import (
	"regexp"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/inspect"
	"github.com/deltaset/deltaset/internal/subject"
	"github.com/deltaset/deltaset/render"
)

// Row returns what is known without the writer. It has the parameters if the subject is its Application's name.
func Row(set *argo.Set, row render.Row, about subject.Subject) inspect.Row {
	described := inspect.Row{
		Place: inspect.Place{Set: set.Key(), Key: row.Key, Labels: row.Labels(), Name: row.Application.String()},
		From:  row.Origin.Sources(), Commit: row.Origin.Commit, DroppedBy: row.Dropped,
	}
	described.State, described.Frozen = State(row), row.Frozen
	if about.Names(set, row.Application) {
		described.Parameters = row.Parameters()
	}
	if note, _ := row.Note(); note.Check.Commit != "" {
		described.Waiting = note.Check.String()
		described.Commit = row.Origin.Pull.Head
	}
	if pull := row.Pull(); pull != nil {
		described.Title, described.Links.Pull = pull.Title, pull.URL
		if row.Origin.Pull.Head == "" {
			described.Commit = "" // it would be that of the repository's branch
		}
	}
	described.Links.Commit = commitLink(row, described.Commit)
	return described
}

// State returns "" where it is for the writer to say.
func State(row render.Row) inspect.State {
	switch {
	case row.Dropped != "":
		return inspect.Dropped
	case row.Waits:
		return inspect.Waiting
	case row.Frozen != "":
		return inspect.Failed
	}
	return ""
}

var (
	// The first group of each is the repository's page.
	pullPage  = regexp.MustCompile(`^(.+?)(/-)?/(pulls?|merge_requests|pull-requests|pullrequest)/\d+(/overview)?$`)
	clonePage = regexp.MustCompile(`^(https?://.+?)(\.git)?/?$`)
)

// commitLink returns "" where the address of the forge's pages is not known, as for a clone over SSH.
func commitLink(row render.Row, commit string) string {
	var match []string
	switch pull := row.Pull(); {
	case commit == "":
	case pull != nil && commit == row.Origin.Pull.Head:
		match = pullPage.FindStringSubmatch(pull.URL)
	case commit != row.Origin.BranchHead:
		match = clonePage.FindStringSubmatch(row.Origin.Repo)
	}
	switch {
	case match == nil:
		return ""
	case strings.Contains(match[0], "/pull-requests/") || strings.HasPrefix(match[0], "https://bitbucket.org/"):
		return match[1] + "/commits/" + commit
	}
	return match[1] + "/commit/" + commit
}
