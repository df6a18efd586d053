package worker

import (
	"bytes"
	"iter"
	"maps"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/require"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/testing/cases"
)

func TestGivesWhatArgoCDGave(t *testing.T) {
	t.Parallel()
	for _, c := range cases.All() {
		t.Run(c.Name, func(t *testing.T) {
			g := &golden{harness: newHarness(t), set: refOf(c.Set).Name, apps: map[string][]byte{}}
			g.parseFlags(c.Flags)
			g.config.Render.GitInterval = checks // a check would hide an event that was missed
			player, err := cases.Play(g.github, c)
			require.NoError(t, err)
			g.create(append(c.Objects, c.Set))
			g.start()
			g.compare(c.Want[0], "the start")
			for i, step := range c.Steps {
				if step.Fail != nil {
					g.github.Fail(step.Fail)
				}
				g.changeCluster(step)
				deliveries, err := player.Step(step)
				require.NoError(t, err)
				g.deliver(deliveries)
				g.pass(retries)
				if bytes.Contains(encode(t, c.Set), []byte("https://gitlab.com/")) {
					g.pass(g.config.Render.GitInterval) // that host sends no webhooks
				}
				g.compare(c.Want[i+1], step.About)
			}
		})
	}
}

// golden is a harness with Applications in memory, which it writes as the plan says.
type golden struct {
	*harness
	set      string
	settings plan.Settings
	apps     map[string][]byte
}

func (g *golden) parseFlags(args []string) {
	g.settings = plan.Settings{BrakeCount: 20, BrakePercent: 50}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.StringVar(&g.settings.Policy, "policy", "", "")
	flags.BoolVar(&g.settings.PolicyOverride, "enable-policy-override", true, "")
	flags.StringSliceVar(&g.settings.PreservedAnnotations, "preserved-annotations", nil, "")
	flags.StringSliceVar(&g.settings.PreservedLabels, "preserved-labels", nil, "")
	flags.BoolVar(&g.config.Render.NewGlobbing, "enable-new-git-file-globbing", false, "")
	flags.StringSliceVar(&g.options.AllowedProviders, "allowed-scm-providers", nil, "")
	flags.BoolVar(&g.options.StrictTokenRefs, "token-ref-strict-mode", false, "")
	providers := flags.Bool("enable-scm-providers", true, "")
	require.NoError(g, flags.Parse(args))
	g.options.ProvidersDisabled = !*providers
}

func (g *golden) create(objects []map[string]any) {
	for _, object := range objects {
		if ref := refOf(object); ref.Kind == argo.KindApplication {
			g.apps[ref.Name] = merged(g, g.apps[ref.Name], encode(g, object))
		} else {
			g.applyObjects(object)
		}
	}
}

func (g *golden) changeCluster(step cases.Step) {
	g.create(step.Apply)
	for _, object := range step.Delete {
		if ref := refOf(object); ref.Kind == argo.KindApplication {
			delete(g.apps, ref.Name)
		} else {
			g.delete(ref)
		}
	}
	for name, patch := range step.PatchApplications {
		g.apps[name] = merged(g, g.apps[name], patch)
	}
	if step.Set != nil {
		g.apply(string(merged(g, step.Set, encode(g, map[string]any{"kind": argo.KindSet, "metadata": map[string]any{"name": g.set}}))))
	}
	g.rest()
}

func (g *golden) live(name string) *plan.Live {
	if g.apps[name] == nil {
		return nil
	}
	live := decode[*plan.Live](g, g.apps[name])
	live.UID = types.UID(name)
	return live
}

// alone is the namespace of a set that has no neighbours, and no Application with workloads.
type alone struct{ plan.Namespace }

func (alone) Members() iter.Seq[plan.Member] { return slices.Values([]plan.Member{}) }
func (alone) Recorders(string) []plan.Member { return nil }

// write carries out the stored records, and reports whether the set would show an error.
func (g *golden) write(set *argo.Set) (failed bool) {
	ledger := plan.NewLedger()
	for _, u := range g.stored() {
		if u.Set == set.Name && u.Record != nil {
			ledger.PutRecord(u.Record, u.Sequence, u.Stored)
		} else if u.Set == set.Name {
			ledger.PutSummary(*u.Summary, u.Sequence, u.Stored)
		}
	}
	rules := plan.NewRules(set, g.settings)
	for key, entry := range ledger.Entries {
		if entry.State != desired.Apply || !ledger.Current(rules.Set) {
			continue
		}
		change, err := rules.Plan(entry.Record, plan.Seen{Live: g.live(key.Name)}, g.clock.Now())
		written := change.Patch
		if change.Create != nil {
			written = encode(g, change.Create)
		}
		if err != nil || change.None() {
			failed = failed || err != nil
			continue
		}
		// The API server would refuse an invalid label.
		if app := merged(g, g.apps[key.Name], written); len(metavalidation.ValidateLabels(decode[plan.Live](g, app).Labels, nil)) > 0 {
			failed = true
		} else {
			g.apps[key.Name] = app
		}
	}
	var owned []plan.Owned
	for name := range g.apps {
		if live := g.live(name); plan.Ownership("").Owns(rules.Set, live) {
			owned = append(owned, plan.Owned{Key: desired.Key{Name: name}, Live: live, WritesPending: failed})
		}
	}
	member := plan.Member{Rules: rules, Ledger: ledger}
	if member.CanSweep() {
		member.Sweep(alone{}, owned, time.Now())
	}
	for _, app := range owned {
		if !ledger.Wants(app.Key) && member.Decide(alone{}, app).Deletes() {
			delete(g.apps, app.Name)
		}
	}
	for _, problem := range ledger.Summary.Problems {
		g.Log(problem.Message)
	}
	return failed || ledger.Summary.ProblemCount > 0
}

func (g *golden) compare(want cases.Result, step string) {
	before := maps.Clone(g.apps)
	for _, other := range g.config.Inputs.Sets() {
		if other.Name != g.set {
			g.write(other)
		}
	}
	require.Equal(g, want.ErrorReason != "", g.write(g.config.Inputs.Set(cases.Namespace, g.set)), "an error at %q; Argo CD said: %s", step, want.ErrorMessage)
	if want.ErrorReason == argo.GenerationError || want.ErrorReason == argo.RenderError {
		// Argo CD stopped here, while deltaset may go on with the healthy rows.
		require.Subset(g, slices.Collect(maps.Keys(g.apps)), slices.Collect(maps.Keys(before)), step)
		return
	}
	got := map[string]any{}
	for name, document := range g.apps {
		app := decode[map[string]any](g, document)
		metadata := app["metadata"].(map[string]any)
		maps.DeleteFunc(metadata, func(key string, value any) bool {
			return !slices.Contains([]string{"labels", "annotations", "finalizers", "ownerReferences"}, key) || reflect.ValueOf(value).Len() == 0
		})
		owners, _ := metadata["ownerReferences"].([]any)
		for _, owner := range owners {
			delete(owner.(map[string]any), "uid")
		}
		got[name] = map[string]any{"metadata": metadata, "spec": app["spec"]}
	}
	require.JSONEq(g, string(encode(g, want.Applications)), string(encode(g, got)), step)
}
