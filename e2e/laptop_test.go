package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/streaming/pkg/httpstream"
	"k8s.io/streaming/pkg/httpstream/spdy"

	"github.com/deltaset/deltaset/internal/testing/proctest"
)

// forwardPorts does the one thing that is asked of a kubelet here. Its pod is this machine, and has only one port.
func forwardPorts(port string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if _, err := httpstream.Handshake(r, w, []string{"portforward.k8s.io"}); err != nil {
			return
		}
		connection := spdy.NewResponseUpgrader().UpgradeResponse(w, r, func(stream httpstream.Stream, accepted <-chan struct{}) error {
			go func() {
				<-accepted
				defer stream.Close()
				if stream.Headers().Get(corev1.StreamType) != corev1.StreamTypeData || stream.Headers().Get(corev1.PortHeader) != port {
					return
				}
				if pod, err := net.Dial("tcp", "127.0.0.1:"+port); err == nil {
					go func() { _, _ = io.Copy(pod, stream); _ = pod.Close() }()
					_, _ = io.Copy(stream, pod)
				}
			}()
			return nil
		})
		if connection != nil {
			<-connection.CloseChan()
		}
	}
}

// addPod describes the running process as the chart's pod, on a node that forwards ports to it.
func (s *installation) addPod(name, release string) {
	page, _ := url.Parse(s.receivers[0].PageURL(s))
	kubelet := httptest.NewTLSServer(forwardPorts(page.Port()))
	s.Cleanup(kubelet.Close)
	node := s.namespace + "-" + name
	s.kube.Apply(s, s.namespace, fmt.Sprintf(`{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}
---
{apiVersion: v1, kind: Node, metadata: {name: %s}}
---
{apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {app.kubernetes.io/name: deltaset, app.kubernetes.io/instance: %s}},
  spec: {nodeName: %[1]s, containers: [{name: deltaset, image: deltaset, env: [{name: DELTASET_WEB_LISTEN, value: %[4]q}]}]}}`, node, name, release, page.Host))
	s.kube.Patch(s, s.namespace, "Node", node, fmt.Sprintf("status: {addresses: [{type: InternalIP, address: 127.0.0.1}], daemonEndpoints: {kubeletEndpoint: {Port: %d}}}",
		kubelet.Listener.Addr().(*net.TCPAddr).Port), "status")
	s.kube.Patch(s, s.namespace, "Pod", name, "status: {phase: Running}", "status")
}

func TestCommandsForwardAPortWithTheUsersRights(t *testing.T) {
	s := newInstallation(t)
	s.applyPolicy("drafts: skip")
	s.serve()
	s.waitAnswer("status", "Healthy")
	require.Contains(t, proctest.Run(t, s.args("status")...).Stderr, "no pod with the label app.kubernetes.io/name=deltaset is running")
	s.addPod("deltaset-1", "deltaset")
	follower := proctest.Command{Args: s.args("events", "--follow")}.Launch(t)
	opened := s.pushPull("shop", 1)
	s.deliver(opened)
	s.waitAnswer("history shop-1", "created")

	s.github.ResetRequests()
	status := proctest.Run(t, s.args("status")...)
	require.Regexp(t, `previews +1 +Healthy`, status.Stdout)
	require.Empty(t, status.Stderr)
	for _, command := range [][]string{s.args("explain", "shop-1"), s.args("history"), s.args("events", "--repo", "acme/shop", "--since", "1h")} {
		require.Contains(t, proctest.Output(t, command...), opened[0].ID)
	}
	require.NotContains(t, proctest.Output(t, s.args("events", "--repo", "acme/cart")...), opened[0].ID)
	require.Zero(t, s.github.Counts().Total())
	require.NotContains(t, proctest.Output(t, s.args("explain", "shop-1", "--fresh")...), opened[0].ID)
	require.NotZero(t, s.github.Counts().Total())
	closed := s.closePull("shop", 1)
	s.deliver(closed)
	proctest.Eventually(t, func(c assert.TestingT) {
		assert.Regexp(c, "^SEQUENCE.*\n.*"+opened[0].ID+".*\n.*"+closed[0].ID+".*\n$", follower.Stdout())
	})
	follower.Stop(t)

	ui := proctest.Command{Args: s.args("ui")}.Launch(t)
	proctest.Eventually(t, func(c assert.TestingT) { assert.Contains(c, ui.Stdout(), "until you press") })
	forwarded := regexp.MustCompile(`http://\S+`).FindString(ui.Stdout())
	require.NotEqual(t, s.receivers[0].PageURL(t), forwarded)
	require.Contains(t, (&site{installation: s, address: forwarded}).get("/"), s.namespace+"/previews")
	ui.Stop(t)

	s.kube.Apply(t, s.namespace, `{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: pods}, rules: [{apiGroups: [""], resources: [pods], verbs: [list]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: pods}, subjects: [{kind: ServiceAccount, name: default}],
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: pods}}`)
	stranger := s.kube.KubeconfigFor(t, s.namespace, "default")
	proctest.Eventually(t, func(c assert.TestingT) {
		refused := proctest.Run(t, "status", "--kubeconfig", stranger)
		assert.Regexp(c, "takes the right to create pods/portforward.*forbidden", strings.ToLower(refused.Stderr))
		assert.Empty(c, refused.Stdout)
	})

	s.addPod("trial-1", "trial")
	require.Contains(t, proctest.Run(t, s.args("status")...).Stderr, "of two installations; choose one with --pod")
	require.Contains(t, proctest.Output(t, s.args("status", "--pod", "trial-1")...), "Healthy")
}
