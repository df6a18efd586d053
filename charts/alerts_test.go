package charts

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/testing/kubetest"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

// series has samples a minute apart, in promtool's notation, by selector without "deltaset_" and the job.
type series map[string]string

// latencies has ten writes a minute, of which some take between 20.48 and 40.96 seconds, and some longer.
func latencies(middling, slow int) series {
	bucket := func(le string) string { return `event_to_write_seconds_bucket{le="` + le + `"}` }
	count := func(perMinute int) string { return fmt.Sprintf("0+%dx120", perMinute) }
	return series{bucket("20.48"): count(10 - middling - slow), bucket("40.96"): count(10 - slow), bucket("81.92"): count(10), bucket("+Inf"): count(10)}
}

var webSet = map[string]string{"namespace": "team", "name": "web"}

const ofWebSet = `{namespace="team",name="web"}`

// In each case the alert fires from a minute on and not two minutes earlier. The quiet ones are judged at 90 minutes.
var alertCases = map[string]struct {
	fires  series
	minute int
	labels map[string]string
	value  string
	quiet  []series
}{
	"DeltasetNoReceiver": {
		fires: series{`deliveries_total{outcome="stored"}`: "0 0 stale"}, minute: 7, labels: map[string]string{"job": "argocd/deltaset"},
		quiet: []series{{`deliveries_total{outcome="stored"}`: "0x120"}},
	},
	"DeltasetShardWithoutWorker": {
		fires: series{
			`leader{lease="deltaset-worker-0-of-2",pod="a"}`: "1x120", `leader{lease="deltaset-worker-0-of-2",pod="b"}`: "1x120",
			`leader{lease="deltaset-worker-1-of-2",pod="a"}`: "0x120", `leader{lease="deltaset-writer"}`: "1x120",
		}, minute: 5,
		quiet: []series{{
			`leader{lease="deltaset-worker-0-of-2",pod="a"}`: "1x120", `leader{lease="deltaset-worker-0-of-2",pod="b"}`: "0x120",
			`leader{lease="deltaset-worker-1-of-2",pod="b"}`: "1x120",
		}},
	},
	"DeltasetNoWriter": {
		fires: series{`leader{lease="deltaset-writer"}`: "0x120", `leader{lease="deltaset-worker-0-of-2"}`: "1x120"}, minute: 5,
		quiet: []series{{`leader{lease="deltaset-writer",pod="a"}`: "0x120", `leader{lease="deltaset-writer",pod="b"}`: "1x120"}},
	},
	"DeltasetDeliveriesNotStored": {
		fires: series{`deliveries_total{outcome="unavailable"}`: "0+1x120"}, minute: 11,
		quiet: []series{{`deliveries_total{outcome="busy"}`: "0x85 9x35", `deliveries_total{outcome="malformed"}`: "0+1x120"}},
	},
	"DeltasetSignaturesWrong": {
		fires: series{`deliveries_total{outcome="unauthorized"}`: "0+1x120", `deliveries_total{outcome="stored"}`: "7x120"}, minute: 21,
		quiet: []series{{`deliveries_total{outcome="unauthorized"}`: "0+1x120", `deliveries_total{outcome="stored"}`: "0+1x120"}},
	},
	"DeltasetQueueBehind": {
		fires: series{`queue_lag_events{shard="0"}`: "0x120", `queue_lag_events{shard="1"}`: "101x120"}, minute: 10, labels: map[string]string{"shard": "1"}, value: "101",
		quiet: []series{{`queue_lag_events{shard="0"}`: "100x120", `queue_lag_events{shard="1"}`: "100x120"}},
	},
	"DeltasetSlow": {
		fires: latencies(0, 1), minute: 16,
		// The second is how deletions look that have waited for --deletion-delay.
		quiet: []series{latencies(0, 0), latencies(10, 0)},
	},
	"DeltasetWritesFailing": {
		fires: series{`writes_total{target="east",outcome="failed"}`: "0+1x120"}, minute: 16, labels: map[string]string{"target": "east"},
		quiet: []series{{`writes_total{target="east",outcome="failed"}`: "0x81 3x39", `writes_total{target="east",outcome="updated"}`: "0+1x120"}},
	},
	"DeltasetTargetDown": {
		fires: series{`target_up{target="east"}`: "0x120", `target_up{target="west"}`: "1x120"}, minute: 10, labels: map[string]string{"target": "east"},
		quiet: []series{{`target_up{target="east"}`: "1x120"}},
	},
	"DeltasetDeletionsHeld": {
		fires: series{"held_deletions" + ofWebSet: "21x120"}, minute: 5, labels: webSet, value: "21",
		quiet: []series{{"held_deletions" + ofWebSet: "21x60 0x60"}},
	},
	"DeltasetSetPaused": {
		fires: series{"paused" + ofWebSet: "1x120"}, minute: 60, labels: webSet,
		quiet: []series{{"paused" + ofWebSet: "0x120"}},
	},
	"DeltasetRowsFrozen": {
		fires: series{"frozen_rows" + ofWebSet: "1x120"}, minute: 15, labels: webSet,
		quiet: []series{{"frozen_rows" + ofWebSet: "0x120"}},
	},
	"DeltasetRolloutStuck": {
		fires: series{"rollout_last_progress_timestamp_seconds" + ofWebSet: "0x120"}, minute: 66, labels: webSet,
		quiet: []series{{"rollout_last_progress_timestamp_seconds" + ofWebSet: "0x50 3000x70"}},
	},
	"DeltasetGitHubFailing": {
		fires: series{`github_requests_total{status="502"}`: "0+3x120", `github_requests_total{status="200"}`: "0+7x120"}, minute: 16,
		quiet: []series{
			{`github_requests_total{status="error"}`: "0+1x120", `github_requests_total{status="304"}`: "0+5x120", `github_requests_total{status="404"}`: "0+4x120"},
			{`github_requests_total{status="502"}`: "9x120"},
		},
	},
	"DeltasetForgeFailing": {
		fires:  series{`forge_requests_total{forge="gitea",status="401"}`: "0+1x120", `forge_requests_total{forge="gitlab",status="200"}`: "0+99x120"},
		minute: 16, labels: map[string]string{"forge": "gitea"},
		quiet: []series{{`forge_requests_total{forge="gitea",status="401"}`: "0+1x120", `forge_requests_total{forge="gitea",status="200"}`: "0+9x120"}},
	},
	"DeltasetGitHubQuotaLow": {
		fires:  series{`github_quota_remaining{credential="app",pod="a"}`: "249x120", `github_quota_remaining{credential="app",pod="b"}`: "4000x120"},
		minute: 10, labels: map[string]string{"credential": "app"}, value: "249",
		quiet: []series{
			{`github_quota_remaining{credential="app"}`: "370-1x120"},
			// One pod has not called since the quota was low.
			{`github_quota_remaining{credential="app",pod="a"}`: "9x120", `github_quota_remaining{credential="app",pod="b"}`: "9x20 5000-1x100"},
		},
	},
}

