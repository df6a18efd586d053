package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestDamagedQueueIsRebuiltWithNoWrite(t *testing.T) {
	tr := newInstallation(t).startTraffic(5)
	process := tr.serve()
	tr.flow(10)
	tr.requireIntact()
	tr.requireNoWrite(func() {
		process.Stop(t)
		dir := tr.queue[1]
		blocks, err := filepath.Glob(filepath.Join(dir, "jetstream/$G/streams/*/msgs/*.blk"))
		require.NoError(t, err)
		require.Len(t, blocks, 4)
		for _, path := range blocks {
			block, err := os.ReadFile(path)
			require.NoError(t, err)
			copy(block, bytes.Repeat([]byte{0x5a}, 64))
			require.NoError(t, os.WriteFile(path, block, 0o600))
		}
		require.NoError(t, os.Truncate(filepath.Join(dir, "deltaset.json"), 0))
		tr.serve().WaitLog(t, `DELTASET_DESIRED.*the stream was damaged`)
	})
}
