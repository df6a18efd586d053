package render

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inspect"
	"github.com/deltaset/deltaset/internal/provider"
)

type pullGenerator struct {
	at      position
	spec    *argo.PullGenerator
	from    provider.Pulls
	repo    fact.SharedRepo
	filters []pullFilter
	seen    map[int]*seenPull
	// notes is replaced whole, since a snapshot may have it.
	notes []pullNote
}

// A pullNote is what no row says of a pull request: that it was dropped, or that its newest commit awaits a check.
type pullNote struct {
	*seenPull
	dropped     string
	unconcerned bool
	check       inspect.Check
}

type pullFilter struct{ branch, target, title *regexp.Regexp }

// seenPull keeps what was worked out for a pull request until it changes.
type seenPull struct {
	*fact.Pull
	key    string
	source desired.Pull
	// rejected is the filter that it fails, of those that depend on it alone.
	rejected string
	// wrongPaths is why it changes none of the set's paths, once pathsChecked.
	wrongPaths   string
	pathsChecked bool
	row          *row
	awaited      inspect.Check
}

func (p *seenPull) origin() desired.Origin { return desired.Origin{Pull: p.source} }

func startPulls(at position, spec *argo.PullGenerator) node {
	from, err := provider.OfPulls(spec.PullProviders, at.e.set.Namespace)
	if err != nil {
		return at.failed(err)
	}
	g := &pullGenerator{at: at, spec: spec, from: from, repo: from.Repo.Shared()}
	for i, f := range spec.Filters {
		var err error
		filter := pullFilter{compile(f.BranchMatch, &err), compile(f.TargetBranchMatch, &err), compile(f.TitleMatch, &err)}
		g.filters = append(g.filters, filter)
		if err != nil {
			return at.failed(fmt.Errorf("filters[%d]: %w", i, err))
		}
	}
	if err := checkPathPatterns(spec.Paths); err != nil {
		return at.failed(err)
	}
	l := newLeaf(at, g.rows)
	l.onClose = func() { g.setNotes(nil) }
	return l
}

func (g *pullGenerator) setNotes(notes []pullNote) {
	e := g.at.e
	if g.at.overrides || slices.Equal(g.notes, notes) {
		return
	}
	g.notes, e.noting[g], e.notesChanged = notes, true, true
	if len(notes) == 0 {
		delete(e.noting, g)
	}
}

func (g *pullGenerator) rows(l *leaf) (map[string]*row, error) {
	key := fact.Pulls{Repo: g.from.Repo}
	list, err := read(&l.cell, key)
	if err != nil {
		return nil, err
	}
	e, taken := g.at.e, 0
	if list.Missing && !g.spec.ContinueOnRepoNotFoundError {
		err := fmt.Errorf("repository %s was not found; check its name and the credential's access, "+
			"or set continueOnRepoNotFoundError", g.from.Repo.FullName())
		// On Azure DevOps, Argo CD takes it for one with no pull requests. That is safe only if it deletes nothing.
		if !list.OwnerFound || g.at.overrides || e.records.hasPullsOf(g.from.Repo) {
			return nil, err
		}
		e.warn(g.at.field + ": " + err.Error())
	}
	severalLabels := func(pull *fact.Pull) bool { return len(pull.Labels) > 1 }
	if e.seesLabelOrder && slices.ContainsFunc(list.Open, severalLabels) && !e.graph.confirmed(key) {
		return nil, fact.ErrPending
	}
	rows, seen := make(map[string]*row, len(l.rows)), make(map[int]*seenPull, len(list.Open))
	var notes []pullNote
	for _, pull := range list.Open {
		p := g.seen[pull.Number]
		if p == nil || p.Pull != pull {
			p = g.examine(pull)
		}
		seen[pull.Number] = p
		r, err := g.decide(&l.cell, p, taken)
		switch {
		case err != nil:
			unknown := g.at.unknownRow(fmt.Errorf("%s#%d: %w", g.from.Repo.FullName(), pull.Number, err))
			unknown.origin, unknown.pull = p.origin(), pull
			rows[p.key], rows[unknownKey(p.key)] = l.rows[p.key], unknown
			taken++
		case r.hasParams():
			rows[p.key] = r
			taken++
			if p.awaited.Commit != "" {
				notes = append(notes, pullNote{seenPull: p, check: p.awaited})
			}
		// With paths, most outer rows drop most pull requests. Only those that may have an Application matter.
		case e.options.Explain || l.rows[p.key] != nil || e.records.pullWatches[g.repo] != nil:
			rows[p.key], r.pull = r, pull
		default:
			notes = append(notes, pullNote{seenPull: p, dropped: r.dropped, unconcerned: r.unconcerned})
		}
	}
	g.seen = seen
	g.setNotes(notes)
	return rows, nil
}

