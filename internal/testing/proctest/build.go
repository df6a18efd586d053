// Package proctest runs the real deltaset binary for tests, as a command or as a stage, on loopback only.
package proctest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

var (
	buildDir string
	build    = sync.OnceValues(func() (path string, err error) {
		if buildDir, err = os.MkdirTemp("", "proctest-"); err != nil {
			return "", err
		}
		path = filepath.Join(buildDir, "deltaset")
		out, err := exec.Command("go", "build", "-buildvcs=false", "-race="+strconv.FormatBool(race), "-o", path, "github.com/deltaset/deltaset/cmd/deltaset").CombinedOutput()
		if err != nil {
			return "", fmt.Errorf("building deltaset: %w\n%s", err, out)
		}
		return path, nil
	})
)

// Binary returns the path of deltaset, which is built once, with the race detector if the tests have it.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	require.NoError(t, err)
	return path
}

// RemoveBinary is for TestMain to defer.
func RemoveBinary() { _ = os.RemoveAll(buildDir) }
