// Package workspace evaluates sets once, with no controller, for render, diff and explain.
package workspace

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/command"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/files"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/manifest"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/server/connect"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/source/all"
	"github.com/deltaset/deltaset/internal/source/git"
	"github.com/deltaset/deltaset/internal/terminal"
	"github.com/deltaset/deltaset/k8s"
	"github.com/deltaset/deltaset/render"
	"github.com/deltaset/deltaset/worker"
)

// Options are the flags of the commands that evaluate sets once.
type Options struct {
	command.Console
	Kube   connect.Kube
	GitHub connect.GitHub
	Render render.Options
	// Repos are URL=DIR: that repository is read from that folder. Of two for one repository, the later wins.
	Repos []string
	// Inherit is given a cluster's argocd-cmd-params-cm, from which it may change the options.
	Inherit func(parameters *inputs.Data) error
	// Settings, if set, is called after Inherit.
	Settings func() (plan.Settings, error)
}

// A Workspace is some sets, what they refer to, and what they give.
type Workspace struct {
	*Options
	Store   *inputs.Store
	Sets    []*argo.Set
	Objects []manifest.Object
	Results []worker.Result
	// Cluster is nil where everything comes from files.
	Cluster *k8s.Cluster
	// Live holds the places that have been listed.
	Live map[Place]plan.Applications
	// WrapSource, if set, stands between Evaluate and each source.
	WrapSource func(source.Source) source.Source

	settings  plan.Settings
	resources worker.Resources
	// forecasts are by namespace. unchanged has the sets that are as in the cluster.
	forecasts map[string][]plan.Outcome
	unchanged map[*argo.Set]bool
}

// Open reads files over the cluster's objects, or alone unless live. With no files, the sets are the cluster's.
func Open(ctx context.Context, o *Options, paths []string, live bool) (w *Workspace, err error) {
	w = &Workspace{Options: o, Live: map[Place]plan.Applications{}, unchanged: map[*argo.Set]bool{}}
	if w.Objects, err = manifest.Load(paths, o.InOrStdin()); err != nil {
		return nil, err
	}
	if live || len(paths) == 0 || o.Kube.Kubeconfig != "" || o.Kube.Overrides.CurrentContext != "" {
		err = w.loadCluster(ctx)
	} else {
		w.Store = inputs.NewStore(o.Kube.NamespaceOf(w.Objects), true)
	}
	if err == nil && o.Settings != nil {
		w.settings, err = o.Settings()
	}
	if err != nil {
		return nil, err
	}
	in := &files.Inputs{Store: w.Store}
	if w.resources == nil {
		w.resources = in
	}
	inCluster := map[string]*argo.Set{}
	for _, set := range w.Store.Sets() {
		inCluster[set.Key()] = set
	}
	if err := in.Replace(w.Objects); err != nil {
		return nil, err
	}
	for _, set := range w.Store.Sets() {
		if len(paths) == 0 || w.objectOf(set) != nil {
			named, live := *set, cmp.Or(inCluster[set.Key()], set) // a file stands for the live set of its name
			named.UID, named.Status = live.UID, live.Status
			w.Sets = append(w.Sets, &named)
			w.unchanged[&named] = inCluster[set.Key()] != nil && live.Revision == set.Revision && len(o.Repos) == 0
		}
	}
	return w, nil
}

// OpenWithSets is Open, for a command that has nothing to say without a set.
func OpenWithSets(ctx context.Context, o *Options, paths []string) (*Workspace, error) {
	w, err := Open(ctx, o, paths, false)
	if err == nil && len(w.Sets) == 0 {
		return nil, command.ErrNoSets
	}
	return w, err
}

func (w *Workspace) objectOf(set *argo.Set) *manifest.Object {
	for i, object := range w.Objects {
		if inputs.RefOf(object.Unstructured) == (inputs.Ref{Kind: argo.KindSet, Namespace: set.Namespace, Name: set.Name}) {
			return &w.Objects[i]
		}
	}
	return nil
}

