package proctest

import (
	"net/http"
	"regexp"
	"slices"
	"testing"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Start starts `deltaset serve`, or one stage, on free ports and waits until it is ready.
func Start(t testing.TB, args ...string) *Process {
	t.Helper()
	return Command{Args: args}.Start(t)
}

// Start is Launch, and then WaitReady.
func (c Command) Start(t testing.TB) *Process {
	t.Helper()
	p := c.Launch(t)
	p.WaitReady(t)
	return p
}

// WaitLog waits until the log matches a regular expression, and returns the match and its groups.
func (p *Process) WaitLog(t testing.TB, pattern string) (match []string) {
	t.Helper()
	expression := regexp.MustCompile(pattern)
	Eventually(t, func(c assert.TestingT) {
		match = expression.FindStringSubmatch(p.Log())
		if match == nil && !p.Running() {
			require.FailNow(t, "the process has ended", "%v: %v", p.cmd.Args, p.cmd.ProcessState)
		}
		assert.NotNil(c, match, "the log lacks %s", pattern)
	})
	return match
}

func (p *Process) url(t testing.TB, listener string) string {
	t.Helper()
	return "http://" + p.WaitLog(t, `"`+listener+`":"([^"]+)".*"listening"`)[1]
}

// WebhookURL is where the process takes webhooks.
func (p *Process) WebhookURL(t testing.TB) string {
	t.Helper()
	return p.url(t, "webhooks") + "/api/webhook"
}

// PageURL is where the process serves its page and API.
func (p *Process) PageURL(t testing.TB) string {
	t.Helper()
	return p.url(t, "web")
}

func (p *Process) get(t testing.TB, path string) *http.Response {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, p.url(t, "admin")+path, nil)
	require.NoError(t, err)
	response, err := (&http.Client{Timeout: Patience}).Do(request)
	require.NoError(t, err)
	return response
}

// Ready asks /readyz.
func (p *Process) Ready(t testing.TB) bool {
	t.Helper()
	response := p.get(t, "/readyz")
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}

// WaitReady waits until /readyz says yes.
func (p *Process) WaitReady(t testing.TB) {
	t.Helper()
	Eventually(t, func(c assert.TestingT) { assert.True(c, p.Ready(t), "not ready") })
}

// Metrics returns every sample of /metrics, those of a histogram under their _bucket, _sum and _count names.
func (p *Process) Metrics(t testing.TB) (samples model.Vector) {
	t.Helper()
	response := p.get(t, "/metrics")
	defer response.Body.Close()
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(response.Body)
	require.NoError(t, err)
	for _, family := range families {
		more, err := expfmt.ExtractSamples(&expfmt.DecodeOptions{}, family)
		require.NoError(t, err)
		samples = append(samples, more...)
	}
	return samples
}

// Metric sums the samples of that name which have all the labels, each given as "name=value".
func (p *Process) Metric(t testing.TB, name string, labels ...string) (sum float64) {
	t.Helper()
	for _, sample := range p.Metrics(t) {
		missing := append([]string{model.MetricNameLabel + "=" + name}, labels...)
		for key, value := range sample.Metric {
			missing = slices.DeleteFunc(missing, func(label string) bool { return label == string(key)+"="+string(value) })
		}
		if len(missing) == 0 {
			sum += float64(sample.Value)
		}
	}
	return sum
}
