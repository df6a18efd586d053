package plan

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/deltaset/deltaset/internal/desired"
)

// A replacement is the new Applications that deploy the same as an old one. The zero value is none.
type replacement struct {
	names []string
	// takesAll and takesSome say how many of the old one's resources they list. onlyOld has the rest.
	takesAll, takesSome bool
	onlyOld             []string
	// healthy says that each has listed its resources, and is Healthy.
	healthy bool
}

func (r replacement) keepsWaiting() bool { return len(r.names) > 0 && (r.takesSome || !r.healthy) }

// A candidate is an Application that may be a replacement. Of one that is yet to be created, live has only the name.
type candidate struct {
	live *Live
	// since is when it was created, or when its row last came back.
	since time.Time
}

type placedDeployment struct {
	target string
	deployment
}

// A finder finds replacements, going through a target's Applications at most once.
type finder struct {
	ns Namespace
	// sought holds what the old Applications deploy.
	sought     map[placedDeployment]bool
	candidates map[placedDeployment][]candidate
	searched   []string
	now        time.Time
	// pools keeps a mass rename of Applications that all deploy the same from taking quadratic time.
	pools map[poolKey]*pool
}

type poolKey struct {
	placedDeployment
	from time.Time
}

// A pool is the candidates that are new enough, taken together.
type pool struct {
	names           []string
	resources       map[string]bool
	listed, healthy bool
}

// find returns the replacement of an Application among those that have come since a time.
func (f *finder) find(old Owned, from time.Time) (r replacement) {
	p := f.pool(poolKey{placedDeployment{old.Target, old.Live.Spec.deploys}, from})
	if len(p.names) == 0 {
		return r
	}
	shared := false
	for resource := range old.Live.Status.Resources.all() {
		if p.resources[resource] && resource != string(SomeResources) {
			shared = true
		} else {
			r.onlyOld = append(r.onlyOld, resource)
		}
	}
	r.names, r.healthy = p.names, p.listed && p.healthy
	r.takesAll, r.takesSome = len(r.onlyOld) == 0, p.listed && shared
	return r
}

func (f *finder) pool(key poolKey) *pool {
	if f.pools[key] != nil {
		return f.pools[key]
	}
	f.search(key.target)
	p := &pool{resources: map[string]bool{}, listed: true, healthy: true}
	for _, c := range f.candidates[key.placedDeployment] {
		if c.since.Before(key.from) {
			continue
		}
		status := c.live.Status
		p.names = append(p.names, c.live.Name)
		p.listed, p.healthy = p.listed && status.Resources != "", p.healthy && status.Health.Status == "Healthy"
		for resource := range status.Resources.all() {
			p.resources[resource] = true
		}
	}
	slices.Sort(p.names)
	p.names, f.pools[key] = slices.Compact(p.names), p
	return p
}

func (f *finder) search(target string) {
	if slices.Contains(f.searched, target) {
		return
	}
	f.searched = append(f.searched, target)
	for live := range f.ns.Applications(target) {
		if place := (placedDeployment{target, live.Spec.deploys}); f.sought[place] && !live.Terminating() {
			f.addIfItStays(place, live)
		}
	}
	for m := range f.ns.Members() {
		for key, entry := range m.Entries {
			if key.Target != target || entry.State != desired.Apply {
				continue
			}
			if live := f.ns.Application(key); live == nil || live.Terminating() {
				coming := &Live{}
				_ = json.Unmarshal(entry.Application, coming) // one that cannot be read is never created
				place := placedDeployment{target, coming.Spec.deploys}
				f.candidates[place] = append(f.candidates[place], candidate{coming, f.now})
			}
		}
	}
}

func (f *finder) addIfItStays(place placedDeployment, live *Live) {
	key := desired.Key{Target: place.target, Name: live.Name}
	c, givers := candidate{live, live.CreationTimestamp.Time}, Givers(f.ns, key)
	for _, giver := range givers {
		if back := giver.Entries[key].since; back.After(c.since) { // a rename that is undone replaces in turn
			c.since = back
		}
	}
	if owner := f.ns.Owner(place.target, live); len(givers) > 0 || owner.Ledger == nil || !owner.MayDelete {
		f.candidates[place] = append(f.candidates[place], c)
	}
}

// copyElsewhere reports whether an Application went to another target, and whether a copy there is still missing.
// What another set has long given there under the same name is no copy.
func (m Member) copyElsewhere(ns Namespace, old desired.Key, from time.Time) (went, missing bool) {
	for _, giver := range ns.Recorders(old.Name) {
		for _, target := range giver.targets {
			key := desired.Key{Target: target, Name: old.Name}
			if key == old || !giver.Wants(key) {
				continue
			}
			live := ns.Application(key)
			exists := live != nil && !live.Terminating() && ns.Owner(target, live).Ledger != nil
			if giver.Ledger == m.Ledger || !exists || !live.CreationTimestamp.Time.Before(from) {
				went, missing = true, missing || !exists
			}
		}
	}
	return went, missing
}