func (w *Workspace) loadCluster(ctx context.Context) (err error) {
	for also := []string{""}; !slices.Equal(also, w.Kube.Namespaces.Also); { // the settings may name more namespaces
		also = w.Kube.Namespaces.Also
		if w.Cluster, err = w.Kube.Connect(zerolog.Nop()); err != nil {
			return err
		}
		w.Store, w.resources = inputs.NewStore(w.Kube.Namespaces.Own, false), w.Cluster
		if err := w.Cluster.Load(ctx, w.Store); err != nil {
			return err
		}
		if err := w.Inherit(w.Store.ConfigMap(inputs.ParametersMap)); err != nil {
			return err
		}
	}
	var warnings []string
	for listing, err := range w.Store.Unreadable() {
		warnings = append(warnings,
			fmt.Sprintf("warning: the %ss of the namespace %s are left out: %v\n", listing.Kind, listing.Namespace, err))
	}
	slices.Sort(warnings)
	fmt.Fprint(w.ErrOrStderr(), strings.Join(warnings, ""))
	return nil
}

// Evaluate fills in Results. moreRepos come after Repos.
func (w *Workspace) Evaluate(ctx context.Context, moreRepos ...string) (err error) {
	sources := all.Config{Inputs: w.Store, Transport: w.GitHub.Network, Resources: w.resources}
	sources.Checkouts = map[string]string{}
	for _, repo := range slices.Concat(w.Repos, moreRepos) {
		url, dir, _ := strings.Cut(repo, "=")
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return fmt.Errorf("%q is not URL=DIR with a folder that exists", repo)
		}
		maps.DeleteFunc(sources.Checkouts, func(other, _ string) bool { return git.SameRepository(url, other) })
		sources.Checkouts[url] = dir
	}
	w.GitHub.Personal = true
	if sources.GitHub, err = w.GitHub.Pool(w.Store, metrics.New(nil)); err != nil {
		return err
	}
	const clearLine = "\r\x1b[K"
	stderr, config := w.ErrOrStderr(), worker.Config{Inputs: w.Store, Sources: all.Sources(sources), Render: w.Render}
	for i, from := range config.Sources {
		if w.WrapSource != nil {
			config.Sources[i] = w.WrapSource(from)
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
	for url, dir := range sources.Checkouts {
		if err == nil && !w.readsRepository(url) { // a misspelt URL would otherwise look like "no difference"
			fmt.Fprintf(stderr, "warning: %s was not read, since no git generator names %s\n", dir, url)
		}
	}
	return err
}

func (w *Workspace) readsRepository(url string) bool {
	return slices.ContainsFunc(w.Results, func(result worker.Result) bool {
		return slices.ContainsFunc(result.Read, func(key fact.Key) bool {
			read, isGit := key.(fact.Git)
			return isGit && git.SameRepository(url, read.URL)
		})
	})
}

// PrintProblems prints the sets' warnings and errors, and returns an error if there are any of those.
func (w *Workspace) PrintProblems() error {
	out, failed := w.ErrOrStderr(), 0
	for _, result := range w.Results {
		summary := result.Summary
		place := func(message string) string {
			field, _, _ := strings.Cut(message, ": ")
			if object := w.objectOf(result.Set); object != nil {
				return fmt.Sprintf("%s:%d: %s", object.File, object.Line(field), result.Set.Name)
			}
			return result.Set.Key()
		}
		for _, warning := range summary.Warnings {
			fmt.Fprintf(out, "%s: warning: %s\n", place(warning), warning)
		}
		for _, problem := range summary.Problems {
			fmt.Fprintf(out, "%s: error: %s\n", place(problem.Message), problem.Message)
		}
		if more := summary.ProblemCount - len(summary.Problems); more > 0 {
			fmt.Fprintf(out, "%s: and %d more errors\n", place(""), more)
		}
		failed += min(summary.ProblemCount, 1)
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d sets have errors, so the result is incomplete", failed, len(w.Results))
	}
	return nil
}
