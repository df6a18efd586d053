// Package metrics defines the Prometheus series. Their names and labels are a promise to users, and no label
// takes a value that grows with pull requests, repositories or Applications.
package metrics

import (
	"regexp"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// Metrics holds the series of all stages.
type Metrics struct {
	Deliveries   *prometheus.CounterVec
	Redeliveries prometheus.Counter
	Forwards     *prometheus.CounterVec

	QueueLag       *prometheus.GaugeVec
	RowsRendered   prometheus.Counter
	FilesParsed    prometheus.Counter
	Reconcile      *prometheus.HistogramVec
	GitHubRequests *prometheus.CounterVec
	GitHubQuota    *prometheus.GaugeVec
	// These have a series for each credential and resource.
	RateLimit, RateLimitRemaining *prometheus.GaugeVec
	RateLimitSpent                *prometheus.CounterVec
	// These are of the forges other than GitHub.
	ForgeRequests *prometheus.CounterVec
	ForgeQuota    *prometheus.GaugeVec
	Spending      *Spending

	EventToWrite prometheus.Histogram
	Writes       *prometheus.CounterVec
	TargetUp     *prometheus.GaugeVec
	Leader       *prometheus.GaugeVec

	// These have a series for each set.
	Held, Frozen, Differences *prometheus.GaugeVec
	SetInfo, SetOwned         *prometheus.GaugeVec
	Paused, NeedsPerson       *prometheus.GaugeVec
	SetLabels                 *prometheus.GaugeVec
	// These are there only for the sets that roll out in steps.
	RolloutStep, RolloutApplications, RolloutProgress *prometheus.GaugeVec
	// SetLabelKeys are the labels of a set that SetLabels shows, after its namespace and name.
	SetLabelKeys []string
}

// New registers the series with registry, unless that is nil. setLabels are the sets' labels to expose.
func New(registry prometheus.Registerer, setLabels ...string) *Metrics {
	with := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	gauge := func(name, help string, labels ...string) *prometheus.GaugeVec {
		return with.NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, labels)
	}
	shown := []string{"namespace", "name"}
	for _, key := range setLabels {
		shown = append(shown, "label_"+notInLabelName.ReplaceAllString(key, "_"))
	}
	return &Metrics{
		Deliveries: counter("deltaset_deliveries_total", "Webhook deliveries, by outcome.", "outcome"),
		Redeliveries: counter("deltaset_redeliveries_total",
			"Failed deliveries that GitHub was asked to send again.").WithLabelValues(),
		Forwards: counter("deltaset_forwards_total", "Pushes relayed to --forward-url, by outcome.", "outcome"),

		QueueLag:     gauge("deltaset_queue_lag_events", "Stored events that a shard has yet to route.", "shard"),
		RowsRendered: counter("deltaset_rows_rendered_total", "Rows rendered to Applications.").WithLabelValues(),
		FilesParsed:  counter("deltaset_files_parsed_total", "Files parsed by git generators.").WithLabelValues(),
		Reconcile: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "argocd_appset_reconcile", Help: "Seconds to evaluate and store one change to a set.",
		}, []string{"namespace", "name"}),
		GitHubRequests: counter("deltaset_github_requests_total", "Requests to GitHub's API, by HTTP status.", "status"),
		GitHubQuota: gauge("deltaset_github_quota_remaining",
			"REST calls left in the current hour, by credential.", "credential"),
		RateLimit: gauge("deltaset_github_rate_limit",
			"The hourly quota: calls for the resource core, points for graphql.", "credential", "resource"),
		RateLimitRemaining: gauge("deltaset_github_rate_limit_remaining",
			"What is left of the hourly quota.", "credential", "resource"),
		RateLimitSpent: counter("deltaset_github_rate_limit_spent_total",
			"What this process has spent of the quota.", "credential", "resource"),
		ForgeRequests: counter("deltaset_forge_requests_total",
			"Requests to the API of a forge other than GitHub, by HTTP status.", "forge", "status"),
		ForgeQuota: gauge("deltaset_forge_rate_limit_remaining",
			"What such a forge last said is left of a credential's quota.", "forge", "credential"),
		Spending: newSpending(),

		EventToWrite: with.NewHistogram(prometheus.HistogramOpts{
			Name: "deltaset_event_to_write_seconds", Help: "Seconds from receiving a webhook to writing an Application.",
			Buckets: prometheus.ExponentialBuckets(0.005, 2, 15),
		}),
		Writes:   counter("deltaset_writes_total", "Writes of Applications, by target and outcome.", "target", "outcome"),
		TargetUp: gauge("deltaset_target_up", "Whether a target's API server answers.", "target"),
		Leader:   gauge("deltaset_leader", "Whether this process holds a Lease.", "lease"),

		Held:   gauge("deltaset_held_deletions", "Deletions that wait for approval.", "namespace", "name"),
		Frozen: gauge("deltaset_frozen_rows", "Errors that freeze one or more rows of a set.", "namespace", "name"),
		Paused: gauge("deltaset_paused", "Whether a set is paused.", "namespace", "name"),
		NeedsPerson: gauge("deltaset_needs_person",
			"Whether a set has an error, a hold, a pause, a stuck rollout or a target that is down.", "namespace", "name"),
		Differences: gauge("deltaset_dry_run_differences",
			"Applications that a dry run has found different for a while.", "namespace", "name"),
		SetInfo: gauge("argocd_appset_info", "A set, with the reason of its ResourcesUpToDate condition.",
			"namespace", "name", "resource_update_status"),
		SetOwned:  gauge("argocd_appset_owned_applications", "Applications that a set owns.", "namespace", "name"),
		SetLabels: gauge("argocd_appset_labels", "The labels of a set that --metrics-applicationset-labels names.", shown...),

		RolloutStep: gauge("deltaset_rollout_step", "The first unfinished step of a rollout, or 0.", "namespace", "name"),
		RolloutApplications: gauge("deltaset_rollout_applications",
			"The Applications of a set that rolls out in steps, by status.", "namespace", "name", "status"),
		RolloutProgress: gauge("deltaset_rollout_last_progress_timestamp_seconds",
			"When an Application of the unfinished step, or of one before it, last changed its status.", "namespace", "name"),

		SetLabelKeys: setLabels,
	}
}

