package inputs

import (
	"maps"

	"github.com/deltaset/deltaset/internal/argo"
)

// KindNamespace is the kind of a Change which says that a namespace's sets can no longer be read, or can again.
const KindNamespace = "Namespace"

// A Listing is the objects of one kind in one namespace.
type Listing struct{ Kind, Namespace string }

// SetListed notes why some objects cannot be listed or, for nil, that the store has them all.
// What cannot be listed is unknown: the store keeps what it has, and there may be more.
func (s *Store) SetListed(kind, namespace string, err error) {
	s.changing.Lock()
	defer s.changing.Unlock()
	listing := Listing{kind, namespace}
	s.mu.Lock()
	changed := (s.unreadable[listing] == nil) != (err == nil)
	s.unreadable[listing] = err
	if err == nil {
		delete(s.unreadable, listing)
	}
	s.mu.Unlock()
	if changed && kind == argo.KindSet {
		s.announce(Change{Ref: Ref{Kind: KindNamespace, Name: namespace}})
	}
}

// KnowsSets reports whether the store has all the sets of a namespace, as they are.
func (s *Store) KnowsSets(namespace string) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.unreadable[Listing{argo.KindSet, namespace}] == nil
}

// Unreadable returns what cannot be listed, and why.
func (s *Store) Unreadable() map[Listing]error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return maps.Clone(s.unreadable)
}
