package render

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/provider"
	"github.com/deltaset/deltaset/internal/tmpl"
)

type scmGenerator struct {
	at   position
	spec *argo.SCMGenerator
	from provider.SCM
	// A row must pass one filter of each group that has any.
	repoFilters, branchFilters []scmFilter
	running                    map[fact.RepoID]runningRepo
}

type runningRepo struct {
	fact.Repository
	node
}

func startSCM(at position, spec *argo.SCMGenerator) node {
	from, err := provider.OfSCM(spec.SCMProviders, at.e.set.Namespace)
	if err != nil {
		return at.failed(err)
	}
	if !slices.Contains([]string{"", "ssh", "https"}, spec.CloneProtocol) && !from.TakesAnyProtocol() {
		return at.failed(fmt.Errorf("cloneProtocol %q is unknown; use ssh or https, in lower case", spec.CloneProtocol))
	}
	g := &scmGenerator{at: at, spec: spec, from: from, running: map[fact.RepoID]runningRepo{}}
	for i, f := range spec.Filters {
		var err error
		filter := scmFilter{f, i, compile(f.RepositoryMatch, &err), compile(f.LabelMatch, &err), compile(f.BranchMatch, &err)}
		switch {
		case err != nil:
			return at.failed(fmt.Errorf("filters[%d]: %w", i, err))
		case f.BranchMatch != nil || f.PathsExist != nil || f.PathsDoNotExist != nil:
			g.branchFilters = append(g.branchFilters, filter)
		case f.RepositoryMatch != nil || f.LabelMatch != nil:
			g.repoFilters = append(g.repoFilters, filter)
		}
	}
	l := newLeaf(at, func(l *leaf) (map[string]*row, error) {
		repos, err := read(&l.cell, from.List)
		if err == nil {
			g.setRepos(repos)
		} else {
			g.addRepos(repos) // those that were read ahead of the rest
		}
		return nil, err
	})
	l.onClose = func() { g.setRepos(nil) }
	return l
}

func (g *scmGenerator) setRepos(repos fact.RepoList) {
	for id, old := range g.running {
		if i, listed := repos.Find(id); !listed || !reflect.DeepEqual(repos[i], old.Repository) {
			old.close()
			delete(g.running, id)
		}
	}
	g.addRepos(repos)
}

func (g *scmGenerator) addRepos(repos fact.RepoList) {
	for _, repo := range repos {
		if _, runs := g.running[repo.ID]; !runs {
			g.running[repo.ID] = runningRepo{repo, g.startRepo(repo)}
		}
	}
}

func (g *scmGenerator) startRepo(repo fact.Repository) node {
	origin := desired.Origin{Listed: []desired.Listed{desired.ListedIn(g.from.List, repo)}}
	at := g.at
	at.key = subkey(at.key, "repository ", repo.ID)
	at.out = func(key string, r *row) {
		if r != nil && r.err != nil {
			r = &row{err: r.err, standsFor: r.standsFor, origin: origin}
		}
		g.at.out(key, r)
	}
	dropped := func(why string) *row {
		return &row{dropped: at.field + "." + why, origin: origin, oneOfBranches: g.from.AllBranches}
	}
	return newLeaf(at, func(l *leaf) (map[string]*row, error) {
		repo, branches, why, err := g.readRepo(&l.cell, repo)
		// An advisory's temporary fork is listed, but answers nothing. Unknown for good, it would stop every deletion.
		if errors.Is(err, fact.ErrUnreadable) && !at.overrides && !g.at.e.records.hasRecordsOf(repo.ID) {
			why, err = g.from.Field+": the repository is listed, but cannot be read", nil
		}
		if err != nil {
			return nil, err
		}
		if why != "" {
			return map[string]*row{at.key: dropped(why)}, nil
		}
		rows := make(map[string]*row, len(branches))
		for branch, commit := range branches {
			rowKey := subkey(at.key, "branch ", branch)
			why, err := rejections(g.branchFilters, func(f scmFilter) (string, error) {
				return f.rejectsBranch(&l.cell, repo, branch, fact.Path{Repo: g.keyOf(repo), Commit: commit})
			})
			if why != "" {
				rows[rowKey] = dropped(why)
			} else if err == nil {
				rows[rowKey], err = g.row(repo, branch, commit, origin)
			}
			if err != nil {
				rows[rowKey], rows[unknownKey(rowKey)] = l.rows[rowKey], at.unknownRow(err)
			}
		}
		return rows, nil
	})
}

