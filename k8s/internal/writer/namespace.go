package writer

import (
	"iter"
	"slices"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
)

// A namespace is the plan.Namespace of what the writer knows. It is used under the writer's lock.
type namespace struct {
	w    *writer
	name string
}

func (w *writer) namespaceOf(s *setState) namespace { return namespace{w, s.rules.Set.Namespace} }

// member returns the zero Member for nil.
func (s *setState) member() plan.Member {
	if s == nil {
		return plan.Member{}
	}
	return plan.Member{Rules: s.rules, Ledger: s.ledger}
}

func (n namespace) Members() iter.Seq[plan.Member] {
	return func(yield func(plan.Member) bool) {
		for name, s := range n.w.byName {
			if name.namespace == n.name && !yield(s.member()) {
				return
			}
		}
	}
}

func (n namespace) Recorders(name string) (members []plan.Member) {
	for _, s := range n.w.recordedBy[objectName{n.name, name}] {
		members = append(members, s.member())
	}
	return members
}

// target returns an empty one in place of one that is absent, or not open to the namespace.
func (n namespace) target(name string) *target {
	if t := n.w.targetOpenTo(n.name, name); t != nil {
		return t
	}
	return &target{}
}

func (n namespace) Applications(target string) iter.Seq[*plan.Live] {
	return func(yield func(*plan.Live) bool) {
		for name, live := range n.target(target).live {
			if name.namespace == n.name && !yield(live) {
				return
			}
		}
	}
}

func (n namespace) Application(key desired.Key) *plan.Live {
	return n.target(key.Target).live[objectName{n.name, key.Name}]
}

func (n namespace) Ownership(target string) plan.Ownership { return n.target(target).Ownership }

func (n namespace) Owner(target string, live *plan.Live) plan.Member {
	return n.w.ownerOf(n.target(target), live).member()
}

func (n namespace) Describe(owner plan.Member, key desired.Key, live *plan.Live) plan.Owned {
	return n.w.describe(n.w.sets[owner.Set.UID], key, live)
}

// enqueueOthers follows a change in a set's claim on an Application, on which what other sets do with it depends.
func (w *writer) enqueueOthers(s *setState, key desired.Key) {
	app := objectName{s.rules.Set.Namespace, key.Name}
	others := slices.Clip(w.recordedBy[app])
	if t := w.targets[key.Target]; t != nil {
		if owner := w.ownerOf(t, t.live[app]); owner != nil && !slices.Contains(others, owner) {
			others = append(others, owner)
		}
	}
	for _, other := range others {
		if other != s {
			w.enqueue(other, key, false)
		}
	}
}
