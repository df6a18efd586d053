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

// A books is a set with the Applications that it is about, which are named by number.
type books struct {
	Member
	live     map[desired.Key]*Live
	others   []Member
	sequence uint64
	now      time.Time
	// withWorkloads has the Applications that were deleted with their finalizer, in order.
	withWorkloads []string
}

func key(i int) desired.Key { return desired.Key{Name: fmt.Sprint("app-", i)} }

func newBooks(size int) *books {
	set := &argo.Set{Revision: "r"}
	set.Name, set.Annotations = "set", map[string]string{}
	b := &books{Member: Member{NewRules(set, Settings{BrakeCount: 20, BrakePercent: 50}), NewLedger()}, live: map[desired.Key]*Live{}, now: time.Unix(1e9, 0)}
	b.record(desired.Apply, 0, size).summarise().create(0, size).carryOut()
	return b
}

func (b *books) record(state desired.State, from, to int) *books {
	for i := from; i < to; i++ {
		b.sequence++
		b.PutRecord(&desired.Record{Key: key(i), State: state}, b.sequence, b.now)
	}
	return b
}

func (b *books) summarise(edits ...func(*desired.Summary)) *books {
	summary := desired.Summary{Revision: "r", Known: true, Count: b.wanted()}
	for _, edit := range edits {
		edit(&summary)
	}
	b.sequence++
	b.PutSummary(summary, b.sequence, b.now)
	return b
}

func (b *books) create(from, to int) *books {
	for i := from; i < to; i++ {
		b.sequence++
		b.live[key(i)] = &Live{ObjectMeta: metav1.ObjectMeta{Name: key(i).Name, UID: types.UID(fmt.Sprint(b.sequence))}}
		b.live[key(i)].CreationTimestamp.Time, b.live[key(i)].OwnerReferences = b.now, []metav1.OwnerReference{OwnerReference(b.Set)}
		b.Created(key(i))
	}
	return b
}

func (b *books) namespace() (*simulation, []Owned) {
	ns := &simulation{members: append(slices.Clone(b.others), b.Member), targets: map[string]Applications{}}
	var owned []Owned
	for _, key := range slices.SortedFunc(maps.Keys(b.live), desired.Key.Compare) {
		if ns.targets[key.Target].ByName == nil {
			ns.targets[key.Target] = Applications{ByName: map[string]*Live{}}
		}
		ns.targets[key.Target].ByName[key.Name] = b.live[key]
		owned = append(owned, Owned{Key: key, Live: b.live[key]})
	}
	return ns, owned
}

// carryOut deletes what may be deleted, and counts that and what is held.
func (b *books) carryOut() (deletedAndHeld [2]int) {
	ns, owned := b.namespace()
	if b.CanSweep() {
		b.Sweep(ns, owned, b.now)
	}
	for _, app := range owned {
		if decision := b.Decide(ns, app); !b.Wants(app.Key) && decision.Deletes() {
			if decision.Action == Delete && app.Live.hasWorkloads() {
				b.withWorkloads = append(b.withWorkloads, app.Name)
			}
			delete(b.live, app.Key)
			b.Forget(app.Key, b.Entries[app.Key].Sequence)
			deletedAndHeld[0]++
		}
	}
	if ns, owned = b.namespace(); deletedAndHeld[0] > 0 && b.CanSweep() {
		b.Sweep(ns, owned, b.now) // as the writer does when it sees them go
	}
	deletedAndHeld[1] = b.Hold().Count
	return deletedAndHeld
}

func (b *books) remove(from, to int) [2]int {
	return b.record(desired.Removed, from, to).summarise().carryOut()
}

// writeStatus shows the hold and the brake's count.
func (b *books) writeStatus() {
	_, hold := b.Hold().Messages(b.Set)
	recent, _ := b.RecentDeletions(b.now)
	b.Set.Status.Conditions = []argo.Condition{{Type: argo.HeldApplications, Message: hold}, {Type: argo.RecentDeletions, Message: recent}}
}

// restart leaves a new Ledger the set's status and the wanted records. The others are kept unless the queue is lost.
func (b *books) restart(queueLost bool) *books {
	b.writeStatus()
	entries := slices.Collect(maps.Values(b.Entries))
	b.Member = Member{NewRules(b.Set, b.settings), NewLedger()}
	for _, entry := range entries {
		if entry.State.Wanted() || !queueLost {
			b.PutRecord(entry.Record, entry.Sequence, b.now)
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
		"closed under create-update":       {closedAnd(func(b *books) { b.Rules = NewRules(b.Set, Settings{Policy: "create-update"}) }), deleted(0)},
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
			b.PutRecord(&desired.Record{Key: desired.Key{Target: "far", Name: key(0).Name}, State: desired.Apply}, b.sequence, b.now)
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

		b = newBooks(40)
		require.Equal(t, deleted(15), b.remove(0, 15))
		b.now = b.now.Add(later)
		require.Equal(t, want, b.restart(true).remove(15, 21), "after a restart")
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
	approve := func() { b.Set.Annotations[argo.ApprovedAnnotation] = b.Hold().ID }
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
		require.Equal(t, held(count), b.remove(0, count))
		want := *b.Hold()
		want.Applications = want.Applications[:min(count, maxHeldListed)]
		words, data := b.Hold().Messages(b.Set)
		set := &argo.Set{Status: argo.SetStatus{Conditions: []argo.Condition{
			{Type: argo.DeletionsHeld, Status: "True", Reason: "Brake", Message: words, LastTransitionTime: want.Since},
			{Type: argo.HeldApplications, Status: "True", Message: data},
		}}}
		require.Equal(t, want, HoldOf(set))

		set.Name, set.Status.Conditions = b.Set.Name, set.Status.Conditions[:1]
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
	apps := []HeldApplication{{Key: desired.Key{Target: "east", Name: "feed"}, UID: "2", Reason: Moved}, {Key: key(1), UID: "1", Reason: Brake}}
	want := sha256.Sum256([]byte("app-1 1\neast:feed 2\n"))
	require.Equal(t, "list-"+hex.EncodeToString(want[:8]), newHold(apps, "", metav1.Time{}).ID)
}

func TestForecastIsWhatARunningWriterDecides(t *testing.T) {
	for _, gone := range []int{0, 1, 20, 21, 30, 31, 60} {
		b := newBooks(60)
		var records []desired.Record
		for i := gone; i < 60; i++ {
			records = append(records, desired.Record{Key: key(i), State: desired.Keep})
		}
		slices.SortFunc(records, func(a, b desired.Record) int { return a.Compare(b.Key) })
		set := Evaluation{Rules: b.Rules, Records: records, Summary: desired.Summary{Revision: "r", Known: true, Count: 60 - gone}}
		counts := map[Action]int{}
		ns, _ := b.namespace()
		for _, outcome := range Forecast([]Evaluation{set}, ns.targets, b.now) {
			counts[outcome.Decision.Action]++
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
