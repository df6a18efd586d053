package plan

import (
	"encoding/json"
	"iter"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/desired"
)

// A replacement is the Applications that take the place of an old one: those that deploy the same, and either are new
// or list some of its resources. The zero value is none.
type replacement struct {
	names []string
	// takesAll and takesSome say how many of the old one's resources they list. onlyOld has the rest.
	takesAll, takesSome bool
	onlyOld             []string
	// healthy says that each new one has listed its resources, and is Healthy.
	healthy bool
}

func (r replacement) exists() bool { return len(r.names) > 0 }

type placedDeployment struct {
	target string
	deployment
}

// A group is the Applications that deploy the same as some that are leaving, and themselves stay.
type group struct {
	// Those that are yet to be created have only a name and a time.
	members []*Live
	// listers has each resource of those that are leaving, with the name of a member that lists it, if any.
	listers map[string]string
	// newSince keeps a mass rename within one group from taking quadratic time.
	newSince map[time.Time]newcomers
}

// newcomers are the members of a group that are new enough, taken together.
type newcomers struct {
	names           []string
	listed, healthy bool
}

// findGroups goes once through each target from which an Application with workloads is leaving.
func findGroups(ns Namespace, leaving []Owned, now time.Time) map[placedDeployment]*group {
	groups, targets := map[placedDeployment]*group{}, map[string]bool{}
	for _, app := range leaving {
		if !app.Live.hasWorkloads() {
			continue
		}
		place := placedDeployment{app.Target, app.Live.Spec.deploys}
		if groups[place] == nil {
			groups[place] = &group{listers: map[string]string{}, newSince: map[time.Time]newcomers{}}
		}
		for resource := range app.Live.Status.Resources.all() {
			groups[place].listers[resource] = ""
		}
		targets[app.Target] = true
	}
	for target := range targets {
		for live := range ns.Applications(target) {
			if g := groups[placedDeployment{target, live.Spec.deploys}]; g != nil && stays(ns, target, live) {
				g.add(live)
			}
		}
		for m := range ns.Members() {
			for name, deploys := range m.uncreated(ns, target) {
				if g := groups[placedDeployment{target, deploys}]; g != nil {
					g.add(&Live{ObjectMeta: metav1.ObjectMeta{Name: name, CreationTimestamp: metav1.NewTime(now)}})
				}
			}
		}
	}
	return groups
}

func stays(ns Namespace, target string, live *Live) bool {
	key, owner := desired.Key{Target: target, Name: live.Name}, ns.Owner(target, live)
	mayGo := owner.Ledger != nil && owner.MayDelete && !owner.Wants(key) && len(Givers(ns, key)) == 0
	return !live.Terminating() && !mayGo
}

// uncreated yields the name of each Application that is yet to be created in a target, and what it will deploy.
func (l *Ledger) uncreated(ns Namespace, target string) iter.Seq2[string, deployment] {
	return func(yield func(string, deployment) bool) {
		for key, entry := range l.Entries {
			if key.Target != target || entry.State != desired.Apply {
				continue
			}
			if live := ns.Application(key); live != nil && !live.Terminating() {
				continue
			}
			if entry.deploys == 0 {
				var app struct{ Spec Spec }
				_ = json.Unmarshal(entry.ApplicationJSON(), &app) // one that cannot be read is never created
				entry.deploys = app.Spec.deploys
				l.Entries[key] = entry
			}
			if !yield(key.Name, entry.deploys) {
				return
			}
		}
	}
}

func (g *group) add(live *Live) {
	g.members = append(g.members, live)
	for resource := range live.Status.Resources.all() {
		lister, sought := g.listers[resource]
		if sought && live.Status.Resources != SomeResources && (lister == "" || live.Name < lister) {
			g.listers[resource] = live.Name
		}
	}
}

// replacementOf takes for new what was created at a time or later.
func (g *group) replacementOf(old *Live, from time.Time) (r replacement) {
	for resource := range old.Status.Resources.all() {
		if lister := g.listers[resource]; lister == "" {
			r.onlyOld = append(r.onlyOld, resource)
		} else if !slices.Contains(r.names, lister) {
			r.names = append(r.names, lister)
		}
	}
	slices.Sort(r.names)
	newer, shares := g.newcomers(from), len(r.names) > 0
	r.takesAll, r.takesSome = len(r.onlyOld) == 0, shares && newer.listed
	r.healthy = newer.listed && newer.healthy
	if !shares {
		r.names = newer.names
	}
	return r
}

func (g *group) newcomers(from time.Time) newcomers {
	n, known := g.newSince[from]
	if known {
		return n
	}
	n = newcomers{listed: true, healthy: true}
	for _, live := range g.members {
		if !live.CreationTimestamp.Time.Before(from) {
			n.names = append(n.names, live.Name)
			n.listed = n.listed && live.Status.Resources != ""
			n.healthy = n.healthy && live.Status.Health.Status == "Healthy"
		}
	}
	slices.Sort(n.names)
	n.names = slices.Compact(n.names)
	g.newSince[from] = n
	return n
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
