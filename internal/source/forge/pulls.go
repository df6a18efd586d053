package forge

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strconv"

	"github.com/deltaset/deltaset/internal/fact"
)

// typicalPage is how many pull requests a request for their list is taken to give.
const typicalPage = 100

// ReadPulls reads only the numbers that the items name, unless the whole list takes fewer requests.
func ReadPulls(ctx context.Context, api API, r Read, key fact.Pulls) (fact.PullList, error) {
	previous, _ := r.Last.(fact.PullList)
	if len(r.Items) > 0 && len(r.Items) <= 2+2*(len(previous.Open)/typicalPage) && !previous.Missing {
		// A 404 may be about access, lag or a pull request that is hidden or deleted. Only the list can tell.
		if updated, err := updatePulls(ctx, api, r, key.Repo, previous); !errors.Is(err, ErrNotFound) {
			return updated, err
		}
	}
	found, err := api.Pulls(ctx, r, key.Repo)
	if errors.Is(err, ErrNotFound) {
		return noPulls(ctx, api, r, key.Repo)
	}
	var pulls fact.PullList
	for _, pull := range found {
		pulls.Open = append(pulls.Open, reuse(previous, pull))
	}
	slices.SortFunc(pulls.Open, func(a, b *fact.Pull) int { return a.Number - b.Number })
	pulls.Open = slices.CompactFunc(pulls.Open, func(a, b *fact.Pull) bool { return a.Number == b.Number })
	if len(pulls.Open) > 0 {
		pulls.RepoID = pulls.Open[0].RepoID
	}
	if len(r.answers) > 2*len(pulls.Open)+typicalPage {
		r.forgetItems()
	}
	return pulls, err
}

// noPulls finds out why the list of a repository's pull requests answered 404.
func noPulls(ctx context.Context, api API, r Read, repo fact.Repo) (fact.PullList, error) {
	switch found, err := api.Repo(ctx, r, repo); {
	case errors.Is(err, ErrNotFound):
		return fact.PullList{Missing: true, OwnerFound: errors.Is(err, ErrOwnerFound)}, nil
	case err != nil:
		return fact.PullList{}, err
	case found.WithoutPulls != nil:
		return *found.WithoutPulls, nil
	}
	return fact.PullList{}, errNoPullAccess
}

// reuse returns the old pointer for a pull request that is unchanged, which is how readers tell.
func reuse(previous fact.PullList, pull *fact.Pull) *fact.Pull {
	if i, had := previous.Find(pull.Number); had && reflect.DeepEqual(previous.Open[i], pull) {
		return previous.Open[i]
	}
	return pull
}

func updatePulls(ctx context.Context, api API, r Read, repo fact.Repo, previous fact.PullList) (fact.PullList, error) {
	pulls := fact.PullList{Open: slices.Clone(previous.Open)}
	for _, item := range r.Items {
		number, _ := strconv.Atoi(item) // the Reader made it of a number
		found, listed, err := api.Pull(ctx, r, repo, number)
		if err != nil {
			return pulls, err
		}
		if found.Number != number || len(pulls.Open) > 0 && pulls.Open[0].RepoID != found.RepoID {
			return pulls, ErrNotFound // the name stands for another repository now
		}
		pulls.RepoID = found.RepoID
		switch i, had := pulls.Find(number); {
		case listed && had:
			pulls.Open[i] = reuse(previous, found)
		case listed:
			pulls.Open = slices.Insert(pulls.Open, i, found)
		case had:
			pulls.Open = slices.Delete(pulls.Open, i, i+1)
		}
	}
	return pulls, nil
}

func readPullFiles(ctx context.Context, api API, r Read, key fact.PullFiles) (fact.FileList, error) {
	return api.PullFiles(ctx, r.Once(), key)
}

// Files returns the list of changes that have a path and, where that differs, a former one.
func Files[T any](changes []T, paths func(T) (now, before string), cutOff bool) fact.FileList {
	files := fact.FileList{CutOff: cutOff}
	for _, change := range changes {
		now, before := paths(change)
		for _, path := range slices.Compact([]string{now, before}) {
			if path != "" {
				files.Paths = append(files.Paths, path)
			}
		}
	}
	return files
}
