package git

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestRevisions(t *testing.T) { inBothProtocols(t, testRevisions) }

func testRevisions(t *testing.T, r *repo) {
	require.ErrorContains(t, r.fail(r.url, "", Auth{}), "push a commit")
	unnamed := r.commit(files{"a": "0"})
	one := r.commit(files{"a": "1"})
	r.git("tag", "v1.2.0")
	r.git("branch", "team/topic")
	r.git("branch", "both")
	two := r.commit(files{"a": "2"})
	r.git("tag", "--annotate", "--message=release", "v1.10.0")
	r.git("tag", "both")
	r.git("update-ref", "refs/pull/1/head", two)
	proposed := r.commit(files{"a": "proposed"})
	r.git("update-ref", "refs/pull/2/head", proposed)
	r.git("reset", "--hard", two)
	head := r.commit(files{"a": "3"})
	r.git("update-ref", "refs/remotes/origin/old", one)
	r.git("branch", "3.x", one)
	r.git("branch", unnamed[:9], two)
	r.git("branch", "main-2", two)
	tag := r.git("rev-parse", "v1.10.0")
	r.git("tag", "v1.11.0-rc1")

	for revision, want := range map[string]string{
		"": head, "HEAD": head, "main": head, "refs/heads/main": head, "team/topic": one,
		"v1.2.0": one, "v1.10.0": two, "refs/tags/both": two, "refs/heads/both": one,
		"refs/pull/1/head": two, "pull/1/head": two, "1.*": two, "<1.10": one,
		one: one, one[:8]: one, unnamed: unnamed, strings.ToUpper(unnamed): unnamed, unnamed[:7]: unnamed,
		proposed: proposed, proposed[:8]: proposed, tag: two, tag[:8]: two,
		"origin/old": one, "3.x": one, unnamed[:9]: two, ">=1.0, <1.3": one,
	} {
		s := r.read(revision, nil)
		require.Equal(t, want, s.Commit, revision)
		require.Equal(t, r.git("show", want+":a"), string(at(s, "a").Object.Data), revision)
		require.Same(t, s, r.read(revision, s), revision)
		require.Zero(t, r.fetches.Load(), revision)
	}
	require.Equal(t, r.git("rev-parse", "v1.10.0"), r.read("v1.10.0", r.read("v1.2.0", nil)).Tip)

	for revision, want := range map[string]string{
		"gone": "correct the revision", "2.*": "correct the revision", "1.2.0": "correct the revision",
		"abcdef012": "correct the revision", strings.Repeat("a", 40): "check that it is pushed",
		"mai": "correct the revision", "main\n": "correct the revision",
		"both": "write refs/heads/both or refs/tags/both",
	} {
		require.ErrorContains(t, r.fail(r.url, revision, Auth{}), want)
	}
	require.ErrorContains(t, r.fail(r.url+"-gone", "", Auth{}), "repository not found: check the URL")
	r.git("symbolic-ref", "HEAD", "refs/heads/gone")
	require.ErrorContains(t, r.fail(r.url, "", Auth{}), "no default branch")
}

func TestFollows(t *testing.T) {
	for _, c := range []struct {
		revision, ref   string
		isDefault, want bool
	}{
		{"", "refs/heads/main", true, true},
		{"HEAD", "refs/heads/main", true, true},
		{"HEAD", "refs/heads/topic", false, false},
		{"a/b", "refs/heads/a/b", false, true},
		{"b", "refs/heads/a/b", true, false},
		{"v1.0", "refs/tags/v1.0", false, true},
		{"v1.0", "refs/tags/v1.0.1", false, false},
		{"refs/heads/v1", "refs/heads/v1", false, true},
		{"refs/heads/v1", "refs/tags/v1", false, false},
		{"1.*", "refs/tags/v2.0.0", false, true},
		{"1.*", "refs/heads/main", true, false},
		{"1.x", "refs/heads/1.x", false, true},
		{strings.Repeat("a", 40), "refs/heads/main", true, false},
	} {
		require.Equal(t, c.want, Follows(c.revision, c.ref, c.isDefault), c)
	}
}
