package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/worker"
)

// A gap is something that the controller knows, and the command does not. Its text names the cure.
type gap struct {
	text  string
	harms harm
}

// A harm is how much of the answer a gap may have made wrong.
type harm int

const (
	noneKnown harm = iota
	someRows
	anyRow
)

func gapf(harms harm, format string, args ...any) gap {
	return gap{fmt.Sprintf(format, args...), harms}
}

// refuses is the one place that says whether a gap is an error or a warning.
func (w *Workspace) refuses(g gap) bool { return g.harms != noneKnown && w.invocation().comparing }

// noteGaps puts a set's gaps into its summary. With one that is an error the set has unknown rows, and so no deletion.
func (w *Workspace) noteGaps(ctx context.Context, from forgeClients, result *worker.Result) error {
	gaps, err := w.credentialGaps(ctx, from, result)
	if err != nil {
		return err
	}
	gaps = slices.Concat(gaps, w.checkGaps(ctx, result), w.referenceGaps(ctx, result),
		w.clusterGaps(result.Set), w.namespaceGaps(result.Set))
	slices.SortFunc(gaps, func(a, b gap) int { return strings.Compare(a.text, b.text) })
	summary := &result.Summary
	for _, g := range slices.Compact(gaps) {
		message := "spec.generators: " + g.text
		if !w.refuses(g) {
			summary.Warnings = append(summary.Warnings, message)
			continue
		}
		summary.Problems = slices.Insert(summary.Problems, 0, desired.Problem{Reason: argo.GenerationError, Message: message})
		summary.Known, summary.Unknown, summary.ProblemCount = false, summary.Unknown+1, summary.ProblemCount+1
		if g.harms == anyRow {
			result.Records, summary.Count = nil, 0
		}
	}
	return nil
}

func usesClusters(generators []argo.Generator) bool {
	return slices.ContainsFunc(argo.AllGenerators(generators), func(g argo.Generator) bool {
		return g.Clusters != nil || g.Decision != nil
	})
}

func (w *Workspace) clusterGaps(set *argo.Set) (gaps []gap) {
	registry := w.Store.Registry()
	if w.Cluster != nil || !usesClusters(set.Spec.Generators) {
		return nil
	}
	if len(registry.Clusters) == 0 && !registry.AllClusters {
		return []gap{gapf(anyRow, "Argo CD's clusters are not among the files; run `deltaset clusters > clusters.yaml` "+
			"where you can reach it and name that file too, or give --kubeconfig")}
	}
	spec, _ := json.Marshal(set.Spec) // it was decoded from JSON
	for _, cluster := range registry.Clusters {
		for _, key := range cluster.Omitted {
			if mentions(string(spec), key) {
				gaps = append(gaps, gapf(anyRow, "the file of clusters leaves out %s, which the set uses; "+
					"move it there from omitted to the labels or annotations, with a value, or give --kubeconfig", key))
			}
		}
	}
	return gaps
}

// mentions reports whether a text has a key as a whole word.
func mentions(text, key string) bool {
	const part = `[^\w/-]`
	return regexp.MustCompile(part + regexp.QuoteMeta(key) + part).MatchString(text)
}

// referenceGaps finds what generators refer to and the files lack.
func (w *Workspace) referenceGaps(ctx context.Context, result *worker.Result) (gaps []gap) {
	if w.Cluster != nil {
		return nil
	}
	for _, key := range result.Read {
		var config string
		switch key := key.(type) {
		case fact.Plugin:
			config = key.ConfigMap
		case fact.Decisions:
			config, gaps = key.ConfigMap, append(gaps, w.undecided(ctx, key)...)
		}
		if config != "" && w.Store.ConfigMap(config) == nil {
			gaps = append(gaps, gapf(anyRow, "the ConfigMap %s is not among the files; add it, or give --kubeconfig", config))
		}
	}
	return gaps
}

