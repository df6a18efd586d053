package manifest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestLoad(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"sets/b.YML": clean, "sets/a/c.json": cleanJSON, "sets/broken.yaml": "a: b: c", "sets/notes.txt": clean,
		"sets/.hidden.yaml": clean, "sets/..data/mounted.yaml": clean, "sets/..data/sub/d.yaml": clean, "named.txt": clean,
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		require.NoError(t, os.WriteFile(name, []byte(text), 0o644))
	}
	for name, target := range map[string]string{
		"sets/mounted.yaml": "..data/mounted.yaml", "sets/sub": "..data/sub", "sets/a/loop": "..", "sets/dangling.yaml": "gone",
	} {
		require.NoError(t, os.Symlink(target, name))
	}

	objects, err := Load([]string{"sets", "missing.yaml", "named.txt", "-"}, strings.NewReader(clean))
	var files []string
	for _, object := range objects {
		files = append(files, filepath.ToSlash(object.File))
	}
	require.Equal(t, []string{"sets/a/c.json", "sets/b.YML", "sets/mounted.yaml", "sets/sub/d.yaml", "named.txt", "stdin"}, files)
	require.ErrorContains(t, err, "broken.yaml:1: ")
	require.ErrorContains(t, err, "dangling.yaml")
	require.ErrorContains(t, err, "missing.yaml")

	_, err = Load([]string{"sets/a/c.json"}, nil)
	require.NoError(t, err)
}
