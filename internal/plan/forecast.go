package plan

import (
	"encoding/json"
	"iter"
	"maps"
	"slices"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/deltaset/deltaset/internal/desired"
)

// An Evaluation is a set with the records and the summary that a worker would store.
type Evaluation struct {
	*Rules
	Records []desired.Record
	Summary desired.Summary
	// Unchanged says that a writer has had these rows all along, so that those which are gone went some time ago.
	Unchanged bool
	// Deleted says that the set is to be deleted.
	Deleted bool
}

// Applications are those of one namespace in one target.
type Applications struct {
	Ownership Ownership
	ByName    map[string]*Live
}

// An Outcome is what one set would do with one Application.
type Outcome struct {
	desired.Key
	Set *Rules
	// Given says that the set gives it. If not, the set owns it, and Decision says what becomes of it.
	Given bool
	// Before is nil for one that does not exist by then. After is nil unless the set would write.
	Before, After *Live
	// Step is where a rollout syncs it, or 0 if there is none.
	Step int
	// From names the set that it moves from, and TakenBy the set to which this one leaves it.
	From, TakenBy string
	// Paused is what keeps After from being written, and Err why the write would fail.
	Paused Reason
	Err    error

	Decision Decision
	// GivenBy names another set that gives it, and ReplacedBy the new Applications that deploy the same.
	GivenBy    string
	ReplacedBy []string
}

// A simulation is a namespace in memory, on which the writer's steps are played.
type simulation struct {
	members []Member
	targets map[string]Applications
	// failing has the targets in which a set's writes fail.
	failing map[*Ledger][]string
	now     time.Time
}

// Forecast returns what a running writer would do with the sets of one namespace, once the delay has passed and
// before any new Application has a status. What a set would delete while rows are unknown is left out.
func Forecast(sets []Evaluation, targets map[string]Applications, now time.Time) (outcomes []Outcome) {
	s := &simulation{targets: map[string]Applications{}, failing: map[*Ledger][]string{}, now: now}
	for name, apps := range targets {
		s.targets[name] = Applications{apps.Ownership, maps.Clone(apps.ByName)}
	}
	for _, set := range sets {
		if !set.Deleted {
			s.members = append(s.members, s.load(set))
		}
	}
	for _, set := range sets {
		if set.Deleted {
			outcomes = append(outcomes, s.deleteSet(set.Rules)...)
		}
	}
	outcomes = append(outcomes, s.write()...)
	for _, m := range s.members {
		outcomes = append(outcomes, s.sweep(m)...)
	}
	return outcomes
}

// load plays the records that would lead from what the set owns to what it gives.
func (s *simulation) load(set Evaluation) Member {
	m := Member{set.Rules, NewLedger()}
	owned := s.owned(m)
	for _, app := range owned {
		if _, given := slices.BinarySearchFunc(set.Records, app.Key, desired.Record.Compare); given || !set.Summary.Known {
			continue
		}
		record, since := &desired.Record{Key: app.Key, State: desired.Removed}, s.now
		switch held := m.statusHold.find(app.Key, app.Live.UID, false); {
		case held.Reason == Unlisted:
			record.State, since = desired.Unlisted, held.Since.Time
		case held.Reason == Replaced || held.Reason == Moved:
			since = time.Time{}
		case held.Reason != "":
			since = held.Since.Add(-m.settings.DeletionDelay)
		case set.Unchanged: // any earlier, and it would be gone or held
			since = s.now.Add(-patience)
		}
		m.PutRecord(record, 1, since)
		m.Entries[app.Key] = Entry{Record: record, Sequence: 1, since: since}
	}
	for _, record := range set.Records {
		m.PutRecord(&record, 1, s.now)
	}
	m.PutSummary(set.Summary, 2, s.now)
	m.brake.baseline, m.brake.created = len(owned), nil
	return m
}

func (s *simulation) deleteSet(rules *Rules) (outcomes []Outcome) {
	for _, app := range s.owned(Member{Rules: rules}) {
		decision := rules.Decide(Situation{Owned: app, SetDeleted: true, Collectable: app.Target == ""})
		outcomes = append(outcomes, s.outcome(rules, app, decision))
		switch apps := s.targets[app.Target]; decision.Action {
		case Collect, Delete:
			delete(apps.ByName, app.Name)
		case Disown:
			apps.ByName[app.Name], _ = Patched(app.Live, apps.Ownership.Disown(rules.Set, app.Live)) // both are ours
		}
	}
	return outcomes
}

func (s *simulation) outcome(rules *Rules, app Owned, decision Decision) Outcome {
	o := Outcome{Key: app.Key, Set: rules, Before: app.Live, Decision: decision}
	if givers := Givers(s, app.Key); len(givers) > 0 {
		o.GivenBy = givers[0].Set.Name
	}
	return o
}

