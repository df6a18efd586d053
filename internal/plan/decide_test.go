package plan

import (
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
)

func TestFirstRuleThatFitsWins(t *testing.T) {
	paused := map[string]string{argo.PausedAnnotation: "true"}
	given := func(s *Situation, _ *argo.Set) { s.givenByAnother = true }
	closed := func(s *Situation, _ *argo.Set) { s.record = desired.Closed }
	unrecorded := func(s *Situation, _ *argo.Set) { s.record = "" }
	unknown := func(s *Situation, _ *argo.Set) { s.complete = false }
	stale := func(s *Situation, _ *argo.Set) { s.current, s.complete = false, false }
	newer := func(s *Situation, _ *argo.Set) { s.NewerThanRecords = true }
	released := func(s *Situation, _ *argo.Set) { s.counted = true }
	writing := func(s *Situation, _ *argo.Set) { s.WritesPending = true }
	braked := func(s *Situation, _ *argo.Set) { s.Braked = true }
	appPaused := func(s *Situation, _ *argo.Set) { s.Live.Annotations = paused }
	setPaused := func(_ *Situation, set *argo.Set) { set.Annotations = paused }
	gone := func(s *Situation, _ *argo.Set) { s.SetDeleted = true }
	going := func(s *Situation, set *argo.Set) { s.SetDeleted, set.DeletionTimestamp = true, &metav1.Time{} }
	collectable := func(s *Situation, _ *argo.Set) { s.Collectable = true }
	orphaned := func(s *Situation, _ *argo.Set) { s.Orphaned = true }
	early := func(s *Situation, _ *argo.Set) { s.delayPassed = false }
	overdue := func(s *Situation, _ *argo.Set) { s.overdue = true }
	reading := func(s *Situation, _ *argo.Set) { s.othersReading = true }
	unlisted := func(s *Situation, _ *argo.Set) { s.record = desired.Unlisted }
	protected := func(s *Situation, _ *argo.Set) {
		s.Live.Annotations = map[string]string{argo.ProtectedAnnotation: "True"}
	}
	setProtected := func(_ *Situation, set *argo.Set) {
		set.Annotations = map[string]string{argo.ProtectedAnnotation: "true"}
	}
	replacedBy := func(r replacement) func(*Situation, *argo.Set) {
		return func(s *Situation, _ *argo.Set) { s.replacement, s.replacement.names = r, []string{"new"} }
	}
	takesAll, takesSome := replacedBy(replacement{takesAll: true}), replacedBy(replacement{takesSome: true, healthy: true})
	starting, healthy := replacedBy(replacement{}), replacedBy(replacement{healthy: true})
	approved := func(reasons ...Reason) func(*Situation, *argo.Set) {
		return func(s *Situation, _ *argo.Set) { s.approved = reasons }
	}
	type edits []func(*Situation, *argo.Set)
	for i, c := range []struct {
		policy string
		edits  edits
		want   Decision
	}{
		{"", nil, Decision{Wait, Uncounted}},
		{"", edits{braked}, Decision{Held, Brake}},
		{"", edits{braked, released}, Decision{Delete, RowGone}},
		{"", edits{released, writing}, Decision{Wait, WritesPending}},
		{"", edits{released, newer}, Decision{Wait, RowsUnknown}},
		{"", edits{closed, unknown, writing, braked}, Decision{Delete, PullClosed}},
		{"", edits{closed, unknown, newer}, Decision{Wait, RowsUnknown}},
		{"", edits{closed, setPaused}, Decision{Stay, SetPaused}},
		{"", edits{given, closed, unknown, writing}, Decision{Move, GivenByAnother}},
		{"", edits{given, unrecorded}, Decision{Move, GivenByAnother}},
		{"", edits{given, unrecorded, unknown}, Decision{Wait, RowsUnknown}},
		{"", edits{given, stale}, Decision{Wait, RowsUnknown}},
		{"", edits{given, appPaused}, Decision{Stay, ApplicationPaused}},
		{"create-update", edits{given}, Decision{Move, GivenByAnother}},
		{"create-only", edits{given}, Decision{Stay, Policy}},
		{"create-update", edits{closed}, Decision{Stay, Policy}},
		{"", edits{early, given}, Decision{Move, GivenByAnother}},
		{"", edits{early, closed, reading}, Decision{Delete, PullClosed}},
		{"", edits{early, closed, protected}, Decision{Wait, Delay}},
		{"", edits{early, unknown, unlisted}, Decision{Wait, Delay}},
		{"", edits{reading, unlisted}, Decision{Wait, RowsUnknown}},
		{"", edits{reading, overdue}, Decision{Held, RowsUnknown}},
		{"", edits{unknown, overdue, approved(RowsUnknown), braked}, Decision{Delete, RowGone}},
		{"", edits{stale, overdue, approved(RowsUnknown)}, Decision{Held, RowsUnknown}},
		{"", edits{unknown, approved(Brake)}, Decision{Wait, RowsUnknown}},
		{"", edits{unknown, approved(RowsUnknown), protected}, Decision{Held, Protected}},
		{"", edits{unlisted, protected}, Decision{Held, Unlisted}},
		{"", edits{closed, setProtected}, Decision{Held, Protected}},
		{"", edits{given, setProtected}, Decision{Move, GivenByAnother}},
		{"", edits{protected, takesAll}, Decision{Held, Protected}},
		{"", edits{protected, approved(Protected), takesAll}, Decision{DeleteAlone, Replaced}},
		{"", edits{protected, approved(Protected), takesSome}, Decision{Held, Replaced}},
		{"", edits{takesAll, braked}, Decision{DeleteAlone, Replaced}},
		{"", edits{takesSome, approved(Replaced)}, Decision{Delete, RowGone}},
		{"", edits{starting, released}, Decision{Wait, Replaced}},
		{"", edits{starting, overdue}, Decision{Held, Replaced}},
		{"", edits{healthy, overdue, released}, Decision{Delete, RowGone}},
		{"", edits{healthy, braked}, Decision{Held, Brake}},
		{"", edits{gone, protected}, Decision{Disown, SetDeleted}},
		{"", edits{gone}, Decision{Delete, SetDeleted}},
		{"", edits{gone, braked}, Decision{Held, Brake}},
		{"", edits{gone, appPaused}, Decision{Disown, SetDeleted}},
		{"", edits{going, orphaned}, Decision{Disown, SetDeleted}},
		{"", edits{going, setPaused}, Decision{Stay, SetPaused}},
		{"", edits{going, collectable}, Decision{Collect, SetDeleted}},
		{"create-update", edits{gone}, Decision{Disown, SetDeleted}},
		{"create-update", edits{going, collectable}, Decision{Disown, SetDeleted}},
		{"create-update", edits{gone, collectable}, Decision{Collect, SetDeleted}},
	} {
		set := &argo.Set{}
		situation := Situation{Owned: Owned{Live: &Live{}}, record: desired.Removed, current: true, complete: true}
		situation.delayPassed = true
		for _, edit := range c.edits {
			edit(&situation, set)
		}
		require.Equal(t, c.want, NewRules(set, Settings{Policy: c.policy}).Decide(situation), "case %d", i)
	}
}
