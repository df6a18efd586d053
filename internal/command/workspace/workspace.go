package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/command/diff"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/files"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/manifest"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source/all"
	"github.com/deltaset/deltaset/internal/source/git"
	"github.com/deltaset/deltaset/k8s"
	"github.com/deltaset/deltaset/render"
	"github.com/deltaset/deltaset/worker"
)

// evaluateOptions are the flags of the commands that evaluate sets once.
type evaluateOptions struct {
	kube   kubeOptions
	github githubOptions
	render render.Options
	repos  []string
}

func (o *evaluateOptions) addFlags(flags *pflag.FlagSet) {
	o.kube.addFlags(flags)
	o.kube.addNamespaceFlags(flags)
	o.github.addFlags(flags)
	addRenderFlags(flags, &o.render)
	flags.StringArrayVar(&o.repos, "repo", nil, "URL=DIR: read that repository, at any revision, from a local checkout as it is on disk")
}

// A workspace is the sets to evaluate, and what they refer to.
type workspace struct {
	store   *inputs.Store
	sets    []*argo.Set
	objects []manifest.Object
	// cluster is nil where everything comes from files.
	cluster   *k8s.Cluster
	resources worker.Resources
	places    map[placeName]diff.Place
}

// A placeName is a target and a namespace.
type placeName struct{ target, namespace string }

// live returns the Applications that a cluster holds, listing each place once.
func (w workspace) live(ctx context.Context, name placeName) (diff.Place, error) {
	if _, listed := w.places[name]; !listed {
		live, hub, err := w.cluster.LiveApplications(ctx, w.store, name.target, name.namespace)
		if err != nil {
			return diff.Place{}, err
		}
		w.places[name] = diff.Place{Target: name.target, Hub: hub, Live: live}
	}
	return w.places[name], nil
}

// open reads files over the cluster's objects, or alone unless live. With no files, the sets are the cluster's.
func (o *evaluateOptions) open(cmd *cobra.Command, paths []string, live bool) (w workspace, err error) {
	if w.objects, err = manifest.Load(paths, cmd.InOrStdin()); err != nil {
		return w, err
	}
	if live || len(paths) == 0 || o.kube.kubeconfig != "" || o.kube.overrides.CurrentContext != "" {
		err = o.loadCluster(cmd, &w)
	} else {
		w.store = inputs.NewStore(o.kube.namespaceOf(w.objects), true)
	}
	if err != nil {
		return w, err
	}
	in := &files.Inputs{Store: w.store}
	if w.resources == nil {
		w.resources = in
	}
	uids := map[string]types.UID{}
	for _, set := range w.store.Sets() {
		uids[set.Key()] = set.UID
	}
	if err := in.Replace(w.objects); err != nil {
		return w, err
	}
	for _, set := range w.store.Sets() {
		if len(paths) == 0 || slices.ContainsFunc(w.objects, func(object manifest.Object) bool { return isSet(object, set) }) {
			named := *set // a file stands for the live set of its name
			named.UID = cmp.Or(uids[set.Key()], set.UID)
			w.sets = append(w.sets, &named)
		}
	}
	return w, nil
}

func isSet(object manifest.Object, set *argo.Set) bool {
	return inputs.RefOf(object.Unstructured) == inputs.Ref{Kind: argo.KindSet, Namespace: set.Namespace, Name: set.Name}
}

// loadCluster also takes on the settings in argocd-cmd-params-cm, where flags do not say otherwise.
func (o *evaluateOptions) loadCluster(cmd *cobra.Command, w *workspace) (err error) {
	for also := []string{""}; !slices.Equal(also, o.kube.namespaces.Also); { // the settings may name more namespaces
		also = o.kube.namespaces.Also
		if w.cluster, err = o.kube.connect(zerolog.Nop()); err != nil {
			return err
		}
		w.store, w.resources, w.places = inputs.NewStore(o.kube.namespaces.Own, false), w.cluster, map[placeName]diff.Place{}
		if err := w.cluster.Load(cmd.Context(), w.store); err != nil {
			return err
		}
		if err := inherit(cmd.Flags(), func(flag *pflag.Flag) (source, value string) {
			key := annotation(flag, argoParameter)
			return key + " in argocd-cmd-params-cm", w.store.ConfigMap("argocd-cmd-params-cm").Value(key)
		}); err != nil {
			return err
		}
	}
	return nil
}

// evaluate reads each repository named by repos, given as URL=DIR, from that folder. Of two for one repository, the later wins.
func (o *evaluateOptions) evaluate(ctx context.Context, w workspace, repos []string, stderr io.Writer) ([]worker.Result, error) {
	config := worker.Config{Inputs: w.store, Transport: o.github.transport, Resources: w.resources, Checkouts: map[string]string{}, Render: o.render, Metrics: metrics.New(nil)}
	for _, repo := range repos {
		url, dir, _ := strings.Cut(repo, "=")
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("%q is not URL=DIR with a folder that exists", repo)
		}
		maps.DeleteFunc(config.Checkouts, func(other, _ string) bool { return git.SameRepository(url, other) })
		config.Checkouts[url] = dir
	}
	o.github.Personal = true
	pool, err := o.github.pool(w.store, config.Metrics)
	if err != nil {
		return nil, err
	}
	config.Sources = all.Sources(all.Config{Inputs: w.store, GitHub: pool, Transport: config.Transport, Resources: w.resources, Checkouts: config.Checkouts})
	const clearLine = "\r\x1b[K"
	var progress func(read, asked int)
	if isTerminal(stderr) {
		progress = func(read, asked int) { fmt.Fprintf(stderr, clearLine+"reading: %d of %d so far", read, asked) }
	}
	results, err := worker.Evaluate(ctx, config, w.sets, progress)
	if progress != nil {
		fmt.Fprint(stderr, clearLine)
	}
	for url, dir := range config.Checkouts {
		if err == nil && !readsRepository(results, url) { // a misspelt URL would otherwise look like "no difference"
			fmt.Fprintf(stderr, "warning: %s was not read, since no git generator names %s\n", dir, url)
		}
	}
	return results, err
}

func readsRepository(results []worker.Result, url string) bool {
	return slices.ContainsFunc(results, func(result worker.Result) bool {
		return slices.ContainsFunc(result.Read, func(key fact.Key) bool {
			read, isGit := key.(fact.Git)
			return isGit && git.SameRepository(url, read.URL)
		})
	})
}

var errNoSets = errors.New("found no ApplicationSet; name its file, a folder, or - for standard input")

// printProblems prints the sets' warnings and errors, and returns an error if there are any of those.
func (w workspace) printProblems(out io.Writer, results []worker.Result) error {
	failed := 0
	for _, result := range results {
		summary := result.Summary
		place := func(message string) string {
			i := slices.IndexFunc(w.objects, func(object manifest.Object) bool { return isSet(object, result.Set) })
			if field, _, _ := strings.Cut(message, ": "); i >= 0 {
				return fmt.Sprintf("%s:%d: %s", w.objects[i].File, w.objects[i].Line(field), result.Set.Name)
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
		return fmt.Errorf("%d of %d sets have errors, so the result is incomplete", failed, len(results))
	}
	return nil
}

func isTerminal(stream io.Writer) bool {
	file, isFile := stream.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}
