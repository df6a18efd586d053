package plan

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
)

// These keep the set's status well within etcd's limit.
const maxHeldListed, maxHeldDetailed = 1000, 20

// A Hold is the deletions of a set that wait for approval, if Count is not zero. It is stored in the set's status.
type Hold struct {
	// ID covers exactly these Applications, by UID, so an approval never fits another list.
	ID    string      `json:"id"`
	Count int         `json:"count"`
	Since metav1.Time `json:"since"`
	// Reason is the gravest of the Applications' reasons. Why counts them all, for people.
	Reason Reason `json:"reason"`
	Why    string `json:"why"`
	// Applications are sorted. A status has only the first maxHeldListed.
	Applications []HeldApplication `json:"applications"`
	// Released are likewise those that have been approved, and are still there.
	Released []ReleasedApplication `json:"released,omitempty"`
}

// A ReleasedApplication is an approval that must outlive a restart, or workloads that were to stay might go.
type ReleasedApplication struct {
	desired.Key
	UID           types.UID `json:"uid"`
	Reasons       []Reason  `json:"reasons"`
	KeepWorkloads bool      `json:"keepWorkloads,omitempty"`
}

// A HeldApplication is one deletion that waits.
type HeldApplication struct {
	desired.Key
	UID    types.UID `json:"uid,omitempty"`
	Reason Reason    `json:"reason"`
	// Since is when it was held for that reason.
	Since metav1.Time `json:"since,omitzero"`
	// AwaitsCopy says that it went to another target, and cannot be approved before it exists there.
	AwaitsCopy bool `json:"awaitsCopy,omitempty"`
	// ReplacedBy, and the resources that only the old one has, are given for the first maxHeldDetailed.
	ReplacedBy    []string `json:"replacedBy,omitempty"`
	OnlyResources []string `json:"onlyResources,omitempty"`
}

// Detail says what a person should know before approving, if anything.
func (a HeldApplication) Detail() string {
	switch {
	case a.AwaitsCopy:
		return "its copy in the other target does not exist yet"
	case len(a.ReplacedBy) > 0:
		const format = "it is replaced by %s, which does not list %s"
		return fmt.Sprintf(format, strings.Join(a.ReplacedBy, ", "), strings.Join(a.OnlyResources, ", "))
	}
	return ""
}

// firstFew returns the first of some names, and then how many more there are.
func firstFew(names []string) []string {
	const few = 10
	if len(names) <= few {
		return names
	}
	return append(slices.Clone(names[:few]), fmt.Sprintf("and %d more", len(names)-few))
}

func newHold(held []HeldApplication, brakeLimit string, since metav1.Time) *Hold {
	if len(held) == 0 {
		return &Hold{}
	}
	slices.SortFunc(held, func(a, b HeldApplication) int { return a.Compare(b.Key) })
	hash, counts := sha256.New(), map[Reason]int{}
	for i, app := range held {
		fmt.Fprint(hash, app.identityInList())
		counts[app.Reason]++
		if counts[Replaced] > maxHeldDetailed {
			held[i].ReplacedBy, held[i].OnlyResources = nil, nil
		}
	}
	hold := &Hold{ID: fmt.Sprintf("list-%.8x", hash.Sum(nil)), Count: len(held), Since: since, Applications: held}
	var causes []string
	for _, cause := range []struct {
		Reason
		words string
	}{
		{Brake, "by the brake (" + brakeLimit + ")"},
		{Unlisted, "because their repository left its organisation's list, which is how lost access looks"},
		{Moved, "as the old copies of Applications that moved to another target"},
		{Protected, "because they or their set have the annotation " + argo.ProtectedAnnotation},
		{Replaced, "because their replacement lists only some of their resources, is not healthy in time, or has gone"},
		{RowsUnknown, "because rows that may give them again, in this set or another, have been unknown for ten minutes"},
	} {
		if count := counts[cause.Reason]; count > 0 {
			hold.Reason, causes = cmp.Or(hold.Reason, cause.Reason), append(causes, fmt.Sprint(count, " ", cause.words))
		}
	}
	hold.Why = fmt.Sprintf("%d deletions are held: %s.", hold.Count, strings.Join(causes, "; "))
	return hold
}

