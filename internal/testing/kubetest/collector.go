package kubetest

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/deltaset/deltaset/internal/testing/proctest"
)

const controllerManager = "kube-controller-manager"

// StartWithCollector is Start, with Kubernetes' own garbage collector and namespace controller.
func StartWithCollector(t testing.TB) *Cluster {
	t.Helper()
	program := Tool(t, controllerManager)
	c := Start(t)
	var err error
	c.collector, err = proctest.Background(program,
		"--kubeconfig", c.Kubeconfig,
		"--controllers", "garbage-collector-controller,namespace-controller",
		"--secure-port", "0", // it listens nowhere
		"--leader-elect=false",
		"--kube-api-qps", "1000", "--kube-api-burst", "1000",
	)
	require.NoError(t, err)
	c.AwaitCollector(t)
	return c
}

// AwaitCollector waits until the garbage collector has seen every write to an Application so far.
// It learns of them in order, so that is when it has taken a later Application whose owner does not exist.
func (c *Cluster) AwaitCollector(t testing.TB) {
	t.Helper()
	name := "garbage-" + rand.String(10)
	c.Apply(t, "default", `
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: `+name+`
  ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, name: absent, uid: absent}]`)
	err := poll(timeout, func(context.Context) (bool, error) {
		if !c.collector.Running() {
			return false, errors.New("it exited")
		}
		return c.Get(t, "default", "Application", name) == nil, nil
	})
	if err != nil {
		t.Fatalf("wait for the garbage collector: %v\n%s", err, c.collector.KillAndTail())
	}
}
