// Package proctest runs the real deltaset binary for tests, as a command or as a stage, on loopback only.
package proctest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"sync"
)

const mainPackage = "github.com/deltaset/deltaset/cmd/deltaset"

var buildDir string

// build returns the path of deltaset, which has the race detector if the tests have it.
var build = sync.OnceValues(func() (path string, err error) {
	if buildDir, err = os.MkdirTemp("", "proctest-"); err != nil {
		return "", err
	}
	path = filepath.Join(buildDir, "deltaset")
	info, _ := debug.ReadBuildInfo() // every test binary has it
	race := slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	cmd := exec.Command("go", "build", "-buildvcs=false", "-race="+strconv.FormatBool(race), "-o", path, mainPackage)
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building deltaset: %w\n%s", err, out)
	}
	return path, nil
})

// RemoveBinary is for TestMain to defer.
func RemoveBinary() { _ = os.RemoveAll(buildDir) }