// find returns the entry of an Application, or the zero value. If its row went, it may be one that a status omits.
func (h *Hold) find(key desired.Key, uid types.UID, rowWent bool) HeldApplication {
	i, found := slices.BinarySearchFunc(h.Applications, key, HeldApplication.Compare)
	switch {
	case found && cmp.Or(h.Applications[i].UID, uid) == uid: // the first release stored no UIDs
		return h.Applications[i]
	case rowWent && i == len(h.Applications) && h.Count > i:
		return HeldApplication{Key: key, UID: uid, Reason: h.Reason, Since: h.Since}
	}
	return HeldApplication{}
}

// Lists reports whether an Application is among those that are listed as held.
func (h Hold) Lists(key desired.Key) bool {
	return slices.ContainsFunc(h.Applications, func(app HeldApplication) bool { return app.Key == key })
}

// Remembered returns the Applications that are held or released.
func (h *Hold) Remembered() map[desired.Key]types.UID {
	uids := map[desired.Key]types.UID{}
	for _, app := range h.Applications {
		uids[app.Key] = app.UID
	}
	for _, app := range h.Released {
		uids[app.Key] = app.UID
	}
	return uids
}

// Names returns the first names, and then how many more there are.
func (h Hold) Names() (names []string) {
	for _, app := range h.Applications[:min(len(h.Applications), maxHeldListed)] {
		names = append(names, app.String())
	}
	if h.Count > len(names) {
		names = append(names, fmt.Sprintf("and %d more", h.Count-len(names)))
	}
	return names
}

// Messages returns those of the conditions DeletionsHeld, for people, and HeldApplications, for programs.
// The schema of a set's status has no other place for data.
func (h Hold) Messages(set *argo.Set) (words, data string) {
	const format = "%s To release them, run `deltaset approve %s`, which sets the annotation %s: %s. Applications: %s"
	why := h.Why
	if i := slices.IndexFunc(h.Applications, func(a HeldApplication) bool { return a.Detail() != "" }); i >= 0 {
		why += fmt.Sprintf(" Of %s: %s.", h.Applications[i].Key, h.Applications[i].Detail())
	}
	words = fmt.Sprintf(format, why, set.Name, argo.ApprovedAnnotation, h.ID, strings.Join(h.Names(), ", "))
	h.Applications = h.Applications[:min(len(h.Applications), maxHeldListed)]
	h.Released = h.Released[:min(len(h.Released), maxHeldListed)]
	encoded, _ := json.Marshal(h) // it has only text and numbers
	return words, string(encoded)
}

// The first release stored only the words.
var holdInWords = regexp.MustCompile(`^((\d+) deletions are held: .*) To release .*: (list-\w+)\. Applications: (.*)`)

// HoldOf reads the Hold in a set's status.
func HoldOf(set *argo.Set) (hold Hold) {
	if json.Unmarshal([]byte(set.Condition(argo.HeldApplications).Message), &hold) == nil {
		return hold
	}
	condition := set.Condition(argo.DeletionsHeld)
	match := holdInWords.FindStringSubmatch(condition.Message)
	if condition.Status != "True" || match == nil {
		return Hold{}
	}
	hold = Hold{ID: match[3], Why: match[1], Reason: Reason(condition.Reason), Since: condition.LastTransitionTime}
	hold.Count, _ = strconv.Atoi(match[2])
	names := strings.Split(match[4], ", ")
	for _, name := range names[:min(len(names), maxHeldListed)] {
		hold.Applications = append(hold.Applications, HeldApplication{Key: desired.ParseKey(name), Reason: hold.Reason})
	}
	return hold
}
