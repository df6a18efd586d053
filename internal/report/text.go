package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/terminal"
)

const (
	// maxBody leaves room for the closing notes within GitHub's 65,536 characters.
	maxBody                    = 62000
	maxCell, maxError, maxLink = 320, 2000, 2000
)

// A draft is what a comment should say. The zero draft leaves it alone.
type draft struct {
	text string
	// creates says that a missing comment is to be made.
	creates bool
}

func marker(set string) string { return "<!-- deltaset:" + url.QueryEscape(set) + " -->" }

// proofOf follows the marker. Only who can read the set can work it out, so it tells our comment from a copy
// even when another credential wrote it.
func proofOf(set *argo.Set, pull Pull) string {
	return fmt.Sprintf("<!-- %.8x -->", sha256.Sum256(fmt.Append(nil, set.UID, "#", pull.Repo.Name, "#", pull.Number)))
}

func heading(set string) string {
	return "\n**Previews** from the ApplicationSet " + code(set) + "\n\n"
}

// finalDraft is what each comment of a set says once the set has gone, or has stopped reporting.
func finalDraft(set *argo.Set) draft {
	if set.Reports() {
		return draft{text: heading(set.Key()) + "The ApplicationSet was deleted, and gives no previews any more."}
	}
	return draft{text: heading(set.Key()) + "The ApplicationSet no longer reports here. It may still give previews."}
}

// compose returns the text that follows the marker and the proof.
func compose(set, idleFor string, state State, now time.Time) draft {
	head := heading(set)
	for _, note := range state.Notes {
		if note.Error != "" {
			state.Errors = append(state.Errors, note.Error)
		}
	}
	switch dropped, isEmpty := droppedNotes(state.Notes), len(state.Previews)+len(state.Errors) == 0; {
	case !isEmpty:
	case len(dropped) > 0:
		return explainDropped(head, dropped, state.Ended != "", now)
	case state.Ended == desired.Closed:
		return draft{text: head + "Removed: this pull request was closed, or no longer passes the set's filters."}
	case state.Ended != "" && idleFor != "":
		return draft{} // an edit counts as an update of the pull request, and would bring an idle preview back
	case state.Ended != "":
		return draft{text: head + "Removed: the set no longer gives an Application for this pull request."}
	}
	text := head + body(state) + explainChecks(state.Notes)
	if idleFor != "" {
		text += "\n\nIdle previews are removed after " + code(idleFor) + " without an update of this pull request, " +
			"and this comment then stays as it is. The next update brings them back."
	}
	return draft{text: text, creates: true}
}

// body sorts what it shows, so that the order of its input causes no write.
func body(state State) string {
	var problems, rows []string
	for _, problem := range state.Errors {
		problems = append(problems, "    "+oneLine(problem, maxError)) // an indented code block has no closing fence to forge
	}
	for _, p := range state.Previews {
		commit := "waiting for a check"
		if p.Commit != "" {
			commit = code(fmt.Sprintf("%.7s", p.Commit))
		}
		cells := []string{code(p.Name), commit, code(p.Sync), code(p.Health), link(p.URL)}
		rows = append(rows, "| "+strings.Join(cells, " | ")+" |")
	}
	slices.Sort(problems)
	slices.Sort(rows)
	var lines []string
	if len(problems) > 0 {
		const title = "These errors keep previews from being created or updated:"
		lines = slices.Concat([]string{title, ""}, slices.Compact(problems), []string{""})
	}
	if len(rows) > 0 {
		lines = append(append(lines, "| Application | Commit | Sync | Health | Link |", "|---|---|---|---|---|"), rows...)
	}
	size := 0
	for i, line := range lines {
		size += len(line) + 1
		if size > maxBody {
			lines = append(lines[:i], "", "This comment is truncated. The ApplicationSet's status has more.")
			break
		}
	}
	return cmp.Or(strings.TrimSpace(strings.Join(lines, "\n")), "None yet.")
}

func oneLine(text string, limit int) string {
	text = strings.TrimSpace(terminal.Line(text))
	if cut := fmt.Sprintf("%.*s", limit, text); cut != text {
		return cut + "… (truncated)"
	}
	return text
}

// Only these could end a code span or its table cell.
var lookalikes = strings.NewReplacer("`", "'", "|", "¦")

// code shows text in a code span, where no markup, mention or reference takes effect.
func code(text string) string {
	text = oneLine(text, maxCell)
	if text == "" {
		return "–"
	}
	return "`" + lookalikes.Replace(text) + "`"
}

func link(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" {
		return code(address)
	}
	parsed.User = nil
	var target strings.Builder
	for _, b := range []byte(parsed.String()) {
		switch {
		case b == '&':
			target.WriteString("&amp;")
		case b <= ' ' || b > '~' || strings.IndexByte("<>()\\|`\"", b) >= 0:
			fmt.Fprintf(&target, "%%%02X", b)
		default:
			target.WriteByte(b)
		}
	}
	if target.Len() > maxLink {
		return code(parsed.String())
	}
	return "[" + code(parsed.Host) + "](" + target.String() + ")"
}
