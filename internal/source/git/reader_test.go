package git

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"weak"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/fact"
)

// noise does not compress, so a pack that holds it whole is easy to tell from a delta.
func noise(size int) string {
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(rand.Text())
	}
	return text.String()[:size]
}

func TestIncrementalReadFollowsTheChange(t *testing.T) { inBothProtocols(t, testIncrementalRead) }

func testIncrementalRead(t *testing.T, r *repo) {
	content := files{"run.sh": "", "apps.txt": "sorts before apps/ in git"}
	for i := range 100 {
		content[fmt.Sprintf("apps/%d/config", i)] = noise(5000)
	}
	write(t, r.dir, content)
	require.NoError(t, os.Chmod(filepath.Join(r.dir, "run.sh"), 0o755))
	r.commit(nil)
	first := r.follow(nil)
	require.Same(t, first, r.read("main", first))
	require.Zero(t, r.fetches.Load())

	r.commit(files{"apps/7/config": content["apps/7/config"] + "one"})
	r.commit(files{"apps/7/config": content["apps/7/config"] + "two"})
	second := r.follow(first)
	require.EqualValues(t, 1, r.fetches.Load())
	require.EqualValues(t, 2, r.requests.Load())
	require.Less(t, r.bytes.Load(), int64(1500))
	require.Same(t, at(first, "apps/8").Object, at(second, "apps/8").Object)

	r.git("mv", "apps", "moved")
	r.commit(nil)
	third := r.follow(second)
	require.EqualValues(t, 1, r.fetches.Load())
	require.Same(t, at(second, "apps").Object, at(third, "moved").Object)

	replaced := weak.Make(at(first, "apps/7/config").Object)
	runtime.GC()
	require.Nil(t, replaced.Value())
	runtime.KeepAlive(third)
}

func TestReadAfterHistoryThatWeLack(t *testing.T) {
	for name, change := range map[string]func(r *repo){
		"rewind":     func(r *repo) { r.git("reset", "--hard", "HEAD~") },
		"revert":     func(r *repo) { r.git("revert", "--no-edit", "HEAD") },
		"force push": func(r *repo) { r.git("reset", "--hard", "HEAD~"); r.commit(files{"c": "new"}) },
		"merge of an old branch that copied an old blob": func(r *repo) {
			r.git("switch", "--create", "side", "HEAD~")
			r.commit(files{"copy": "old"})
			r.git("switch", "main")
			r.git("merge", "--no-edit", "side")
		},
		"unrelated history": func(r *repo) {
			r.git("checkout", "--orphan", "fresh")
			r.commit(files{"a": "other"})
		},
		"file becomes folder": func(r *repo) { r.git("rm", "a"); r.commit(files{"a/b": "old"}) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			r.commit(files{"a": "old", "same/b": "b"})
			r.commit(files{"a": "new"})
			before := r.follow(nil)
			change(r)
			require.Same(t, at(before, "same").Object, at(r.follow(before), "same").Object)
		})
	}
}

func TestLargeFiles(t *testing.T) {
	for _, filter := range []string{"true", "false"} {
		t.Run("filter="+filter, func(t *testing.T) {
			r := newRepo(t)
			r.git("config", "uploadpack.allowFilter", filter)
			limit := strings.Repeat("x", fact.MaxFileBytes)
			r.commit(files{"limit": limit, "large": limit + "x"})
			s := r.follow(nil)
			require.Len(t, at(s, "limit").Object.Data, fact.MaxFileBytes)
			require.True(t, at(s, "large").Object.TooLarge)

			r.git("mv", "large", "moved")
			r.commit(files{"small": "1"})
			s = r.follow(s)
			require.EqualValues(t, 1, r.fetches.Load())

			r.commit(files{"moved": limit + "xx"})
			s = r.follow(s)
			r.commit(files{"moved": limit[:1<<20]})
			require.False(t, at(r.follow(s), "moved").Object.TooLarge)
		})
	}
}

func TestLinksAndSubmodules(t *testing.T) {
	r := newRepo(t)
	id := r.commit(files{"plain/a": "a", "links/deep/a": "a"})
	require.NoError(t, os.Symlink("../../plain", filepath.Join(r.dir, "links/deep/link")))
	require.NoError(t, os.MkdirAll(filepath.Join(r.dir, "vendor/module"), 0o755))
	r.git("update-index", "--add", "--cacheinfo", "160000,"+id+",vendor/module")
	r.commit(nil)
	s := r.follow(nil)
	require.Equal(t, fact.Link, at(s, "links/deep/link").Kind)
	require.Equal(t, "../../plain", string(at(s, "links/deep/link").Object.Data))
	require.Equal(t, fact.Entry{Name: "module", Kind: fact.Submodule, Object: &fact.Object{ID: plumbing.NewHash(id)}}, at(s, "vendor/module"))
	require.True(t, at(s, "links").Object.HasLinks)
	require.True(t, at(s, "vendor").Object.HasLinks)
	require.False(t, at(s, "plain").Object.HasLinks)
}

func TestLimits(t *testing.T) {
	r := newRepo(t)
	r.reader.maxBytes = 1 << 20
	r.commit(files{"a": strings.Repeat("x", 1<<20)})
	require.ErrorContains(t, r.fail(r.url, "", Auth{}), "unpacks to more than 1 MiB")

	r.git("rm", "a")
	r.commit(files{"a": ""})
	tree := r.git("rev-parse", "HEAD^{tree}")
	for range 30 {
		tree = r.gitWithInput(fmt.Sprintf("040000 tree %[1]s\ta\n040000 tree %[1]s\tb\n", tree), "mktree")
	}
	r.git("branch", "billion", r.git("commit-tree", "-m", "wide", tree))
	require.ErrorContains(t, r.fail(r.url, "billion", Auth{}), "unpacks to more than 1 MiB")

	r.commit(files{strings.Repeat("d/", maxTreeDepth+1) + "a": ""})
	require.ErrorIs(t, r.fail(r.url, "", Auth{}), errTooDeep)
}

func BenchmarkOneChangedFile(b *testing.B) {
	for _, count := range []int{1000, 10000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			r := newRepo(b)
			const commit = "commit refs/heads/%s\ncommitter test <test@example.com> 0 +0000\ndata 0\n"
			const file = "M 644 inline apps/app-%d/config.json\ndata 100\n%s\n"
			var script strings.Builder
			fmt.Fprintf(&script, commit, "main")
			for i := range count {
				fmt.Fprintf(&script, file, i, noise(100))
			}
			fmt.Fprintf(&script, commit+"from refs/heads/main\n"+file, "next", 7, noise(100))
			r.gitWithInput(script.String(), "fast-import")
			empty := heapBytes()
			previous := r.read("main", nil)
			held := heapBytes() - empty
			runtime.KeepAlive(&script)
			for b.Loop() {
				require.NotEqual(b, previous.Commit, r.read("next", previous).Commit)
			}
			b.ReportMetric(float64(r.bytes.Load()), "B/fetch")
			b.ReportMetric(held/(1<<20), "MiB/snapshot")
		})
	}
}

func heapBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // The second empties sync.Pools.
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
