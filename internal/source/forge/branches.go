package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source"
)

// ReadBranches reads a repository's branches: the default one, those that the items name, or all.
func ReadBranches(ctx context.Context, api API, r Read, key fact.Branches) (fact.BranchList, error) {
	previous, _ := r.Last.(fact.BranchList)
	if key.Default != "" {
		return updateBranches(ctx, api, r, key, nil, []string{key.Default})
	}
	if len(r.Items) > 0 && len(previous) > 0 {
		if updated, err := updateBranches(ctx, api, r, key, previous, r.Items); !errors.Is(err, ErrReadAll) {
			return updated, err
		}
	}
	found, err := api.Branches(ctx, r, key.Repo)
	branches := fact.BranchList{}
	for _, branch := range found {
		if branch.Commit == "" {
			return nil, errNoCommit
		}
		branches[branch.Name] = branch.Commit
	}
	r.forgetItems()
	return branches, explainAbsence(ctx, api, r, key.Repo, err)
}

var errNoCommit = errors.New("the answer named no commit")

func updateBranches(
	ctx context.Context, api API, r Read, key fact.Branches, previous fact.BranchList, changed []string,
) (fact.BranchList, error) {
	branches := fact.BranchList{}
	maps.Copy(branches, previous)
	for _, name := range changed {
		found, err := api.Branch(ctx, r, key.Repo, name)
		switch {
		case err == nil && found.Commit == "":
			return nil, errNoCommit
		case err == nil && (found.Name == name || name == fact.AnyDefault): // a renamed branch redirects
			branches[found.Name] = found.Commit
			continue
		case err != nil && !errors.Is(err, ErrNotFound):
			return nil, err
		}
		repo, err := confirmAbsence(ctx, api, r, key.Repo)
		if err == nil && key.Default != "" && repo.DefaultBranch != key.Default {
			err = fmt.Errorf("%w: its default branch is now %s", source.ErrListOutdated, cmp.Or(repo.DefaultBranch, "unknown"))
		}
		if err != nil {
			return nil, err
		}
		delete(branches, name)
	}
	return branches, nil
}
