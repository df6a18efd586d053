package queue

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

func copyOfFormat1(t *testing.T) Options {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/format-1")))
	return Options{DataDir: dir, HistoryAge: fixtureHistory}
}

func requireFormat1(t *testing.T, q *Queue) {
	t.Helper()
	want := contentOfFormat1()
	require.Equal(t, []string{"a", "b", "c", "d"}, deliveries(t, q))
	require.Equal(t, want.Records, stored(t, q, "set"))
}

func TestADirectoryOpensWholeWhenACrashEmptiedItsInfo(t *testing.T) {
	t.Parallel()
	for _, left := range [][]byte{nil, make([]byte, 80)} {
		for _, visit := range []bool{false, true} {
			options := copyOfFormat1(t)
			options.Visit = visit
			require.NoError(t, os.WriteFile(infoPath(options.DataDir), left, 0o600))
			requireFormat1(t, open(t, options))
			info, err := readDirInfo(options.DataDir)
			require.NoError(t, err)
			require.Equal(t, format, info.Format)
		}
	}
}

func TestDamagedInfoIsNamedWithACureThatWorks(t *testing.T) {
	t.Parallel()
	options := copyOfFormat1(t)
	path := infoPath(options.DataDir)
	require.NoError(t, os.WriteFile(path, []byte(`{"format":1,"url":"na`), 0o600))
	_, err := Open(t.Context(), options)
	require.ErrorContains(t, err, path+" is damaged; delete that file")
	require.NoError(t, os.Remove(path))
	requireFormat1(t, open(t, options))

	require.NoError(t, os.Truncate(path, 0))
	_, err = Open(t.Context(), Options{DataDir: options.DataDir, Visit: true})
	require.ErrorContains(t, err, path+" is empty; restart")
}
