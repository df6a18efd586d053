package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/render"
)

// asInArgo ties a flag to its variable and its key in Argo CD, given without their common prefixes.
func asInArgo(flags *pflag.FlagSet, name, variable, parameter string) {
	annotate(flags.Lookup(name), argoVariable, "ARGOCD_APPLICATIONSET_CONTROLLER_"+variable)
	if parameter != "" {
		annotate(flags.Lookup(name), argoParameter, "applicationsetcontroller."+parameter)
	}
}

// addRenderFlags adds the flags that decide which rows a set has.
func addRenderFlags(flags *pflag.FlagSet, o *render.Options) {
	flags.BoolVar(&o.NewGlobbing, "enable-new-git-file-globbing", false,
		"Match the files of git generators by globs in which * stops at a slash")
	flags.BoolVar(&o.ProgressiveSyncs, "enable-progressive-syncs", false,
		"Sync the sets with the strategy RollingSync step by step. Without it the strategy is ignored, as in Argo CD")
	flags.DurationVar(&o.GitInterval, "requeue-after", 3*time.Minute,
		"How often git and decision generators look again, unless they set requeueAfterSeconds")
	flags.IntVar(&o.MaxRows, "max-rows", render.DefaultMaxRows,
		"Refuse a set whose generators hold more rows than this together")
	addGitSwitches(flags, o)
	asInArgo(flags, "enable-new-git-file-globbing", "ENABLE_NEW_GIT_FILE_GLOBBING", "enable.new.git.file.globbing")
	asInArgo(flags, "enable-progressive-syncs", "ENABLE_PROGRESSIVE_SYNCS", "enable.progressive.syncs")
	asInArgo(flags, "requeue-after", "REQUEUE_AFTER", "requeue.after")
}

func addArgoTokenFlag(flags *pflag.FlagSet, o *render.Options) {
	flags.BoolVar(&o.ArgoHasToken, "argocd-has-token", false,
		"With --portable: Argo CD's controller has a GITHUB_TOKEN for the generators that name no credentials, or needs none")
}

// addPolicyFlags adds the flags that decide what is written. What it returns checks them, once they have their values.
func addPolicyFlags(flags *pflag.FlagSet) func() (plan.Settings, error) {
	var o plan.Settings
	flags.StringVar(&o.Policy, "policy", "",
		"What may be done to Applications: sync (the default), create-only, create-update or create-delete")
	flags.BoolVar(&o.PolicyOverride, "enable-policy-override", true,
		"Let a set's applicationsSync win over --policy. "+
			"As in Argo CD, a policy from the environment turns the default to false")
	flags.StringSliceVar(&o.PreservedAnnotations, "preserved-annotations", nil,
		"Annotations that keep their live values in every Application")
	flags.StringSliceVar(&o.PreservedLabels, "preserved-labels", nil,
		"Labels that keep their live values in every Application")
	flags.IntVar(&o.BrakeCount, "brake-count", 20,
		"Hold a set's deletions once more than this many fall within ten minutes, and --brake-percent is passed too")
	flags.IntVar(&o.BrakePercent, "brake-percent", 50, "The share of a set that deletions must also pass to be held")
	flags.DurationVar(&o.DeletionDelay, "deletion-delay", 30*time.Second,
		"How long an Application outlives its row, for another set to take it. A closed pull request's goes at once")
	asInArgo(flags, "policy", "POLICY", "policy")
	asInArgo(flags, "enable-policy-override", "ENABLE_POLICY_OVERRIDE", "enable.policy.override")
	asInArgo(flags, "preserved-annotations", "GLOBAL_PRESERVED_ANNOTATIONS", "global.preserved.annotations")
	asInArgo(flags, "preserved-labels", "GLOBAL_PRESERVED_LABELS", "global.preserved.labels")
	return func() (plan.Settings, error) { return checkPolicy(flags, o) }
}

func checkPolicy(flags *pflag.FlagSet, o plan.Settings) (plan.Settings, error) {
	if !slices.Contains([]string{"", "sync", "create-only", "create-update", "create-delete"}, o.Policy) {
		return o, fmt.Errorf("--policy %q is unknown; use sync, create-only, create-update or create-delete", o.Policy)
	}
	if o.BrakeCount < 0 || o.BrakePercent < 0 || o.BrakePercent > 100 {
		return o, errors.New("--brake-count must be 0 or more, and --brake-percent from 0 to 100")
	}
	if o.DeletionDelay < 0 {
		return o, errors.New("--deletion-delay must be 0s or more")
	}
	if annotation(flags.Lookup("policy"), inherited) != "" && !flags.Changed("enable-policy-override") {
		o.PolicyOverride = false
	}
	return o, nil
}

// idleFlags are those of Argo CD's controller that have nothing to act on here, with their variables.
var idleFlags = []struct {
	name, variable string
	isSwitch       bool
}{
	{"argocd-repo-server", "REPO_SERVER", false},
	{"repo-server-plaintext", "REPO_SERVER_PLAINTEXT", true},
	{"repo-server-strict-tls", "REPO_SERVER_STRICT_TLS", true},
	{"repo-server-timeout-seconds", "REPO_SERVER_TIMEOUT_SECONDS", false},
	{"repo-server-ca-cert-path", "REPO_SERVER_CA_CERT_PATH", false},
	{"repo-server-client-cert-path", "REPO_SERVER_CLIENT_CERT_PATH", false},
	{"repo-server-client-cert-key-path", "REPO_SERVER_CLIENT_CERT_KEY_PATH", false},
	{"concurrent-reconciliations", "CONCURRENT_RECONCILIATIONS", false},
	{"webhook-parallelism-limit", "WEBHOOK_PARALLELISM_LIMIT", false},
	{"cache-sync-period", "CACHE_SYNC_PERIOD", false},
	{"enable-github-api-metrics", "ENABLE_GITHUB_API_METRICS", true},
}

func addIdleFlags(flags *pflag.FlagSet) {
	for _, idle := range idleFlags {
		if idle.isSwitch {
			flags.Bool(idle.name, false, "Accepted for Argo CD's sake; has no effect")
		} else {
			flags.String(idle.name, "", "Accepted for Argo CD's sake; has no effect")
		}
		asInArgo(flags, idle.name, idle.variable, "")
		flags.Lookup(idle.name).Hidden = true
	}
}

func givenIdleFlags(flags *pflag.FlagSet) string {
	var given []string
	for _, idle := range idleFlags {
		if flags.Changed(idle.name) {
			given = append(given, "--"+idle.name)
		}
	}
	return strings.Join(given, ", ")
}
