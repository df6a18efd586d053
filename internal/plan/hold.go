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

// maxHeldListed keeps the set's status well within etcd's limit.
const maxHeldListed = 1000

// A Hold is the deletions of a set that wait for approval. The zero Hold is none. It is stored in the set's status.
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
}

// A HeldApplication is one deletion that waits.
type HeldApplication struct {
	desired.Key
	UID    types.UID `json:"uid,omitempty"`
	Reason Reason    `json:"reason"`
}

func newHold(held []HeldApplication, settings Settings, since metav1.Time) *Hold {
	if len(held) == 0 {
		return &Hold{}
	}
	slices.SortFunc(held, func(a, b HeldApplication) int { return a.Compare(b.Key) })
	hash, counts := sha256.New(), map[Reason]int{}
	for _, app := range held {
		fmt.Fprintln(hash, app.Key, app.UID)
		counts[app.Reason]++
	}
	hold := &Hold{ID: fmt.Sprintf("list-%.8x", hash.Sum(nil)), Count: len(held), Since: since, Applications: held}
	words := map[Reason]string{
		Brake: fmt.Sprintf("by the brake (more than %d, and more than %d%% of the set)",
			settings.BrakeCount, settings.BrakePercent),
		Unlisted: "because their repository left its organisation's list, which is how lost access looks",
		Moved:    "as the old copies of Applications that moved to another target",
	}
	var causes []string
	for _, reason := range []Reason{Brake, Unlisted, Moved} {
		if counts[reason] > 0 {
			hold.Reason, causes = cmp.Or(hold.Reason, reason), append(causes, fmt.Sprint(counts[reason], " ", words[reason]))
		}
	}
	hold.Why = fmt.Sprintf("%d deletions are held: %s.", hold.Count, strings.Join(causes, "; "))
	return hold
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
	words = fmt.Sprintf(format, h.Why, set.Name, argo.ApprovedAnnotation, h.ID, strings.Join(h.Names(), ", "))
	h.Applications = h.Applications[:min(len(h.Applications), maxHeldListed)]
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
		colon := strings.LastIndex(name, ":")
		key := desired.Key{Target: name[:max(colon, 0)], Name: name[colon+1:]}
		hold.Applications = append(hold.Applications, HeldApplication{Key: key, Reason: hold.Reason})
	}
	return hold
}