var notInLabelName = regexp.MustCompile(`\W`)

// ForgetCredential removes the series of a credential.
func (m *Metrics) ForgetCredential(label string) {
	credential := prometheus.Labels{"credential": label}
	for _, series := range []*prometheus.GaugeVec{m.GitHubQuota, m.RateLimit, m.RateLimitRemaining} {
		series.DeletePartialMatch(credential)
	}
	m.RateLimitSpent.DeletePartialMatch(credential)
}

// ForgetSet removes the writer's series of a set.
func (m *Metrics) ForgetSet(namespace, name string) {
	forget(namespace, name, m.Held, m.Frozen, m.Paused, m.NeedsPerson, m.Differences, m.SetOwned)
	m.ForgetSetInfo(namespace, name)
	m.ForgetRollout(namespace, name)
}

// ForgetSetInfo removes those of a set's series whose labels can change.
func (m *Metrics) ForgetSetInfo(namespace, name string) {
	forget(namespace, name, m.SetInfo, m.SetLabels)
}

// ForgetRollout removes the series of a set's rollout.
func (m *Metrics) ForgetRollout(namespace, name string) {
	forget(namespace, name, m.RolloutStep, m.RolloutApplications, m.RolloutProgress)
}

func forget(namespace, name string, all ...*prometheus.GaugeVec) {
	for _, series := range all {
		series.DeletePartialMatch(prometheus.Labels{"namespace": namespace, "name": name})
	}
}
