// Package e2e tests the real binary on real JetStream, a real API server and the GitHub stand-in.
package e2e

import (
	"log"
	"os"
	"testing"

	"github.com/deltaset/deltaset/internal/testing/kubetest"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

func TestMain(m *testing.M) {
	if config := os.Getenv(natsConfigVariable); config != "" {
		log.Fatal("NATS has ended: ", runNATS(config))
	}
	defer proctest.RemoveBinary()
	kubetest.Main(m)
}