type alertRule struct {
	Alert               string
	Labels, Annotations map[string]string
}

// These are of promtool's test file.
type (
	ruleTest struct {
		Name     string        `json:"name"`
		Interval string        `json:"interval"`
		Series   []inputSeries `json:"input_series"`
		Checks   []alertCheck  `json:"alert_rule_test"`
	}
	inputSeries struct {
		Series string `json:"series"`
		Values string `json:"values"`
	}
	alertCheck struct {
		Alert  string        `json:"alertname"`
		At     string        `json:"eval_time"`
		Firing []firingAlert `json:"exp_alerts"`
	}
	firingAlert struct {
		Labels      map[string]string `json:"exp_labels"`
		Annotations map[string]string `json:"exp_annotations"`
	}
)

// beside adds the series of another installation, which must make no difference.
func (s series) beside(other series) (all []inputSeries) {
	for job, samples := range map[string]series{"argocd/deltaset": s, "other/deltaset": other} {
		for selector, values := range samples {
			all = append(all, inputSeries{"deltaset_" + strings.Replace(selector, "{", `{job="`+job+`",`, 1), values})
		}
	}
	return all
}

// firing fails if an annotation names a label that the alert lacks.
func (rule alertRule) firing(t *testing.T, labels map[string]string, value string) firingAlert {
	t.Helper()
	alert := firingAlert{maps.Clone(rule.Labels), map[string]string{}}
	maps.Copy(alert.Labels, labels)
	for name, text := range rule.Annotations {
		alert.Annotations[name] = regexp.MustCompile(`{{.*?}}`).ReplaceAllStringFunc(text, func(action string) string {
			filled := labels[strings.TrimPrefix(strings.Trim(action, "{ }"), "$labels.")]
			if action == "{{ $value }}" {
				filled = value
			}
			require.NotEmpty(t, filled, "%s of %s", action, rule.Alert)
			return filled
		})
	}
	return alert
}

func TestEachAlertFiresAndStaysQuiet(t *testing.T) {
	t.Parallel()
	rendered := render(t, apart, "metrics: {alerts: {enabled: true}}").byName()["PrometheusRule/deltaset"]
	rules := typed[struct {
		Spec struct{ Groups []struct{ Rules []alertRule } }
	}](t, rendered).Spec.Groups[0].Rules
	var names []string
	var tests []ruleTest
	for _, rule := range rules {
		names = append(names, rule.Alert)
		c := alertCases[rule.Alert]
		require.NotEmpty(t, c.quiet, "%s needs a case in alertCases", rule.Alert)
		tests = append(tests, ruleTest{rule.Alert + " fires", "1m", c.fires.beside(c.quiet[0]), []alertCheck{
			{rule.Alert, fmt.Sprint(c.minute-2, "m"), nil},
			{rule.Alert, fmt.Sprint(c.minute, "m"), []firingAlert{rule.firing(t, c.labels, c.value)}},
		}})
		for i, quiet := range c.quiet {
			tests = append(tests, ruleTest{fmt.Sprint(rule.Alert, " is quiet, case ", i), "1m", quiet.beside(c.fires), []alertCheck{{rule.Alert, "90m", nil}}})
		}
	}
	require.ElementsMatch(t, slices.Collect(maps.Keys(alertCases)), names)

	dir := t.TempDir()
	for name, content := range map[string]any{
		"rules.yaml": rendered.Object["spec"],
		"tests.yaml": map[string]any{"rule_files": []string{"rules.yaml"}, "tests": tests},
	} {
		text, err := yaml.Marshal(content)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), text, 0o600))
	}
	result := proctest.Command{Program: kubetest.Tool(t, "promtool"), Args: []string{"test", "rules", "tests.yaml"}, Dir: dir}.Run(t)
	require.Zero(t, result.Status, result.Stdout+result.Stderr)
}
