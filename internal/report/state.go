// Package report keeps one comment on each pull request that says what became of its previews.
package report

import (
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inspect"
)

// Pull is a pull request, with the credential that reads it.
type Pull struct {
	Repo   fact.Repo
	Number int
}

// State is what one set has made of a pull request.
type State struct {
	Previews []Preview
	// Errors hold no parameter's value.
	Errors []string
	// Ended is why its last preview was removed. It is set only when there are no previews and no errors.
	Ended desired.State
	// Notes say why it has no preview, or none of its newest commit.
	Notes []inspect.PullNote
}

// Preview is one Application of a pull request.
type Preview struct {
	Name string
	// Commit is empty while no commit has passed waitForCheck.
	Commit string
	// Sync and Health are empty until Argo CD has looked at the Application.
	Sync, Health string
	URL          string
}
