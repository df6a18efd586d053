package main

import (
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/require"
)

// argoFlags are the flags of Argo CD 3.5.1's ApplicationSet controller, each with a value and its variable, if it has one.
const argoFlags = `allowed-scm-providers https://a.example.com ALLOWED_SCM_PROVIDERS
applicationset-namespaces team-* NAMESPACES
argocd-repo-server argocd-repo-server:8081 REPO_SERVER
cache-sync-period 1h0m0s CACHE_SYNC_PERIOD
concurrent-application-updates 5 CONCURRENT_APPLICATION_UPDATES
concurrent-reconciliations 20 CONCURRENT_RECONCILIATIONS
debug true DEBUG
dry-run true DRY_RUN
enable-github-api-metrics true ENABLE_GITHUB_API_METRICS
enable-leader-election true ENABLE_LEADER_ELECTION
enable-new-git-file-globbing true ENABLE_NEW_GIT_FILE_GLOBBING
enable-policy-override false ENABLE_POLICY_OVERRIDE
enable-progressive-syncs true ENABLE_PROGRESSIVE_SYNCS
enable-scm-providers false ENABLE_SCM_PROVIDERS
logformat text LOGFORMAT
loglevel warn LOGLEVEL
max-resources-status-count 10 MAX_RESOURCES_STATUS_COUNT
policy create-only POLICY
preserved-annotations a,b GLOBAL_PRESERVED_ANNOTATIONS
preserved-labels a,b GLOBAL_PRESERVED_LABELS
repo-server-ca-cert-path ca.crt REPO_SERVER_CA_CERT_PATH
repo-server-client-cert-key-path tls.key REPO_SERVER_CLIENT_CERT_KEY_PATH
repo-server-client-cert-path tls.crt REPO_SERVER_CLIENT_CERT_PATH
repo-server-plaintext true REPO_SERVER_PLAINTEXT
repo-server-strict-tls true REPO_SERVER_STRICT_TLS
repo-server-timeout-seconds 90 REPO_SERVER_TIMEOUT_SECONDS
scm-no-proxy example.com SCM_NO_PROXY
scm-proxy-url http://proxy.example.com SCM_PROXY_URL
scm-root-ca-path ca.crt SCM_ROOT_CA_PATH
token-ref-strict-mode true TOKENREF_STRICT_MODE
webhook-parallelism-limit 9 WEBHOOK_PARALLELISM_LIMIT
metrics-addr :8080
metrics-applicationset-labels team
probe-addr :8081
webhook-addr :7001
kubeconfig config
context production
namespace argo
request-timeout 5s
server https://cluster.example.com`

const argoPrefix = "ARGOCD_APPLICATIONSET_CONTROLLER_"

func parseServe(t *testing.T, args ...string) (*serveOptions, *pflag.FlagSet) {
	o, flags := &serveOptions{}, pflag.NewFlagSet("serve", pflag.ContinueOnError)
	o.addFlags(flags)
	require.NoError(t, flags.Parse(args))
	require.NoError(t, readEnvironment(flags))
	return o, flags
}

func TestArgoFlagsAndVariables(t *testing.T) {
	for line := range strings.Lines(argoFlags) {
		words := strings.Fields(line)
		name, value := words[0], words[1]
		t.Run(name, func(t *testing.T) {
			holds := func(args ...string) {
				_, flags := parseServe(t, args...)
				require.Equal(t, value, strings.Trim(flags.Lookup(strings.Replace(name, "webhook-addr", "listen", 1)).Value.String(), "[]"))
			}
			holds("--" + name + "=" + value)
			if len(words) > 2 {
				t.Setenv(argoPrefix+words[2], value)
				holds()
			}
		})
	}
	_, flags := parseServe(t, "--repo-server-plaintext", "--debug", "--cache-sync-period=1h")
	require.Equal(t, "--repo-server-plaintext, --cache-sync-period", givenIdleFlags(flags))
}

func TestPolicyFromTheEnvironmentTurnsOverrideOff(t *testing.T) {
	check := func(policy string, override bool, args ...string) {
		t.Helper()
		o, _ := parseServe(t, args...)
		settings, err := o.policy()
		require.NoError(t, err)
		require.Equal(t, policy, settings.Policy)
		require.Equal(t, override, settings.PolicyOverride)
	}
	check("create-only", true, "--policy=create-only")
	t.Setenv(argoPrefix+"POLICY", "create-update")
	check("create-update", false)
	check("create-update", true, "--enable-policy-override")
	check("create-only", false, "--policy=create-only") // Argo CD works the default out before it reads its flags
	t.Setenv("DELTASET_POLICY", "create-delete")
	check("create-delete", false)
	t.Setenv(argoPrefix+"ENABLE_POLICY_OVERRIDE", "true")
	check("create-delete", true)
}

func TestUnsafeSettingsAreRefused(t *testing.T) {
	serve := []string{"serve", "--sets", file(t, plainSet), "--out", t.TempDir(), "--data-dir", t.TempDir(),
		"--listen=127.0.0.1:0", "--admin-listen=127.0.0.1:0", "--webhook-secret-file", file(t, "secret")}
	for flag, words := range map[string]string{
		"--policy=create-ony":                "create-ony",
		"--applicationset-namespaces=team-*": "--allowed-scm-providers",
		"--scm-root-ca-path=absent.pem":      "--scm-root-ca-path",
		"--loglevel=loud":                    "--loglevel",
		"--no-such-flag":                     "see deltaset serve --help",
	} {
		require.Contains(t, run(t, 2, append(serve, flag)...).stderr, words)
	}
	t.Setenv(argoPrefix+"DRY_RUN", "perhaps")
	require.Contains(t, run(t, 2, serve...).stderr, argoPrefix+"DRY_RUN")
}
