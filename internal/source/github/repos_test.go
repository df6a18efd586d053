package github

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/source/forge"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
)

func TestAListOfRepositoriesFollowsEachChange(t *testing.T) {
	f := newFixture(t)
	c := f.client()
	memory := forge.NewRead(c)
	repos := must(remembering(c, memory, nil).repos(t.Context(), fact.Repos{Org: "acme"}))
	requireAfter := func(changed string, requests int, want ...string) {
		t.Helper()
		f.ResetRequests()
		var err error
		repos, err = remembering(c, memory, repos, "acme/"+changed).repos(t.Context(), fact.Repos{Org: "acme"})
		if err != nil {
			require.ErrorIs(t, err, source.ErrListOutdated)
			repos = must(remembering(c, memory, nil).repos(t.Context(), fact.Repos{Org: "acme"}))
		}
		var got []string
		for _, repo := range repos {
			got = append(got, fmt.Sprint(repo.ID, " ", repo.Name))
		}
		require.Equal(t, want, got)
		require.Len(t, f.Requests(), requests)
	}
	f.Set("acme/blog", fakegithub.Repo{})
	requireAfter("blog", 1, "1 shop", "2 blog")
	f.Rename("acme/shop", "acme/store")
	requireAfter("shop", 2, "1 store", "2 blog")
	f.Rename("acme/blog", "other/blog")
	requireAfter("blog", 3, "1 store")
	f.Delete("acme/store")
	f.Set("acme/store", fakegithub.Repo{})
	requireAfter("store", 2, "3 store")
	f.Delete("acme/store")
	requireAfter("store", 2)
}

func TestARenamedRepositoryIsReadUnderItsOldName(t *testing.T) {
	f := newFixture(t)
	f.open(1, 1)
	read := f.pullReader()
	id := must(read()).Open[0].RepoID
	f.Rename("acme/shop", "acme/store")
	require.Equal(t, id, must(read(1)).Open[0].RepoID)

	f.Set("acme/shop", fakegithub.Repo{Branches: map[string]fakegithub.Files{"main": {"a": "a"}}})
	f.open(2, 2)
	reused := must(read(2))
	require.Len(t, reused.Open, 1, "two repositories are never mixed")
	require.NotEqual(t, id, reused.Open[0].RepoID)
}

func TestAnyBranchNameIsReadAsItself(t *testing.T) {
	f := newFixture(t)
	c, key := f.client(), fact.Branches{Repo: shop}
	names := []string{"main#2", "100%", "a%2Fb", "feature/ü+x"}
	f.Edit("acme/shop", func(r *fakegithub.Repo) {
		for _, name := range names {
			r.Branches[name] = fakegithub.Files{"name": name}
		}
	})
	all := must(reading(c, nil).branches(t.Context(), key))
	require.Len(t, all, 1+len(names))
	previous := fact.BranchList{"main": all["main"], "deleted": "abc"}
	require.Equal(t, all, must(reading(c, previous, append(names, "deleted")...).branches(t.Context(), key)))
	require.Len(t, previous, 2, "a shared value is never changed")
}

func TestA404IsAbsenceOnlyWhileTheRepositoryReads(t *testing.T) {
	f := newFixture(t)
	c, head := f.client(), f.BranchHead("acme/shop", "main")
	path := func(path string) fact.Path { return fact.Path{Repo: shop, Commit: head, Path: path} }
	for name, want := range map[string]fact.Answer{"deploy": true, "deploy/a #1.yaml": true, "deploy#": false} {
		require.Equal(t, want, must(reading(c, nil).hasPath(t.Context(), path(name))), name)
	}
	_, err := reading(c, nil).hasPath(t.Context(), fact.Path{Repo: shop, Commit: fmt.Sprintf("%040d", 1), Path: "deploy"})
	require.ErrorContains(t, err, "No commit found")
	_, err = reading(c, nil).branches(t.Context(), fact.Branches{Repo: shop, Default: "master"})
	require.ErrorIs(t, err, source.ErrListOutdated)

	f.Fail(map[string]int{"/shop$": http.StatusBadGateway})
	_, err = reading(c, nil).hasPath(t.Context(), path("absent"))
	require.ErrorContains(t, err, "502")

	f.Fail(nil)
	f.Hide("acme/shop")
	_, err = reading(c, nil).hasPath(t.Context(), path("deploy"))
	require.ErrorIs(t, err, source.ErrListOutdated)
	for _, changed := range [][]string{nil, {"main"}} {
		_, err = reading(c, fact.BranchList{"main": head}, changed...).branches(t.Context(), fact.Branches{Repo: shop})
		require.ErrorIs(t, err, source.ErrListOutdated)
	}
}
