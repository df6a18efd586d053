package fakeforge

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// modules have what the forges publish. The first two keep the examples of the forges' documentation, and answers
// recorded from them. The others are the forges' own clients, whose types are their schemas.
var modules = map[string]string{
	"scm":    "github.com/jenkins-x/go-scm@v1.17.3",
	"hooks":  "github.com/go-playground/webhooks/v6@v6.4.0",
	"gitlab": "gitlab.com/gitlab-org/api/client-go@v1.46.0",
	"gitea":  "code.gitea.io/sdk/gitea@v0.25.1",
	"azure":  "github.com/microsoft/azure-devops-go-api/azuredevops/v7@v7.1.0",
}

var downloads sync.Map

// Published returns the files that match MODULE:PATTERN, of a module that Go fetches into its cache on first use.
func Published(t testing.TB, pattern string) []string {
	t.Helper()
	name, within, _ := strings.Cut(pattern, ":")
	download, _ := downloads.LoadOrStore(name, sync.OnceValues(func() ([]byte, error) {
		command := exec.Command("go", "mod", "download", "-json", modules[name])
		command.Dir = t.TempDir() // outside this module, whose go.sum must not change
		return command.Output()
	}))
	out, err := download.(func() ([]byte, error))()
	require.NoError(t, err, "%s", out)
	var module struct{ Dir string }
	require.NoError(t, json.Unmarshal(out, &module))
	files, _ := filepath.Glob(filepath.Join(module.Dir, within)) // a bad pattern matches nothing
	require.NotEmpty(t, files, pattern)
	return files
}
