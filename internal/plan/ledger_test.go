package plan

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
)

// A books is a Ledger with the Applications that it is about, which are named by number.
type books struct {
	*Ledger
	rules    *Rules
	live     map[desired.Key]*Live
	sequence uint64
	now      time.Time
}

func key(i int) desired.Key { return desired.Key{Name: fmt.Sprint("app-", i)} }

func newBooks(size int) *books {
	set := &argo.Set{Revision: "r"}
	set.Name, set.Annotations = "set", map[string]string{}
	b := &books{Ledger: NewLedger(), rules: NewRules(set, Settings{BrakeCount: 20, BrakePercent: 50}), live: map[desired.Key]*Live{}}
	b.record(desired.Apply, 0, size).summarise().create(0, size).carryOut()
	return b
}

func (b *books) record(state desired.State, from, to int) *books {
	for i := from; i < to; i++ {
		b.sequence++
		b.PutRecord(&desired.Record{Key: key(i), State: state}, b.sequence)
	}
	return b
}

func (b *books) summarise(edits ...func(*desired.Summary)) *books {
	summary := desired.Summary{Revision: "r", Known: true, Count: b.wanted()}
	for _, edit := range edits {
		edit(&summary)
	}
	b.sequence++
	b.PutSummary(summary, b.sequence)
	return b
}

func (b *books) create(from, to int) *books {
	for i := from; i < to; i++ {
		b.sequence++
		b.live[key(i)] = &Live{ObjectMeta: metav1.ObjectMeta{Name: key(i).Name, UID: types.UID(fmt.Sprint(b.sequence))}}
		b.Created(key(i))
	}
	return b
}

// carryOut deletes what may be deleted, and counts that and what is held.
func (b *books) carryOut() (deletedAndHeld [2]int) {
	var owned []Owned
	for key, live := range b.live {
		owned = append(owned, Owned{Key: key, Live: live})
	}
	b.Sweep(b.rules, owned, b.now)
	for _, app := range owned {
		if !b.Wants(app.Key) && b.Decide(b.rules, app).Action == Delete {
			delete(b.live, app.Key)
			b.Forget(app.Key, b.Entries[app.Key].Sequence)
			deletedAndHeld[0]++
		}
	}
	deletedAndHeld[1] = b.Hold(b.rules).Count
	return deletedAndHeld
}

func (b *books) remove(from, to int) [2]int {
	return b.record(desired.Removed, from, to).summarise().carryOut()
}

// restart leaves a new Ledger the hold in the set's status and the wanted records. The others are kept unless the queue is lost.
func (b *books) restart(queueLost bool) *books {
	hold, entries := b.Hold(b.rules), slices.Collect(maps.Values(b.Entries))
	_, data := hold.Messages(b.rules.Set)
	b.rules.Set.Status.Conditions = []argo.Condition{{Type: argo.HeldApplications, Status: "True", Message: data}}
	b.Ledger, b.rules = NewLedger(), NewRules(b.rules.Set, b.rules.settings)
	for _, entry := range entries {
		if entry.State.Wanted() || !queueLost {
			b.PutRecord(entry.Record, entry.Sequence)
		}
	}
	return b.summarise()
}

func deleted(count int) [2]int { return [2]int{count, 0} }
func held(count int) [2]int    { return [2]int{0, count} }

func unknown(s *desired.Summary) { s.Known = false }
func waiting(s *desired.Summary) { s.Waiting = 1 }

