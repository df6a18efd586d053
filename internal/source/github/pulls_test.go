package github

import (
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/source/forge"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
)

func (f *fixture) open(from, to int) {
	f.Edit("acme/shop", func(r *fakegithub.Repo) {
		for number := from; number <= to; number++ {
			r.Pulls[number] = fakegithub.Pull{}
		}
	})
}

func (f *fixture) closePull(number int) {
	f.Edit("acme/shop", func(r *fakegithub.Repo) { delete(r.Pulls, number) })
}

// pullReader reads acme/shop's pull requests as a worker does, with what it read before.
func (f *fixture) pullReader() func(changed ...int) (fact.PullList, error) {
	c := f.client()
	memory, previous := forge.NewRead(c), fact.PullList{}
	return func(changed ...int) (fact.PullList, error) {
		f.ResetRequests()
		var numbers []string
		for _, number := range changed {
			numbers = append(numbers, strconv.Itoa(number))
		}
		pulls, err := remembering(c, memory, previous, numbers...).pulls(f.t.Context(), fact.Pulls{Repo: shop})
		if err == nil {
			previous = pulls
		}
		return pulls, err
	}
}

// must is for a read whose failure would end the test anyway.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAPullRequestClosingDuringTheWalkHidesNoOther(t *testing.T) {
	f := newFixture(t)
	f.open(1, pageSize+5)
	var once sync.Once
	f.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Query().Get("page") == "2" {
			once.Do(func() { f.closePull(1) })
		}
		return false
	})
	pulls := must(f.pullReader()())
	require.Len(t, pulls.Open, pageSize+4)
	require.Equal(t, 2, pulls.Open[0].Number)
}

func TestAListThatNeverSettlesOrLacksAPageIsAnError(t *testing.T) {
	f := newFixture(t)
	f.open(1, pageSize+20)
	var closed atomic.Int32
	for want, atPageTwo := range map[string]func(http.ResponseWriter) bool{
		"kept changing": func(http.ResponseWriter) bool { f.closePull(int(closed.Add(1))); return false },
		"502":           func(w http.ResponseWriter) bool { w.WriteHeader(http.StatusBadGateway); return true },
	} {
		f.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			return r.URL.Query().Get("page") == "2" && atPageTwo(w)
		})
		_, err := f.pullReader()()
		require.ErrorContains(t, err, want)
	}
}

func TestAnUnchangedListIsFreeAndAPageAfterAFullOneIsFound(t *testing.T) {
	f := newFixture(t)
	f.open(1, pageSize)
	read := f.pullReader()
	first := must(read())
	require.Same(t, first.Open[0], must(read()).Open[0])
	require.Equal(t, fakegithub.Counts{NotModified: 2}, f.Counts())
	f.open(pageSize+1, pageSize+1)
	require.Len(t, must(read()).Open, pageSize+1)
}

func TestAnEventReadsOnlyItsPullRequest(t *testing.T) {
	f := newFixture(t)
	f.open(1, 2)
	read := f.pullReader()
	before := must(read())
	f.Edit("acme/shop", func(r *fakegithub.Repo) {
		delete(r.Pulls, 1)
		r.Pulls[3] = fakegithub.Pull{Title: "Fix", Branch: "fix", Author: "ann", Labels: []string{"preview"}, Draft: true, Fork: true}
	})
	after := must(read(1, 3))
	require.Equal(t, fakegithub.Counts{Billed: 2}, f.Counts())
	require.Len(t, after.Open, 2)
	require.Same(t, before.Open[1], after.Open[0])
	require.Equal(t, 1, before.Open[0].Number, "a shared value is never changed")
	added := after.Open[1]
	require.Equal(t, &fact.Pull{
		RepoID: fact.NumberedRepo(f.ID("acme/shop")), Number: 3, Title: "Fix", Author: "ann", Branch: "fix", Base: "main", Head: f.Head("acme/shop", 3),
		Labels: []string{"preview"}, Draft: true, Fork: true, URL: added.URL, HeadRepository: added.HeadRepository, Updated: added.Updated,
	}, added)

	require.Equal(t, after, must(read(1, 3)))
	require.Equal(t, fakegithub.Counts{NotModified: 2}, f.Counts())
	require.Equal(t, after, must(read()))
}

func TestA404ClosesNoPullRequest(t *testing.T) {
	f := newFixture(t)
	f.open(1, 1)
	read := f.pullReader()
	before := must(read())
	f.Fail(map[string]int{"/pulls/1$": http.StatusNotFound})
	require.Equal(t, before, must(read(1)))
	f.Fail(map[string]int{"/pulls": http.StatusNotFound})
	_, err := read(1)
	require.ErrorContains(t, err, "not its pull requests")
	f.Hide("acme/shop")
	require.Equal(t, fact.PullList{Missing: true}, must(read(1)))
}

func TestAnOddAnswerIsNoEmptyList(t *testing.T) {
	f := newFixture(t)
	c := f.client()
	for _, body := range []string{"", "null", "{}", "[", "[null]", "[{}]", "<html>"} {
		for _, status := range []int{http.StatusOK, http.StatusAccepted, http.StatusNoContent, http.StatusNotModified} {
			f.answerWith(status, body)
			_, err := f.pullReader()(1)
			require.Error(t, err, "pull requests: %d %s", status, body)
			require.Error(t, f.read(c, source.Live), "repositories: %d %s", status, body)
			_, err = reading(c, nil).branches(t.Context(), fact.Branches{Repo: shop})
			require.Error(t, err, "branches: %d %s", status, body)
		}
	}
}

func TestAPullRequestsFilesIncludeFormerNames(t *testing.T) {
	f := newFixture(t)
	c := f.client()
	f.Edit("acme/shop", func(r *fakegithub.Repo) {
		r.Pulls[1] = fakegithub.Pull{Files: fakegithub.Files{"b.yaml": "a"}, Renamed: map[string]string{"b.yaml": "deploy/a #1.yaml"}}
	})
	require.Equal(t, fact.FileList{Paths: []string{"b.yaml", "deploy/a #1.yaml"}}, must(c.PullFiles(t.Context(), forge.NewRead(c), fact.PullFiles{Repo: shop, Number: 1})))
}

func TestACheckIsARunOrAStatus(t *testing.T) {
	f := newFixture(t)
	c, head := f.client(), f.BranchHead("acme/shop", "main")
	f.SetCheck("acme/shop", head, "build & test", "success")
	f.SetCheck("acme/shop", head, "running", "")
	f.SetStatus("acme/shop", head, "ci/image", "success")
	f.SetStatus("acme/shop", head, "ci/lint", "failure")
	for name, want := range map[string]bool{"build & test": true, "running": false, "ci/image": true, "ci/lint": false, "absent": false} {
		require.Equal(t, fact.CheckResult{Passed: want, Failed: name == "ci/lint"}, must(c.Check(t.Context(), forge.NewRead(c), fact.Check{Repo: shop, Commit: head, Name: name})), name)
	}
}
