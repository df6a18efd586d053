package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source"
)

// ReadRepos reads a list of repositories, or those of its entries that the items name.
func ReadRepos(ctx context.Context, api API, r Read, key fact.Repos) (fact.RepoList, error) {
	if previous, _ := r.Last.(fact.RepoList); len(r.Items) > 0 {
		return updateRepos(ctx, api, r, key, previous)
	}
	found, err := api.Repos(ctx, r, key)
	repos := append(fact.RepoList{}, found...)
	slices.SortFunc(repos, func(a, b fact.Repository) int { return cmp.Compare(a.ID, b.ID) })
	return slices.CompactFunc(repos, func(a, b fact.Repository) bool { return a.ID == b.ID }), err
}

func readEntry(ctx context.Context, api API, r Read, key fact.Repos, repo string) (fact.Repository, error) {
	found, err := api.Entry(ctx, r.Once(), key, repo)
	switch {
	case errors.Is(err, ErrNotFound):
		err = errRepoNotFound
	case err == nil && found.ID == "":
		err = errors.New("the answer is no repository")
	}
	return found, err
}

// ListItem names an event's repository to ReadRepos: owner/name, its id, and whether it was deleted, a line for each.
func ListItem(event *fact.Event) string {
	return fmt.Sprintf("%s\n%s\n%t", event.Repo, event.ID(), event.DeletesRepo())
}

// updateRepos adds, replaces and follows announced deletions. That another has left, only a complete list can say.
func updateRepos(ctx context.Context, api API, r Read, key fact.Repos, repos fact.RepoList) (fact.RepoList, error) {
	for _, item := range r.Items {
		name, rest, _ := strings.Cut(item, "\n")
		id, deleted, _ := strings.Cut(rest, "\n")
		isIt := func(repo fact.Repository) bool { return repo.ID == fact.RepoID(id) }
		if i := slices.IndexFunc(repos, isIt); i >= 0 && deleted == "true" {
			name = repos[i].FullName() // that another name is not found would confirm nothing
		}
		found, err := readEntry(ctx, api, r, key, name)
		if err == nil {
			name = found.FullName()
		}
		tookName := func(other fact.Repository) bool {
			return (err != nil || other.ID != found.ID) && strings.EqualFold(other.FullName(), name)
		}
		switch absent := errors.Is(err, errRepoNotFound); {
		case absent && deleted == "true":
			repos = slices.DeleteFunc(slices.Clone(repos), isIt)
		case absent && !slices.ContainsFunc(repos, isIt) && !slices.ContainsFunc(repos, tookName):
		case err != nil || slices.ContainsFunc(repos, tookName):
			return nil, source.ErrListOutdated
		default:
			repos = repos.With(found)
		}
	}
	return repos, nil
}

// confirmAbsence is called after a 404, which means "absent" only while the repository itself can be read.
func confirmAbsence(ctx context.Context, api API, r Read, repo fact.Repo) (RepoState, error) {
	found, err := api.Repo(ctx, r, repo)
	if errors.Is(err, ErrNotFound) {
		err = errRepoNotFound
	}
	return found, err
}

// explainAbsence returns the error of a list of a repository's, which is never absent while that can be read.
func explainAbsence(ctx context.Context, api API, r Read, repo fact.Repo, err error) error {
	if !errors.Is(err, ErrNotFound) {
		return err
	}
	_, repoErr := confirmAbsence(ctx, api, r, repo)
	return cmp.Or(repoErr, err)
}

func readLabels(ctx context.Context, api API, r Read, key fact.Labels) (fact.LabelList, error) {
	from, hasLabels := api.(labeller)
	if !hasLabels {
		return nil, fmt.Errorf("%s gives no labels", key.Repo.Forge)
	}
	labels, err := from.Labels(ctx, r, key.Repo)
	return labels, explainAbsence(ctx, api, r, key.Repo, err)
}

// ReadPath reads whether a commit has a path.
func ReadPath(ctx context.Context, api API, r Read, key fact.Path) (fact.Answer, error) {
	exists, err := api.HasPath(ctx, r.Once(), key)
	if errors.Is(err, ErrNotFound) {
		_, err = confirmAbsence(ctx, api, r.Once(), key.Repo)
		return false, err
	}
	return fact.Answer(exists), err
}
