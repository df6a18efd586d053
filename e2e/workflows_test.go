package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/testing/kubetest"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

// workflowsIn returns the files of a folder, and the blocks of its pages, that have jobs: each text with its path.
func workflowsIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	found := map[string]string{}
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		parts := []string{string(content)}
		if filepath.Ext(path) == ".md" {
			parts = regexp.MustCompile("(?m)^```.*\n").Split(string(content), -1)
		}
		for _, part := range parts {
			if strings.Contains("\n"+part, "\njobs:") {
				found[part] = path
			}
		}
		return err
	}))
	return found
}

func TestWorkflowsPassActionlint(t *testing.T) {
	t.Parallel()
	// Without shellcheck, actionlint passes over the scripts in silence.
	args := []string{"-shellcheck", kubetest.Tool(t, "shellcheck"), "-pyflakes=", "-"}
	lint := proctest.Command{Program: kubetest.Tool(t, "actionlint"), Args: args}
	var linted []string
	for _, dir := range []string{"../.github", "../docs", "../examples"} {
		for workflow, path := range workflowsIn(t, dir) {
			lint.Stdin, linted = workflow, append(linted, path)
			result := lint.Run(t)
			require.Zero(t, result.Status, "%s:\n%s%s", path, result.Stdout, result.Stderr)
		}
	}
	require.Subset(t, linted, []string{"../.github/workflows/ci.yaml", "../docs/checking.md"})
}