func TestDeletionRules(t *testing.T) {
	stale := func(s *desired.Summary) { s.Revision = "older" }
	as := func(state desired.State, edits ...func(*desired.Summary)) func(*books) {
		return func(b *books) { b.record(state, 0, 1).summarise(edits...) }
	}
	closedAnd := func(more func(*books)) func(*books) {
		return func(b *books) { as(desired.Closed)(b); more(b) }
	}
	for name, c := range map[string]struct {
		happen func(*books)
		want   [2]int
	}{
		"closed":                           {as(desired.Closed), deleted(1)},
		"closed while rows are unknown":    {as(desired.Closed, unknown), deleted(1)},
		"closed under another revision":    {as(desired.Closed, stale), deleted(0)},
		"closed in a refused set":          {as(desired.Closed, func(s *desired.Summary) { s.Refused = true }), deleted(0)},
		"closed before its summary":        {func(b *books) { b.record(desired.Closed, 0, 1) }, deleted(0)},
		"closed and reopened":              {closedAnd(func(b *books) { b.record(desired.Apply, 0, 1) }), deleted(0)},
		"closed but paused":                {closedAnd(func(b *books) { b.live[key(0)].Annotations = map[string]string{argo.PausedAnnotation: "true"} }), deleted(0)},
		"closed under create-update":       {closedAnd(func(b *books) { b.rules = NewRules(b.rules.Set, Settings{Policy: "create-update"}) }), deleted(0)},
		"all closed":                       {func(b *books) { b.record(desired.Closed, 0, 30).summarise() }, deleted(30)},
		"removed":                          {as(desired.Removed), deleted(1)},
		"removed while rows are unknown":   {as(desired.Removed, unknown), deleted(0)},
		"removed under another revision":   {as(desired.Removed, stale), deleted(0)},
		"removed with a record missing":    {as(desired.Removed, func(s *desired.Summary) { s.Count++ }), deleted(0)},
		"replaced before the summary":      {func(b *books) { b.record(desired.Removed, 0, 1).record(desired.Apply, 30, 31) }, deleted(0)},
		"kept":                             {as(desired.Keep), deleted(0)},
		"unlisted":                         {as(desired.Unlisted), held(1)},
		"no record":                        {func(b *books) { b.create(30, 31) }, deleted(1)},
		"no record while rows are unknown": {func(b *books) { b.create(30, 31).summarise(unknown) }, deleted(0)},
		"no record while a check waits":    {func(b *books) { b.create(30, 31).summarise(waiting) }, deleted(0)},
		"moved to a target": {func(b *books) {
			b.PutRecord(&desired.Record{Key: desired.Key{Target: "far", Name: key(0).Name}, State: desired.Apply}, b.sequence)
			as(desired.Removed)(b)
		}, held(1)},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBooks(30)
			c.happen(b)
			require.Equal(t, c.want, b.carryOut())
		})
	}
}

func TestBrakeNeedsMoreThanTwentyAndMoreThanHalf(t *testing.T) {
	require.Equal(t, deleted(20), newBooks(20).remove(0, 20))
	require.Equal(t, held(21), newBooks(21).remove(0, 21))
	require.Equal(t, held(21), newBooks(41).remove(0, 21))
	require.Equal(t, deleted(21), newBooks(42).remove(0, 21))
}

func TestBrakeAddsUpTenMinutes(t *testing.T) {
	for later, want := range map[time.Duration][2]int{brakeWindow: held(6), brakeWindow + time.Second: deleted(6)} {
		b := newBooks(40)
		require.Equal(t, deleted(15), b.remove(0, 15))
		b.now = b.now.Add(later)
		require.Equal(t, want, b.remove(15, 21))
	}
}

func TestNewNamesDoNotDiluteAMassRename(t *testing.T) {
	for name, meanwhile := range map[string]func(*books){
		"running":                   func(*books) {},
		"while the writer was away": func(b *books) { b.restart(false) },
		"with the queue lost":       func(b *books) { b.restart(true) },
	} {
		t.Run(name, func(t *testing.T) {
			b := newBooks(30).record(desired.Apply, 30, 60).record(desired.Removed, 0, 30).summarise()
			meanwhile(b)
			require.Equal(t, held(30), b.create(30, 60).carryOut())
		})
	}
}

func TestHoldLastsUntilItsRowsReturn(t *testing.T) {
	for state, count := range map[desired.State]int{desired.Removed: 25, desired.Unlisted: 2} {
		t.Run(string(state), func(t *testing.T) {
			b := newBooks(30).record(state, 0, count).summarise()
			require.Equal(t, held(count), b.carryOut())
			b.now = b.now.Add(time.Hour)
			require.Equal(t, held(count), b.record(desired.Apply, 30, 100).summarise().create(30, 100).carryOut(), "the set has grown")
			require.Equal(t, held(count), b.restart(false).carryOut())
			require.Equal(t, held(count), b.restart(true).summarise(waiting).carryOut(), "the queue is lost")
			require.Equal(t, held(count), b.summarise().carryOut())
			require.Equal(t, held(1), b.record(desired.Apply, 1, count).summarise().carryOut())
			require.Equal(t, held(0), b.record(desired.Apply, 0, 1).summarise().carryOut())
		})
	}
}

func TestApprovalReleasesExactlyOneList(t *testing.T) {
	b := newBooks(30)
	approve := func() { b.rules.Set.Annotations[argo.ApprovedAnnotation] = b.Hold(b.rules).ID }
	require.Equal(t, held(25), b.remove(0, 25))
	approve()
	require.Equal(t, held(26), b.remove(25, 26), "the list has grown since")
	approve()
	require.Equal(t, deleted(26), b.carryOut())
	b.record(desired.Apply, 0, 26).summarise().create(0, 26)
	require.Equal(t, held(26), b.remove(0, 26), "the same names are other Applications")
}

