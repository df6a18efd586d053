package git

import (
	"encoding/hex"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCheckoutEqualsWhatGitWouldCommit(t *testing.T) {
	r := newRepo(t)
	head := r.commit(files{"edited": "old", "deleted": "", "build/tracked": "", "tracked.log": ""})
	require.NoError(t, os.Remove(filepath.Join(r.dir, "deleted")))
	require.NoError(t, os.Mkdir(filepath.Join(r.dir, "empty"), 0o755))
	write(t, r.dir, files{
		".gitignore": "# output\n*.log\nbuild/\n", ".git/info/exclude": "private\n", "a/.gitignore": "!kept.log\n/local\n",
		"edited": "new", "untracked": "", "private": "", "x.log": "", "build/out": "", "a/kept.log": "", "a/local": "", "local": "",
	})
	s, err := Checkout(t.Context(), r.dir)
	require.NoError(t, err)
	require.Equal(t, head, s.Commit)
	require.Equal(t, "new", string(at(s, "edited").Object.Data))
	r.git("add", "--all")
	require.Equal(t, r.git("write-tree"), hex.EncodeToString(s.Root.ID[:]))

	linked := filepath.Join(t.TempDir(), "linked")
	r.git("worktree", "add", linked)
	s, err = Checkout(t.Context(), linked)
	require.NoError(t, err)
	require.Equal(t, head, s.Commit)
	require.Equal(t, r.git("rev-parse", "HEAD^{tree}"), hex.EncodeToString(s.Root.ID[:]))
}

func TestCheckoutWithoutCommit(t *testing.T) {
	for _, dir := range []string{t.TempDir(), newRepo(t).dir} {
		write(t, dir, files{"a/b": "text"})
		s, err := Checkout(t.Context(), dir)
		require.NoError(t, err)
		require.Empty(t, s.Commit)
		require.Equal(t, "text", string(at(s, "a/b").Object.Data))
	}
	_, err := Checkout(t.Context(), filepath.Join(t.TempDir(), "gone"))
	require.ErrorIs(t, err, os.ErrNotExist)
}
