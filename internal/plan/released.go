package plan

import "github.com/deltaset/deltaset/internal/argo"

// Hub is Ownership, under the name and with the methods that k8s.Cluster.LiveApplications was released with.
type Hub string

// Owner is Ownership.Owner.
func (h Hub) Owner(live *Live) (string, bool) { return Ownership(h).Owner(live) }

// Mark is Ownership.SetName.
func (h Hub) Mark(set *argo.Set) string { return Ownership(h).SetName(set) }

// Owns is Ownership.Owns.
func (h Hub) Owns(set *argo.Set, live *Live) bool { return Ownership(h).Owns(set, live) }

// Disown is Ownership.Disown.
func (h Hub) Disown(set *argo.Set, live *Live) []byte { return Ownership(h).Disown(set, live) }
