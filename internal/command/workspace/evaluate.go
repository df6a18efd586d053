package workspace

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/rs/zerolog"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/source/all"
	"github.com/deltaset/deltaset/internal/source/git"
	"github.com/deltaset/deltaset/internal/terminal"
	"github.com/deltaset/deltaset/worker"
)

// Evaluate fills in Results. moreRepos come after Repos. What a set's rows depend on and is not known here is
// in its summary: as an error after Compare, and otherwise as a warning.
func (w *Workspace) Evaluate(ctx context.Context, moreRepos ...string) (err error) {
	if err := w.inherit(); err != nil {
		return err
	}
	sources := all.Config{Inputs: w.Store, Transport: w.GitHub.Network, Resources: w.resources}
	if sources.Checkouts, err = checkoutsOf(slices.Concat(w.Repos, moreRepos)); err != nil {
		return err
	}
	if sources.Forges, err = w.forges(); err != nil {
		return err
	}
	const clearLine = "\r\x1b[K"
	stderr, config := w.ErrOrStderr(), worker.Config{Inputs: w.Store, Sources: all.Sources(sources), Render: w.Render}
	w.observed = &observations{lists: map[fact.Key]fact.Value{}, gitLabNames: map[fact.RepoID]string{}}
	for i, from := range config.Sources {
		config.Sources[i] = observedSource{from, w.observed}
		if w.WrapSource != nil {
			config.Sources[i] = w.WrapSource(config.Sources[i])
		}
	}
	w.forecasts = map[string][]plan.Outcome{}
	config.Log = zerolog.New(stderr).Level(zerolog.ErrorLevel) // for the stack of a panic
	var progress func(read, asked int)
	if terminal.Is(stderr) {
		progress = func(read, asked int) { fmt.Fprintf(stderr, clearLine+"reading: %d of %d so far", read, asked) }
	}
	w.Results, err = worker.Evaluate(ctx, config, w.Sets, progress)
	if progress != nil {
		fmt.Fprint(stderr, clearLine)
	}
	if err != nil {
		return err
	}
	w.noteCheckouts(sources.Checkouts)
	hasOneRepository := sync.OnceValue(func() bool { return sources.GitHub.TokenHasOneRepository(ctx) })
	forges := forgeClients{sources.Forges, hasOneRepository}
	for i := range w.Results {
		if err := w.recallCommits(ctx, config, &w.Results[i]); err != nil {
			return err
		}
		if err := w.noteGaps(ctx, forges, &w.Results[i]); err != nil {
			return err
		}
	}
	return nil
}

func (w *Workspace) forges() (all.Forges, error) {
	if w.Anonymous && w.GitHub.AppID != 0 {
		return all.Forges{}, errors.New("give --github-anonymous or --github-app-id, not both")
	}
	// The controller's credential serves only Argo CD's namespace. Which one that is, files leave to a guess.
	isSure := w.Cluster != nil
	w.GitHub.ReadsAnonymously = func(namespace string) bool {
		return w.Anonymous || isSure && namespace != w.Store.Namespace
	}
	w.GitHub.Personal = true
	return w.GitHub.Forges(w.Store, metrics.New(nil))
}

// checkoutsOf returns the folders by URL.
func checkoutsOf(repos []string) (map[string]string, error) {
	checkouts := map[string]string{}
	for _, repo := range repos {
		url, dir, _ := strings.Cut(repo, "=")
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("%q is not URL=DIR with a folder that exists", repo)
		}
		maps.DeleteFunc(checkouts, func(other, _ string) bool { return git.SameRepository(url, other) })
		checkouts[url] = dir
	}
	return checkouts, nil
}

func (w *Workspace) noteCheckouts(checkouts map[string]string) {
	wasRead := w.invocation().checkouts
	for url, dir := range checkouts {
		reads := func(result worker.Result) bool { return readsRepository(&result, url) }
		wasRead[checkout{url, dir}] = wasRead[checkout{url, dir}] || slices.ContainsFunc(w.Results, reads)
	}
}

func readsRepository(result *worker.Result, url string) bool {
	return slices.ContainsFunc(result.Read, func(key fact.Key) bool {
		read, isGit := key.(fact.Git)
		return isGit && git.SameRepository(url, read.URL)
	})
}

// readsCheckout reports whether a set reads a repository that may differ between the sides.
func (w *Workspace) readsCheckout(result *worker.Result) bool {
	return slices.ContainsFunc(slices.Concat(w.Repos, slices.Concat(w.invocation().sides...)), func(given string) bool {
		url, _, isCheckout := strings.Cut(given, "=")
		return isCheckout && readsRepository(result, url)
	})
}