func (g *pullGenerator) examine(pull *fact.Pull) *seenPull {
	origin := desired.Pull{
		Repo: g.repo, RepoID: pull.RepoID, Number: pull.Number, Digest: digest(pull.WithSortedLabels()),
	}
	if g.from.Repo.IsID() {
		origin.Path = pull.Repository
	}
	return &seenPull{
		Pull: pull, key: subkey(g.at.key, "pull request ", pull.Number),
		source:   origin,
		rejected: cmp.Or(g.rejects(pull), g.at.e.policy.rejects(pull)),
	}
}

func digest(p fact.Pull) string {
	texts := []string{p.Title, p.Author, p.URL, p.Branch, p.Base, p.Head, p.HeadRepository}
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q %q %t", texts, p.Labels, p.Draft)))
}

func (g *pullGenerator) rejects(pull *fact.Pull) string {
	if why := g.from.Rejects(pull); why != "" {
		return g.at.field + "." + why
	}
	var reasons []string
	for i, f := range g.filters {
		why := cmp.Or(mismatch("branchMatch", f.branch, pull.Branch), mismatch("targetBranchMatch", f.target, pull.Base),
			mismatch("titleMatch", f.title, pull.Title))
		if why == "" {
			return ""
		}
		reasons = append(reasons, fmt.Sprintf("%s.filters[%d].%s", g.at.field, i, why))
	}
	return strings.Join(reasons, "; ")
}

// decide returns a pull request's row, which may be a dropped one. taken counts the older ones that have a row.
func (g *pullGenerator) decide(c *cell, p *seenPull, taken int) (*row, error) {
	policy := g.at.e.policy
	if why := g.from.Omits(p.Pull); why != "" {
		return &row{dropped: g.at.field + "." + why, origin: p.origin(), unconcerned: true}, nil
	}
	if p.rejected == "" {
		why, err := policy.rejectsForNow(c, p.Pull, taken)
		if why != "" || err != nil {
			return &row{dropped: why, origin: p.origin(), unconcerned: filterOf(why) == "limit" && g.isUnconcerned(c, p)}, err
		}
	}
	if p.rejected == "" {
		if err := g.checkPaths(c, p); err != nil {
			return nil, err
		}
		p.rejected = p.wrongPaths
	}
	if p.rejected != "" {
		return &row{dropped: p.rejected, byFilter: true, origin: p.origin(), unconcerned: g.isUnconcerned(c, p)}, nil
	}
	head, err := g.shownHead(c, p)
	if err == nil && (p.row == nil || p.row.origin.Pull.Head != head) {
		p.row, err = g.row(p, head)
	}
	return p.row, err
}

func (g *pullGenerator) checkPaths(c *cell, p *seenPull) error {
	if len(g.spec.Paths) == 0 {
		return nil
	}
	files, err := read(c, fact.PullFiles{Repo: g.from.Repo, Number: p.Number, Head: p.Head, Base: p.Base})
	if err == nil && !p.pathsChecked {
		p.wrongPaths, p.pathsChecked = rejectsFiles(g.spec.Paths, files), true
	}
	return err
}

// isUnconcerned reports whether a dropped pull request is to get no comment. Only for that are its files read.
func (g *pullGenerator) isUnconcerned(c *cell, p *seenPull) bool {
	return p.wrongPaths != "" || g.at.e.set.Reports() && (g.checkPaths(c, p) != nil || p.wrongPaths != "")
}

// shownHead returns the newest commit that is known to have passed waitForCheck, if any.
func (g *pullGenerator) shownHead(c *cell, pull *seenPull) (string, error) {
	pull.awaited = inspect.Check{}
	check, shown := g.at.e.policy.WaitForCheck, g.at.e.records.heads[pullID{g.repo, pull.Number}]
	if check == "" || shown == pull.Head {
		return pull.Head, nil
	}
	result, err := read(c, fact.Check{Repo: g.from.Repo, Commit: pull.Head, Name: check})
	if result.Passed {
		return pull.Head, err
	}
	pull.awaited = inspect.Check{Name: check, Commit: pull.Head, Failed: result.Failed}
	if result.StatusesOnly {
		g.at.e.warn(byPolicy("waitForCheck", "the credential may not read check runs, so only a commit status named %q "+
			"counts; for a check run, use a GitHub App with the permission checks: read", check))
	}
	return shown, err
}

func (g *pullGenerator) row(p *seenPull, head string) (*row, error) {
	r := &row{origin: p.origin(), waiting: head == "" && g.at.e.policy.WaitForCheck != "", scopes: scopes{pull: p.Pull}}
	r.origin.Pull.Head, r.origin.Commit = head, cmp.Or(head, p.Head)
	r.untrusted = strings.ContainsAny(p.Title+p.Branch+p.Base+strings.Join(p.Labels, ""), "{"+maskedBrace)
	r.lacksPullParams = true
	if !g.at.onlyJoined || len(g.spec.Values) > 0 {
		r = r.withPullParams(g.at.goTemplate())
	}
	return g.at.withValues(r, g.spec.Values)
}
