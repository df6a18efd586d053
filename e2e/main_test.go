// Package e2e tests the real binary on real JetStream, a real API server and the GitHub stand-in.
package e2e

import (
	"testing"

	"github.com/deltaset/deltaset/internal/kubetest"
	"github.com/deltaset/deltaset/internal/proctest"
)

func TestMain(m *testing.M) {
	defer proctest.RemoveBinary()
	kubetest.Main(m)
}