// write applies every desired record, and again for as long as Applications change hands.
func (s *simulation) write() (outcomes []Outcome) {
	for _, m := range s.members {
		for _, key := range slices.SortedFunc(maps.Keys(m.Entries), desired.Key.Compare) {
			if record := m.Entries[key].Record; record.State == desired.Apply {
				outcomes = append(outcomes,
					Outcome{Key: key, Set: m.Rules, Given: true, Before: s.Application(key), Step: m.StepOf(record)})
			}
		}
	}
	for again := true; again; {
		again = false
		for i := range outcomes {
			again = s.apply(&outcomes[i]) || again
		}
	}
	for _, o := range outcomes {
		if ledger := s.member(o.Set.Set.Name).Ledger; o.Err != nil {
			s.failing[ledger] = append(s.failing[ledger], o.Target)
		}
	}
	return outcomes
}

// apply reports whether the set has taken the Application from another.
func (s *simulation) apply(o *Outcome) (took bool) {
	m, live := s.member(o.Set.Set.Name), s.Application(o.Key)
	if o.After != nil && o.After == live {
		return false
	}
	seen := m.See(s, o.Key, live)
	o.After, o.From, o.TakenBy, o.Paused, o.Err = nil, "", seen.TakenBy, m.Paused(seen), m.checkOwner(seen)
	if o.Err != nil {
		return false
	}
	var change Change
	change, o.Err = m.planUnpaused(m.Entries[o.Key].Record, seen, s.now)
	switch {
	case change.Create != nil:
		change.Create.CreationTimestamp.Time = s.now
		o.After, o.Err = Patched(change.Create, []byte("{}"))
	case change.Patch != nil:
		o.After, o.Err = Patched(live, change.Patch)
	}
	if o.After == nil {
		return false
	}
	if seen.Moving && o.Before != nil {
		o.From, _ = seen.Ownership.Owner(o.Before)
	}
	if o.Paused != "" {
		return false
	}
	apps := s.targets[o.Target]
	if apps.ByName == nil {
		apps.ByName = map[string]*Live{}
	}
	apps.ByName[o.Name], s.targets[o.Target] = o.After, apps
	return change.Adopts
}

// Patched returns an Application as a merge patch leaves it.
func Patched(live *Live, patch []byte) (*Live, error) {
	encoded, _ := json.Marshal(live)
	encoded, err := jsonpatch.MergePatch(encoded, patch)
	if err != nil {
		return nil, err
	}
	after := &Live{}
	return after, json.Unmarshal(encoded, after)
}

func (s *simulation) sweep(m Member) (outcomes []Outcome) {
	owned := s.owned(m)
	if !m.Complete(m.Set) {
		return nil
	}
	m.Sweep(s, owned, s.now)
	m.Sweep(s, owned, s.now.Add(m.settings.DeletionDelay))
	for _, app := range owned {
		if m.Wants(app.Key) {
			continue
		}
		o := s.outcome(m.Rules, app, m.Decide(s, app))
		if d := m.departures[app.Key]; d != nil {
			o.ReplacedBy = d.replacement.names
		}
		outcomes = append(outcomes, o)
	}
	return outcomes
}

func (s *simulation) owned(m Member) (owned []Owned) {
	for target, apps := range s.targets {
		for name, live := range apps.ByName {
			if apps.Ownership.Owns(m.Set, live) {
				owned = append(owned, s.Describe(m, desired.Key{Target: target, Name: name}, live))
			}
		}
	}
	slices.SortFunc(owned, func(a, b Owned) int { return a.Compare(b.Key) })
	return owned
}

func (s *simulation) member(name string) Member {
	return s.members[slices.IndexFunc(s.members, func(m Member) bool { return m.Set.Name == name })]
}

func (s *simulation) Members() iter.Seq[Member] { return slices.Values(s.members) }

func (s *simulation) Recorders(string) []Member { return s.members }

func (s *simulation) Applications(target string) iter.Seq[*Live] {
	return maps.Values(s.targets[target].ByName)
}

func (s *simulation) Application(key desired.Key) *Live {
	return s.targets[key.Target].ByName[key.Name]
}

func (s *simulation) Ownership(target string) Ownership { return s.targets[target].Ownership }

func (s *simulation) Owner(target string, live *Live) Member {
	for _, m := range s.members {
		if s.Ownership(target).Owns(m.Set, live) {
			return m
		}
	}
	return Member{}
}

func (s *simulation) Describe(owner Member, key desired.Key, live *Live) Owned {
	return Owned{Key: key, Live: live, WritesPending: slices.Contains(s.failing[owner.Ledger], key.Target)}
}
