package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/deltaset/deltaset/internal/inspect"
)

const (
	// A dropped pull request gets no comment while it has been left alone for this long. Otherwise a new set would
	// notify the authors of every old one.
	staleAfter = 7 * 24 * time.Hour
	maxReasons = 5
)

const askTheOwners = "Only a change of the ApplicationSet brings one."

// cures says, by filter, what would bring a preview.
var cures = map[string]string{
	"drafts":            "Mark it as ready for review to get one.",
	"forks":             "Open it from a branch of this repository to get one.",
	"excludeLabels":     "Remove that label to get one.",
	"labels":            "Change its labels to get one.",
	"titleMatch":        "Change its title to get one.",
	"branchMatch":       "Open it from a branch whose name matches to get one.",
	"targetBranchMatch": "Choose a target branch that matches to get one.",
	"limit":             "It gets one when an older pull request gives up its own.",
}

func droppedNotes(notes []inspect.PullNote) []inspect.PullNote {
	return slices.DeleteFunc(slices.Clone(notes), func(note inspect.PullNote) bool { return note.Dropped == "" })
}

// explainDropped also takes the place of a comment whose previews have just ended.
func explainDropped(head string, notes []inspect.PullNote, justEnded bool, now time.Time) draft {
	isRecent := now.Sub(notes[0].Updated) < staleAfter
	isIdle := slices.ContainsFunc(notes, func(note inspect.PullNote) bool { return note.Filter == "idleFor" })
	if isIdle || !isRecent && !justEnded { // an edit counts as an update, and would bring an idle preview back
		return draft{}
	}
	var reasons []string
	for _, note := range notes {
		cure := cmp.Or(cures[note.Filter], askTheOwners)
		reasons = append(reasons, "    "+oneLine(note.Dropped, maxError)+"\n\n"+cure)
	}
	reasons = slices.Compact(slices.Sorted(slices.Values(reasons)))
	text := head + "No preview: this pull request is left out.\n\n"
	return draft{text: text + strings.Join(reasons[:min(len(reasons), maxReasons)], "\n\n"), creates: isRecent}
}

// explainChecks returns a paragraph, or "".
func explainChecks(notes []inspect.PullNote) string {
	i := slices.IndexFunc(notes, func(note inspect.PullNote) bool { return note.Check.Commit != "" })
	if i < 0 {
		return ""
	}
	check := notes[i].Check
	name, commit := code(check.Name), code(fmt.Sprintf("%.7s", check.Commit))
	if check.Failed {
		return fmt.Sprintf("\n\nThe check %s has failed on %s. That commit is deployed if the check passes on another run; "+
			"otherwise push one that passes.", name, commit)
	}
	return fmt.Sprintf("\n\n%s is deployed once the check %s has passed.", commit, name)
}