func TestBrakeMeasuresASetThatGrewWhileARemovalWaited(t *testing.T) {
	b := newBooks(1).record(desired.Apply, 1, 101).record(desired.Removed, 0, 1).summarise().create(1, 101)
	require.Equal(t, deleted(1), b.carryOut())
	require.Equal(t, deleted(30), b.remove(1, 31))
}

func TestNewNamesDoNotDiluteWhatATargetTurnsOutToHold(t *testing.T) {
	b := newBooks(0).record(desired.Apply, 30, 100).summarise()
	b.create(0, 30).ExpectUnrecorded()
	require.Equal(t, held(30), b.create(30, 100).carryOut())
}

func TestHoldIsReadBackFromItsDataAndFromTheFirstReleasesWords(t *testing.T) {
	for _, count := range []int{25, maxHeldListed + 5} {
		b := newBooks(count + 1)
		b.now = time.Unix(1e9, 0)
		require.Equal(t, held(count), b.remove(0, count))
		want := *b.Hold(b.rules)
		want.Applications = want.Applications[:min(count, maxHeldListed)]
		words, data := b.Hold(b.rules).Messages(b.rules.Set)
		set := &argo.Set{Status: argo.SetStatus{Conditions: []argo.Condition{
			{Type: argo.DeletionsHeld, Status: "True", Reason: "Brake", Message: words, LastTransitionTime: want.Since},
			{Type: argo.HeldApplications, Status: "True", Message: data},
		}}}
		require.Equal(t, want, HoldOf(set))

		set.Name, set.Status.Conditions = b.rules.Set.Name, set.Status.Conditions[:1]
		again, _ := HoldOf(set).Messages(set)
		require.Equal(t, words, again)
	}
}

func TestHoldAsTheFirstReleaseWroteIt(t *testing.T) {
	const why = "2 deletions are held: 2 as the old copies of Applications that moved to another target."
	set := &argo.Set{Status: argo.SetStatus{Conditions: []argo.Condition{{
		Type: argo.DeletionsHeld, Status: "True", Reason: "Moved",
		Message: why + " To release them, run `deltaset approve fleet`, which sets the annotation " +
			"deltaset.io/approved: list-0123456789abcdef. Applications: cart, east:feed",
	}}}}
	require.Equal(t, Hold{ID: "list-0123456789abcdef", Count: 2, Reason: Moved, Why: why, Applications: []HeldApplication{
		{Key: desired.Key{Name: "cart"}, Reason: Moved}, {Key: desired.Key{Target: "east", Name: "feed"}, Reason: Moved},
	}}, HoldOf(set))
}

// An approval that was given before an upgrade must still fit.
func TestHoldKeepsTheIDOfTheFirstRelease(t *testing.T) {
	apps := []HeldApplication{{Key: desired.Key{Target: "east", Name: "feed"}, UID: "2"}, {Key: key(1), UID: "1"}}
	want := sha256.Sum256([]byte("app-1 1\neast:feed 2\n"))
	require.Equal(t, "list-"+hex.EncodeToString(want[:8]), newHold(apps, Settings{}, metav1.Time{}).ID)
}

func TestForecastIsWhatARunningWriterDecides(t *testing.T) {
	for _, gone := range []int{0, 1, 20, 21, 30, 31, 60} {
		b := newBooks(60)
		var owned []Owned
		var records []desired.Record
		for i := range 60 {
			owned = append(owned, Owned{Key: key(i), Live: b.live[key(i)]})
			if i >= gone {
				records = append(records, *b.Entries[key(i)].Record)
			}
		}
		counts := map[Action]int{}
		for _, decision := range Forecast(b.rules, records, desired.Summary{Revision: "r", Known: true, Count: 60 - gone}, owned) {
			counts[decision.Action]++
		}
		require.Equal(t, b.remove(0, gone), [2]int{counts[Delete], counts[Held]}, "%d gone", gone)
	}
}

func TestGrowthElsewhereDoesNotDiluteWhatATargetTurnsOutToHold(t *testing.T) {
	for count, want := range map[int][2]int{20: deleted(20), 21: held(21)} {
		b := newBooks(100)
		for i := range count {
			name := fmt.Sprint("old-", i)
			b.live[desired.Key{Target: "east", Name: name}] = &Live{ObjectMeta: metav1.ObjectMeta{UID: types.UID(name)}}
		}
		require.Equal(t, want, b.carryOut())
	}
}
