package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
)

const (
	rollout     = "../../examples/rollout.yaml"
	progressive = "--enable-progressive-syncs"
)

func TestDiffShowsSteps(t *testing.T) {
	set := read(t, rollout)
	next := file(t, edited(t, set, "path: deploy", "path: next", "site: asia, stage: production", "site: asia, stage: prod"))
	result := run(t, 1, "diff", next, "--against", rollout, progressive)
	require.Contains(t, result.stdout, "! update argocd/shop-canary (set shop), step 2\n")
	require.Contains(t, result.stdout, "! update argocd/shop-asia (set shop), in no step: never synced\n")
	require.Contains(t, result.stderr, "no step fits shop-asia")
	require.NotContains(t, run(t, 1, "diff", next, "--against", rollout).stdout, "step")

	const asia = "      - {site: asia, stage: production}\n"
	allAtOnce := edited(t, set, "  name: shop\n", "  name: east\n", "type: RollingSync", "type: AllAtOnce",
		"      - {site: staging, stage: staging}\n      - {site: canary, stage: canary}\n", "", "      - {site: europe, stage: production}\n", "")
	moved := run(t, 1, "diff", file(t, edited(t, set, asia, "")+"---\n"+allAtOnce), "--against", rollout, progressive).stdout
	require.Contains(t, moved, "! move argocd/shop-asia (set east), from set shop\n-     spec.syncPolicy.automated.enabled: false\n")
	require.Contains(t, moved, "# argocd/shop-asia: Automated sync is turned on")
}

func TestValidateWarnsOfSteps(t *testing.T) {
	out := run(t, 0, "validate", file(t, edited(t, read(t, rollout), "operator: In, values: [canary]", "operator: in, values: [canary]", "50%", "'2'"))).stdout
	require.Regexp(t, `:24:.* warning: .*steps\[1\].matchExpressions\[0\].operator: "in" is unknown`, out)
	require.Regexp(t, `:26:.* warning: .*steps\[2\].maxUpdate: "2" counts as 1`, out)
	require.Contains(t, out, "no step fits shop-canary")
}

func TestExplainShowsTheStepAndWhatItWaitsFor(t *testing.T) {
	require.Contains(t, run(t, 0, "explain", "shop-canary", rollout, progressive).stdout, "rollout      step 2 of 3\n")

	kube := kubetest.Shared(t)
	namespace := kube.Namespace(t)
	kube.Apply(t, namespace, read(t, rollout))
	kube.Patch(t, namespace, argo.KindSet, "shop", `status:
  applicationStatus: [{application: shop-canary, status: Waiting, lastTransitionTime: "2026-06-15T12:00:00Z"}]
  conditions: [{type: RolloutProgressing, status: "True", message: "shop-staging: its sync failed"}]`, "status")
	require.Regexp(t, `step 2 of 3, Waiting since 2026-06-1. .*\n +shop-staging: its sync failed\n`,
		run(t, 0, "explain", "shop-canary", "--kubeconfig", kube.Kubeconfig, "--namespace", namespace, progressive).stdout)
}