func (g *scmGenerator) keyOf(repo fact.Repository) fact.Repo {
	return fact.NewRepo(g.from.List.Access, repo.Owner, repo.Name)
}

// readRepo returns a repository with its labels as Topics, and its branches, or else why it has no row.
func (g *scmGenerator) readRepo(
	c *cell, repo fact.Repository,
) (_ fact.Repository, _ fact.BranchList, why string, _ error) {
	if why = g.rejectsRepo(repo, !g.from.HasLabelsApart()); why != "" {
		return repo, nil, why, nil
	}
	if g.from.HasLabelsApart() {
		labels, err := read(c, fact.Labels{Repo: g.keyOf(repo)})
		if err != nil {
			return repo, nil, "", err
		}
		repo.Topics = labels
		if why = g.rejectsRepo(repo, true); why != "" {
			return repo, nil, why, nil
		}
	}
	key := fact.Branches{Repo: g.keyOf(repo)}
	if !g.from.AllBranches {
		// Where a list names none, all are read: it may be that the credential has lost access to them.
		key.Default = repo.DefaultBranch
	}
	branches, err := read(c, key)
	switch hasNoDefault := !g.from.AllBranches && key.Default == ""; {
	case err != nil || len(branches) > 0 && !hasNoDefault:
	case g.from.NeedsDefaultBranch():
		err = fmt.Errorf("%s lacks its default branch, which is an error on %s, as in Argo CD; "+
			"push that branch, or leave the repository out with a filter", repo.FullName(), g.from.List.Access.Forge)
	case len(branches) > 0: // the list is from when access was lost
		err = fmt.Errorf("%w: its list names no default branch of %s; that is read again at the next check",
			fact.ErrUnreadable, repo.FullName())
	default:
		why = g.from.Field + ": the repository has no branch " + cmp.Or(repo.DefaultBranch, fact.AnyDefault)
	}
	return repo, branches, why, err
}

// rejectsRepo applies every condition that costs no call.
func (g *scmGenerator) rejectsRepo(repo fact.Repository, hasLabels bool) string {
	if why := g.from.Rejects(repo); why != "" {
		return why
	}
	for _, group := range [][]scmFilter{g.repoFilters, g.branchFilters} {
		why, _ := rejections(group, func(f scmFilter) (string, error) {
			if !hasLabels {
				f.label = nil
			}
			return f.rejectsRepo(repo), nil
		})
		if why != "" {
			return why
		}
	}
	return ""
}

func (g *scmGenerator) row(repo fact.Repository, branch, commit string, origin desired.Origin) (*row, error) {
	url := repo.SSHURL
	if g.spec.CloneProtocol == "https" {
		url = repo.CloneURL
	}
	params := map[string]any{
		"organization": g.from.Organization(repo), "repository": repo.Name, "repository_id": g.from.RepositoryID(repo),
		"url": url, "branch": branch, "branchNormalized": tmpl.Normalize(branch), "labels": strings.Join(repo.Topics, ","),
		"sha": commit, "short_sha": prefix(commit, 8), "short_sha_7": prefix(commit, 7),
	}
	origin.Commit, origin.BranchHead = commit, commit
	r := &row{params: params, scopes: scopes{scm: params}, origin: origin, oneOfBranches: g.from.AllBranches}
	return g.at.withValues(r, g.spec.Values)
}
