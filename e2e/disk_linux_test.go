package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func TestEmbeddedQueueOnAFullDisk(t *testing.T) {
	tr := newInstallation(t).startTraffic(4)
	process := tr.serve()
	var usual unix.Rlimit
	require.NoError(t, unix.Prlimit(process.PID(), unix.RLIMIT_FSIZE, nil, &usual))
	limitFiles := func(size uint64) {
		require.NoError(t, unix.Prlimit(process.PID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: usual.Max}, nil))
	}
	tr.requireRecovery(func() { limitFiles(0) }, func() { limitFiles(usual.Cur) })
}
