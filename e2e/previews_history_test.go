package e2e

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/testing/proctest"
)

func TestEventsAndExplainNameTheDelivery(t *testing.T) {
	s := newInstallation(t)
	s.applyPolicy("drafts: skip")
	s.pushPull("shop", 1)
	server := s.serve()
	s.waitApps("shop-1")
	events := func(flags ...string) []string { return slices.Concat([]string{"events"}, s.queue, flags) }
	explain := func(subject string) string {
		return proctest.Output(t, s.args("explain", append([]string{subject}, s.queue...)...)...)
	}
	require.Regexp(t, `delivery +none`, explain("shop-1"))

	follower := proctest.Command{Args: events("--follow", "--repo", "acme/shop")}.Launch(t)
	unused, opened := s.pushPull("cart", 1), s.pushPull("shop", 2)
	s.deliver(slices.Concat(unused, opened))
	s.waitApps("shop-1", "shop-2")
	const header = `^SEQUENCE +RECEIVED +DELIVERY +EVENT +ABOUT +OUTCOME\n`
	openedRow := `\d+ .* ` + opened[0].ID + ` +pull_request.opened +acme/shop#2 +`
	table := header + `.* ` + unused[0].ID + ` .* acme/cart#1 +no set depends on it\n` + openedRow + "created shop-2\n$"
	proctest.Eventually(t, func(c assert.TestingT) { assert.Regexp(c, table, proctest.Output(t, events()...)) })
	proctest.Eventually(t, func(c assert.TestingT) { assert.Regexp(c, header+openedRow+".*\n$", follower.Stdout()) })
	follower.Stop(t)
	chosen := s.events("--delivery", opened[0].ID, "--since", "1h")
	require.Len(t, chosen, 1)
	require.Contains(t, chosen[0].Outcomes, struct{ Application, Result string }{"shop-2", "created"})

	pushed := s.pushPull("shop", 2)
	s.deliver(pushed)
	s.waitPreviewAt("shop-2", s.github.Head("acme/shop", 2))
	server.Stop(t)
	require.Regexp(t, `commit +`+s.github.Head("acme/shop", 2)+`\n +delivery +`+pushed[0].ID, explain("acme/shop#2"))
	require.Len(t, s.events("--sequence", "2-"), 2)
	require.Contains(t, proctest.Run(t, events("--follow")...).Stderr, "nothing to follow")
}
