// Package workspace evaluates sets once, with no controller, for render, diff and explain.
package workspace

import (
	"cmp"
	"context"
	"slices"

	"github.com/rs/zerolog"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/command"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/files"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/manifest"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/server/connect"
	"github.com/deltaset/deltaset/internal/source"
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
	// Anonymous says that the controller has no credential of its own for GitHub.
	Anonymous bool
	// Inherit, if set, makes the options those of an argocd-cmd-params-cm, or of none, in place of the one before.
	Inherit func(parameters *inputs.Data) error
	// Settings, if set, is called after Inherit.
	Settings func() (plan.Settings, error)

	shared *invocation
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
	// Live holds what stands for the Applications of the cluster where there is none.
	Live map[Place]plan.Applications
	// WrapSource, if set, stands between Evaluate and each source.
	WrapSource func(source.Source) source.Source
	// Stored, if set, returns the records that the controller has stored for a set.
	Stored func(context.Context, *argo.Set) ([]desired.Record, error)

	// allSets says that Sets is meant to be every set of the cluster. inCluster has those, by key.
	allSets   bool
	inCluster map[string]*argo.Set
	// observed belongs to the last Evaluate.
	observed *observations

	settings  plan.Settings
	resources worker.Resources
	// forecasts are by namespace.
	forecasts map[string][]plan.Outcome
}

// Open reads files over the cluster's objects, or alone unless live. With no files, the sets are the cluster's.
func Open(ctx context.Context, o *Options, paths []string, live bool) (w *Workspace, err error) {
	w = &Workspace{Options: o, Live: map[Place]plan.Applications{}}
	if w.Objects, err = o.load(paths); err != nil {
		return nil, err
	}
	w.allSets, w.inCluster = len(paths) == 0, map[string]*argo.Set{}
	if live || w.allSets || o.connects() {
		err = w.loadCluster(ctx)
	} else {
		w.borrow()
		w.Store = inputs.NewStore(o.Kube.NamespaceOf(w.Objects), true)
	}
	if err != nil {
		return nil, err
	}
	in := &files.Inputs{Store: w.Store}
	if w.resources == nil {
		w.resources = in
	}
	for _, set := range w.Store.Sets() {
		w.inCluster[set.Key()] = set
	}
	var liveClusters *inputs.KnownClusters
	if w.Cluster != nil && slices.ContainsFunc(w.Objects, isKnownClusters) {
		liveClusters = w.Store.ExportClusters()
	}
	if err := in.Replace(w.Objects); err != nil {
		return nil, err
	}
	if err = w.inherit(); err == nil && o.Settings != nil {
		w.settings, err = o.Settings()
	}
	if err != nil {
		return nil, err
	}
	if liveClusters != nil {
		w.warnOfStaleClusters(liveClusters)
	}
	w.warnOfHiddenRemovals()
	for _, set := range w.Store.Sets() {
		if w.allSets || w.objectOf(set) != nil {
			named, live := *set, cmp.Or(w.inCluster[set.Key()], set) // a file stands for the live set of its name
			named.UID, named.Status = live.UID, live.Status
			w.Sets = append(w.Sets, &named)
		}
	}
	return w, nil
}

// connects reports whether a flag names a cluster, or one side of the comparison is the cluster's sets.
func (o *Options) connects() bool {
	sides := o.invocation().sides
	return o.Kube.Kubeconfig != "" || o.Kube.Overrides.CurrentContext != "" || len(sides) > 0 && len(sides[0]) == 0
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
		settings := &files.Inputs{Store: w.Store} // those among the files stand for the cluster's
		if err := settings.Replace(only(w.Objects, isParameters)); err != nil {
			return err
		}
		if err := w.inherit(); err != nil {
			return err
		}
	}
	return nil
}

// inherit puts this Workspace's settings into the options, which it may share with another.
func (w *Workspace) inherit() error {
	if w.Inherit == nil {
		return nil
	}
	return w.Inherit(w.Store.ConfigMap(inputs.ParametersMap))
}

// InCluster returns the cluster's set of the same name, or nil.
func (w *Workspace) InCluster(set *argo.Set) *argo.Set { return w.inCluster[set.Key()] }
