package plan

import (
	"iter"
	"slices"

	"github.com/deltaset/deltaset/internal/desired"
)

// A Member is one set of a namespace.
type Member struct {
	*Rules
	*Ledger
}

// A Namespace is what a decision may ask of a set's neighbours: the other sets, and the Applications in all targets.
type Namespace interface {
	Members() iter.Seq[Member]
	// Recorders returns at least the sets that have a record of that name, for any target.
	Recorders(name string) []Member
	Applications(target string) iter.Seq[*Live]
	// Application returns nil for one that does not exist, or is out of sight.
	Application(key desired.Key) *Live
	// Owner returns the zero Member unless one of them owns the Application, which may be nil.
	Owner(target string, live *Live) Member
	Ownership(target string) Ownership
	Describe(owner Member, key desired.Key, live *Live) Owned
}

// Givers returns the sets that give an Application.
func Givers(ns Namespace, key desired.Key) (givers []Member) {
	for _, m := range ns.Recorders(key.Name) {
		if m.Wants(key) && m.Set.DeletionTimestamp == nil {
			givers = append(givers, m)
		}
	}
	return givers
}

// Writes reports whether the set gives an Application, and nothing on its side keeps it from writing that.
func (m Member) Writes(key desired.Key) bool {
	return m.Wants(key) && m.Entries[key].State == desired.Apply && m.Current(m.Set) && !Paused(&m.Set.ObjectMeta)
}

// Reading reports whether the set is new or edited, and the worker has yet to learn what it gives.
func (m Member) Reading() bool {
	return m.Set.DeletionTimestamp == nil && (m.Summary.Revision != m.Set.Revision || m.Summary.FirstReads)
}

// Seen is an Application that a set gives, as it was last seen. Live is nil if it does not exist.
type Seen struct {
	Live      *Live
	Ownership Ownership
	// Moving says that the set that owns it lets go, or must. From is that set, unless it has been deleted.
	Moving bool
	From   Member
	// TakenBy names another set that gives it too, and takes it from this one.
	TakenBy string
}

// See says who has a claim on an Application that the set gives.
func (m Member) See(ns Namespace, key desired.Key, live *Live) Seen {
	seen := Seen{Live: live, Ownership: ns.Ownership(key.Target)}
	owner := ns.Owner(key.Target, live)
	if owner.Ledger == m.Ledger {
		return seen
	}
	givers := Givers(ns, key)
	if live == nil {
		if i := slices.IndexFunc(givers, func(g Member) bool { return g.Writes(key) && g.takes(m, givers) }); i >= 0 {
			seen.TakenBy = givers[i].Set.Name
		}
		return seen
	}
	switch ownerName, _ := seen.Ownership.Owner(live); {
	case owner.Ledger == nil:
		seen.Moving = slices.ContainsFunc(m.takesFrom, func(name string) bool {
			return seen.Ownership.carried(name) == ownerName
		})
	case m.takes(owner, givers) || !owner.Wants(key) && owner.letsGo(owner.situation(ns, ns.Describe(owner, key, live))):
		seen.Moving, seen.From = true, owner
	case owner.reaches(m, givers) && !m.reaches(owner, givers):
		seen.TakenBy = owner.Set.Name
	}
	return seen
}

// takes reports whether the set takes an Application from another. In a circle none does, or it would move for ever.
func (m Member) takes(from Member, givers []Member) bool {
	gives := slices.ContainsFunc(givers, func(g Member) bool { return g.Ledger == from.Ledger })
	return slices.Contains(m.takesFrom, from.Set.Name) && (!gives || !from.reaches(m, givers))
}

// reaches reports whether takes-from leads from the set to another, directly or through the other givers.
func (m Member) reaches(to Member, givers []Member) bool {
	names := slices.Clone(m.takesFrom)
	for range givers {
		for _, g := range givers {
			if slices.Contains(names, g.Set.Name) {
				names = slices.Compact(slices.Sorted(slices.Values(slices.Concat(names, g.takesFrom))))
			}
		}
	}
	return slices.Contains(names, to.Set.Name)
}
