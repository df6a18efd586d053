package worker

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
)

// BenchmarkQuota counts what an App spends on previews where every repository has the path and a pull request.
func BenchmarkQuota(b *testing.B) {
	for _, repos := range []int{200, 2000, 10_000} {
		b.Run(fmt.Sprint(repos, " repositories"), func(b *testing.B) {
			h := newSerialHarness(b)
			h.patience = 10 * time.Minute // reads wait for the secondary limits
			h.github.SetLimits(fakegithub.Limits{Calls: 12_500, Points: 12_500, PerMinute: 900, ETagsByToken: true})
			want := h.addServices(repos)
			h.applySet(deployables)
			report := func(name string, do func()) {
				h.github.ResetRequests()
				do()
				spent := h.github.Counts()
				require.Zero(b, spent.Refused)
				for _, request := range h.github.Requests() {
					// A token that expires is renewed without these.
					if request.Status == http.StatusUnauthorized && !strings.HasSuffix(request.Path, "/graphql") {
						spent.Billed--
					}
				}
				b.ReportMetric(float64(spent.Billed), name+"-calls")
				b.ReportMetric(float64(spent.Points), name+"-points")
			}
			for b.Loop() {
				report("start", h.start)
				report("idle-hour", func() {
					h.github.RevokeTokens() // as the hourly renewal does, this voids the ETags
					h.pass(checks)
					h.pass(checks)
				})
				report("event", func() { h.edit("acme/svc1", pushToPull(1)) })
			}
			require.True(b, h.requireStates("s", want).Known)
			b.ReportMetric(0, "ns/op")
		})
	}
}
