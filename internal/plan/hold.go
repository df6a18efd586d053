package plan

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
)

// Reasons of the DeletionsHeld condition.
const (
	heldByBrake  = "Brake"
	heldUnlisted = "RepositoryUnlisted"
	heldMoved    = "Moved"
)

// maxNamesShown keeps the set's status well within etcd's limit.
const maxNamesShown = 1000

// A Hold is the deletions of a set that wait for approval. The zero Hold is none.
type Hold struct {
	Count int
	// ID covers exactly these Applications, by UID, so an approval never fits another list.
	ID              string
	Reason, Message string
	// Applications is nil for a Hold that was read from a set's status.
	Applications []Owned
}

func newHold(rules *Rules, held map[string][]Owned) *Hold {
	hold := &Hold{}
	var causes []string
	for _, cause := range []struct{ reason, words string }{
		{heldByBrake, fmt.Sprintf("by the brake (more than %d, and more than %d%% of the set)", rules.settings.BrakeCount, rules.settings.BrakePercent)},
		{heldUnlisted, "because their repository left its organisation's list, which is how lost access looks"},
		{heldMoved, "as the old copies of Applications that moved to another target"},
	} {
		if apps := held[cause.reason]; len(apps) > 0 {
			hold.Reason, hold.Applications = cmp.Or(hold.Reason, cause.reason), append(hold.Applications, apps...)
			causes = append(causes, fmt.Sprint(len(apps), " ", cause.words))
		}
	}
	if hold.Count = len(hold.Applications); hold.Count == 0 {
		return hold
	}
	slices.SortFunc(hold.Applications, func(a, b Owned) int { return strings.Compare(a.String(), b.String()) })
	hash, names := sha256.New(), make([]string, hold.Count)
	for i, app := range hold.Applications {
		names[i] = app.String()
		fmt.Fprintln(hash, names[i], app.Live.UID)
	}
	if hold.Count > maxNamesShown {
		names = append(names[:maxNamesShown], fmt.Sprintf("and %d more", hold.Count-maxNamesShown))
	}
	hold.ID = fmt.Sprintf("list-%.8x", hash.Sum(nil))
	hold.Message = fmt.Sprintf("%d deletions are held: %s. To release them, run `deltaset approve %s`, which sets the annotation %s: %s. Applications: %s",
		hold.Count, strings.Join(causes, "; "), rules.Set.Name, argo.ApprovedAnnotation, hold.ID, strings.Join(names, ", "))
	return hold
}

var holdMessage = regexp.MustCompile(`^(\d+) deletions are held: .*: (list-[0-9a-f]+)\. Applications: `)

// HoldOf reads the Hold in a set's status.
func HoldOf(set *argo.Set) Hold {
	condition := set.Condition(argo.DeletionsHeld)
	match := holdMessage.FindStringSubmatch(condition.Message)
	if condition.Status != "True" || match == nil {
		return Hold{}
	}
	count, _ := strconv.Atoi(match[1])
	return Hold{Count: count, ID: match[2], Reason: condition.Reason, Message: condition.Message}
}

// Describe splits the message into why the deletions are held, and the names.
func (h Hold) Describe() (why string, names []string) {
	why, _, _ = strings.Cut(h.Message, " To release")
	_, list, _ := strings.Cut(h.Message, ". Applications: ")
	return why, strings.Split(list, ", ")
}
