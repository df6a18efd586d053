package render

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/tmpl"
)

type scmGenerator struct {
	at   position
	spec *argo.SCMGenerator
	list fact.Repos
	// A row must pass one filter of each group that has any.
	repoFilters, branchFilters []scmFilter
	running                    map[fact.RepoID]runningRepo
}

type runningRepo struct {
	fact.Repository
	node
}

type scmFilter struct {
	argo.SCMFilter
	index                     int
	repository, label, branch *regexp.Regexp
}

func startSCM(at position, spec *argo.SCMGenerator) node {
	if spec.GitHub == nil {
		return at.failed(errors.New("no provider is named; add github"))
	}
	if !slices.Contains([]string{"", "ssh", "https"}, spec.CloneProtocol) {
		return at.failed(fmt.Errorf("cloneProtocol %q is unknown; use ssh or https, in lower case", spec.CloneProtocol))
	}
	list := fact.Repos{Access: at.access(spec.GitHub.GitHubAccess), Org: strings.ToLower(spec.GitHub.Organization)}
	g := &scmGenerator{at: at, spec: spec, list: list, running: map[fact.RepoID]runningRepo{}}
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
		repos, err := read(&l.cell, g.list)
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

// compile returns nil for an absent expression, and adds a fault to *failure.
func compile(expression *string, failure *error) *regexp.Regexp {
	if expression == nil {
		return nil
	}
	compiled, err := regexp.Compile(*expression)
	*failure = errors.Join(*failure, err)
	return compiled
}

func (g *scmGenerator) startRepo(repo fact.Repository) node {
	listed := desired.Listed{Host: repo.Host, Org: g.list.Org, Name: repo.Name, RepoID: repo.ID}
	origin := desired.Origin{Listed: []desired.Listed{listed}}
	at := g.at
	at.key = subkey(at.key, "repository ", repo.ID)
	at.out = func(key string, r *row) {
		if r != nil && r.err != nil {
			r = &row{err: r.err, standsFor: r.standsFor, origin: origin}
		}
		g.at.out(key, r)
	}
	dropped := func(why string) *row { return &row{dropped: at.field + "." + why, origin: origin} }
	return newLeaf(at, func(l *leaf) (map[string]*row, error) {
		if why := g.rejectsRepo(repo); why != "" {
			return map[string]*row{at.key: dropped(why)}, nil
		}
		key := fact.Branches{Repo: fact.NewRepo(g.list.Access, repo.Owner, repo.Name)}
		if !g.spec.GitHub.AllBranches {
			key.Default = repo.DefaultBranch
		}
		branches, err := read(&l.cell, key)
		// An advisory's temporary fork is listed, but answers nothing. Unknown for good, it would stop every deletion.
		if errors.Is(err, fact.ErrUnreadable) && !at.overrides && !g.at.e.records.hasRecordsOf(repo.ID) {
			return map[string]*row{at.key: dropped("github: the repository is listed, but cannot be read")}, nil
		}
		if err != nil {
			return nil, err
		}
		if len(branches) == 0 {
			return map[string]*row{at.key: dropped("github: the repository has no branch " + repo.DefaultBranch)}, nil
		}
		rows := make(map[string]*row, len(branches))
		for branch, commit := range branches {
			rowKey := subkey(at.key, "branch ", branch)
			why, err := rejections(g.branchFilters, func(f scmFilter) (string, error) {
				return f.rejectsBranch(&l.cell, repo, branch, fact.Path{Repo: key.Repo, Commit: commit})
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

// rejectsRepo applies every condition that costs no call.
func (g *scmGenerator) rejectsRepo(repo fact.Repository) string {
	if repo.Archived && g.spec.GitHub.ExcludeArchivedRepos {
		return "github.excludeArchivedRepos: the repository is archived"
	}
	for _, group := range [][]scmFilter{g.repoFilters, g.branchFilters} {
		if why, _ := rejections(group, func(f scmFilter) (string, error) { return f.rejectsRepo(repo), nil }); why != "" {
			return why
		}
	}
	return ""
}

// rejections returns "" as soon as one filter passes, and otherwise what each one objects to.
func rejections(filters []scmFilter, rejects func(scmFilter) (string, error)) (string, error) {
	var reasons []string
	for _, f := range filters {
		why, err := rejects(f)
		if why == "" || err != nil {
			return "", err
		}
		reasons = append(reasons, fmt.Sprintf("filters[%d].%s", f.index, why))
	}
	return strings.Join(reasons, "; "), nil
}

func (f scmFilter) rejectsRepo(repo fact.Repository) string {
	if f.label != nil && !slices.ContainsFunc(repo.Topics, f.label.MatchString) {
		return fmt.Sprintf("labelMatch: %q matches no topic", f.label)
	}
	return mismatch("repositoryMatch", f.repository, repo.Name)
}

func mismatch(field string, expression *regexp.Regexp, text string) string {
	if expression == nil || expression.MatchString(text) {
		return ""
	}
	return fmt.Sprintf("%s: %q does not match %q", field, expression, text)
}

func (f scmFilter) rejectsBranch(c *cell, repo fact.Repository, branch string, key fact.Path) (string, error) {
	if why := cmp.Or(f.rejectsRepo(repo), mismatch("branchMatch", f.branch, branch)); why != "" {
		return why, nil
	}
	for i, path := range slices.Concat(f.PathsExist, f.PathsDoNotExist) {
		key.Path = strings.TrimRight(path, "/")
		exists, err := read(c, key)
		switch wanted := i < len(f.PathsExist); {
		case err != nil:
			return "", err
		case wanted && !bool(exists):
			return fmt.Sprintf("pathsExist: branch %s has no %s", branch, path), nil
		case !wanted && bool(exists):
			return fmt.Sprintf("pathsDoNotExist: branch %s has %s", branch, path), nil
		}
	}
	return "", nil
}

func (g *scmGenerator) row(repo fact.Repository, branch, commit string, origin desired.Origin) (*row, error) {
	url := repo.SSHURL
	if g.spec.CloneProtocol == "https" {
		url = repo.CloneURL
	}
	params := map[string]any{
		"organization": repo.Owner, "repository": repo.Name, "repository_id": repo.ID.Value(), "url": url,
		"branch": branch, "branchNormalized": tmpl.Normalize(branch), "labels": strings.Join(repo.Topics, ","),
		"sha": commit, "short_sha": prefix(commit, 8), "short_sha_7": prefix(commit, 7),
	}
	origin.Commit, origin.BranchHead = commit, commit
	return g.at.withValues(&row{params: params, scopes: scopes{scm: params}, origin: origin}, g.spec.Values)
}
