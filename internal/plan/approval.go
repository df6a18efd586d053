package plan

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
)

// The annotation of approval is a comma-separated list of ids, each of a whole Hold or of one HeldApplication.
// A release that does not know this suffix finds no id that fits, and so deletes nothing.
const keepWorkloadsSuffix = ":keep-workloads"

type approvals map[string]bool

func approvalsOf(set *argo.Set) approvals {
	ids := approvals{}
	for id := range strings.SplitSeq(set.Annotations[argo.ApprovedAnnotation], ",") {
		ids[strings.TrimSpace(id)] = true
	}
	return ids
}

func (a approvals) cover(hold *Hold, app HeldApplication) (approved, keepWorkloads bool) {
	id := app.id()
	keepWorkloads = a[id+keepWorkloadsSuffix] || a[hold.ID+keepWorkloadsSuffix]
	return !app.AwaitsCopy && (keepWorkloads || a[id] || a[hold.ID]), keepWorkloads
}

// identity is what an approval is given for. With the reason and the time, it releases no other hold and no later one.
func (a HeldApplication) identity() string {
	return fmt.Sprintln(a.Key, a.UID, a.Reason, a.Since.Unix(), a.AwaitsCopy)
}

// identityInList has less for the holds that the first release knew, whose ids must still fit.
func (a HeldApplication) identityInList() string {
	if slices.Contains([]Reason{Brake, Unlisted, Moved}, a.Reason) && !a.AwaitsCopy {
		return fmt.Sprintln(a.Key, a.UID)
	}
	return a.identity()
}

func (a HeldApplication) id() string {
	return fmt.Sprintf("app-%.8x", sha256.Sum256([]byte(a.identity())))
}

// Approval returns the value of a set's annotation that releases some of its held deletions or, for none, all.
// It keeps the approvals that the writer has yet to act on.
func Approval(set *argo.Set, chosen []HeldApplication, keepWorkloads bool) string {
	hold, earlier := HoldOf(set), approvalsOf(set)
	var ids []string
	add := func(id string, keepWorkloads bool) {
		if keepWorkloads {
			id += keepWorkloadsSuffix
		}
		ids = append(ids, id)
	}
	if len(chosen) == 0 {
		add(hold.ID, keepWorkloads)
	}
	for _, app := range chosen {
		add(app.id(), keepWorkloads)
	}
	for _, app := range hold.Applications {
		isChosen := slices.ContainsFunc(chosen, func(c HeldApplication) bool { return c.Key == app.Key })
		if approved, kept := earlier.cover(&hold, app); approved && !isChosen && (kept || len(chosen) > 0) {
			add(app.id(), kept)
		}
	}
	return strings.Join(ids, ",")
}