// undecided finds the decision resources that are in the files as people write them, before a controller decides.
func (w *Workspace) undecided(ctx context.Context, key fact.Decisions) (gaps []gap) {
	// The read has reported any error of these.
	config := w.Store.ConfigMap(key.ConfigMap)
	version, _ := schema.ParseGroupVersion(config.Value("apiVersion"))
	resources, _ := w.resources.List(ctx, version.WithResource(config.Value("kind")))
	selector, err := labels.Parse(key.Selector)
	for _, resource := range resources {
		status, _ := resource.Object["status"].(map[string]any)
		isNamed := key.Name == "" || key.Name == resource.GetName()
		if err == nil && len(status) == 0 && isNamed && selector.Matches(labels.Set(resource.GetLabels())) {
			gaps = append(gaps, gapf(anyRow, "the %s %s has no status in the files, so its decisions are not known; "+
				"save it with `kubectl get -o yaml`, or give --kubeconfig", resource.GetKind(), resource.GetName()))
		}
	}
	return gaps
}

func (w *Workspace) namespaceGaps(set *argo.Set) []gap {
	namespaces := w.Kube.Namespaces
	served := namespaces.Only
	if len(served) == 0 {
		served = append([]string{namespaces.Own}, namespaces.Also...)
	}
	if w.Cluster == nil || argo.MatchesNamespace(served, set.Namespace) {
		return nil
	}
	return []gap{gapf(anyRow, "the namespace %s is not among those that are served, so its sets and Secrets were not "+
		"read; correct --namespace or, if the controller serves it, give --applicationset-namespaces", set.Namespace)}
}

// commandGaps returns the gaps that are no single set's.
func (w *Workspace) commandGaps() (gaps []gap) {
	for listing, err := range w.Store.Unreadable() {
		inNamespace := func(set *argo.Set) bool { return set.Namespace == listing.Namespace }
		harms := noneKnown // a set that needs a Secret which cannot be read fails by itself
		if listing.Kind == argo.KindSet && (w.allSets || slices.ContainsFunc(w.Sets, inNamespace)) {
			harms = someRows
		}
		gaps = append(gaps, gapf(harms, "the %ss of the namespace %s cannot be listed: %v; have that permitted, "+
			"or leave the namespace out with --only-namespaces", listing.Kind, listing.Namespace, err))
	}
	for _, settings := range only(w.Objects, isParameters) {
		if namespace := settings.GetNamespace(); namespace != w.Store.Namespace {
			gaps = append(gaps, gapf(someRows, "%s: %s is not used, since Argo CD's namespace is taken to be %s; "+
				"give --namespace %s", settings.File, inputs.ParametersMap, w.Store.Namespace, namespace))
		}
	}
	for given, wasRead := range w.invocation().checkouts {
		if !wasRead { // a misspelt URL would look like "no difference"
			gaps = append(gaps, gapf(someRows, "%s was not read, since no git generator names %s; "+
				"correct the URL, or leave it out", given.dir, fact.Git{URL: given.url}.PublicURL()))
		}
	}
	slices.SortFunc(gaps, func(a, b gap) int { return strings.Compare(a.text, b.text) })
	return gaps
}

// printCommandGaps returns an error if any of them is one.
func (w *Workspace) printCommandGaps() (err error) {
	for _, g := range w.commandGaps() {
		if w.refuses(g) {
			w.say("error: %s", g.text)
			err = errors.New("knowledge is missing, so the result is incomplete")
		} else {
			w.say("warning: %s", g.text)
		}
	}
	return err
}

// warnOfStaleClusters compares the known clusters among the files, which a connection overrules, with the cluster's.
func (w *Workspace) warnOfStaleClusters(live *inputs.KnownClusters) {
	known := w.Store.KnownClusters()
	if !reflect.DeepEqual(known.Clusters, live.Clusters) || known.LocalDisabled != live.LocalDisabled {
		w.say("warning: %s is out of date, and the cluster's own Secrets are used; write it again with `deltaset clusters`",
			only(w.Objects, isKnownClusters)[0].File)
	}
}
