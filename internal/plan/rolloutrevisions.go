package plan

import (
	"container/heap"
	"iter"
	"slices"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/nested"
)

// Argo CD learns of a commit one Application at a time. So an earlier step that looks done may only not have seen the
// commit yet, and a later step starts only at the revisions which the earlier ones show.

// A sighting is the revision that an Application shows for a ref which it follows.
type sighting struct{ ref, revision string }

// followers has the Applications of a step, by ref and revision.
type followers = nested.Map[string, string, *cohort]

// A cohort is the Applications of a step with one sighting in common.
type cohort struct {
	apps map[*rollingApp]bool
	// refreshedFor has the other revisions on account of which they have been refreshed.
	refreshedFor map[string]bool
}

// following is one Application's part in the followers.
type following struct {
	filedIn   int
	sightings []sighting
	// refreshedFor has the sightings of earlier steps on account of which it has been refreshed.
	refreshedFor []sighting
	refreshDue   bool
}

// follow files an Application under the revisions that it shows.
func (r *Rollout) follow(a *rollingApp) {
	var sightings []sighting
	if a.step != argo.NoStep && a.Live != nil {
		revisions := a.Live.progress.revisions
		for i, ref := range a.spec.refs[:min(len(a.spec.refs), len(revisions))] {
			if s := (sighting{ref, revisions[i]}); !slices.Contains(sightings, s) {
				sightings = append(sightings, s)
			}
		}
	}
	if a.filedIn == a.step && slices.Equal(a.sightings, sightings) {
		return
	}
	for _, s := range a.sightings {
		all := r.steps[a.filedIn-1].followers
		if delete(all[s.ref][s.revision].apps, a); len(all[s.ref][s.revision].apps) == 0 {
			all.Delete(s.ref, s.revision)
			r.reconsiderAfter(a.filedIn)
		}
	}
	a.following = following{filedIn: a.step, sightings: sightings}
	for _, s := range sightings {
		all := r.stepOf(a).followers
		if all[s.ref][s.revision] == nil {
			all.Put(s.ref, s.revision, &cohort{apps: map[*rollingApp]bool{}, refreshedFor: map[string]bool{}})
			r.reconsiderAfter(a.step)
		}
		all[s.ref][s.revision].apps[a] = true
	}
}

// reconsiderAfter follows a revision that has appeared in a step, or gone from it.
func (r *Rollout) reconsiderAfter(step int) {
	for _, later := range r.steps[step:] {
		for a := range later.behind {
			heap.Push(&later.ready, a)
		}
		clear(later.behind)
	}
}

// A disagreement is a cohort of an earlier step that shows another revision than an Application does.
type disagreement struct {
	own     string
	earlier sighting
	*cohort
}

func (r *Rollout) disagreements(a *rollingApp) iter.Seq[disagreement] {
	return func(yield func(disagreement) bool) {
		for _, step := range r.steps[:a.step-1] {
			for _, own := range a.sightings {
				for revision, others := range step.followers[own.ref] {
					if revision != own.revision && !yield(disagreement{own.revision, sighting{own.ref, revision}, others}) {
						return
					}
				}
			}
		}
	}
}

func (r *Rollout) isBehind(a *rollingApp) bool {
	for range r.disagreements(a) {
		return true
	}
	return false
}

// refreshDiffering refreshes both sides, once for each revision, since nothing says which is the later commit.
func (r *Rollout) refreshDiffering(a *rollingApp) {
	refresh := func(a *rollingApp) { a.refreshDue, r.due = true, append(r.due, a.key) }
	for d := range r.disagreements(a) {
		if !slices.Contains(a.refreshedFor, d.earlier) {
			a.refreshedFor = append(a.refreshedFor, d.earlier)
			refresh(a)
		}
		if !d.refreshedFor[d.own] {
			d.refreshedFor[d.own] = true
			for other := range d.apps {
				refresh(other)
			}
		}
	}
}
