package git

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPullRequestRefsAreNotDownloaded(t *testing.T) {
	r := newRepo(t)
	old := r.commit(files{"a": "1"})
	head := r.commit(files{"a": "2"})
	r.git("tag", "--annotate", "--message=release", "v1.0.0")
	var refs []string
	for i := range 100_000 {
		refs = append(refs, fmt.Sprintf("%s refs/pull/%d/head\n", head, i))
	}
	slices.Sort(refs)
	write(t, r.dir, files{".git/packed-refs": "# pack-refs with: peeled fully-peeled sorted \n" + strings.Join(refs, "")})

	check := func() {
		for revision, want := range map[string]string{
			"HEAD": head, "main": head, "v1.0.0": head, "1.*": head, "refs/pull/7/head": head, head: head, old: old,
		} {
			s := r.read(revision, nil)
			require.Equal(t, want, s.Commit, revision)
			require.Less(t, r.received.Load(), int64(1500), revision)
			require.Same(t, s, r.read(revision, s))
			require.Less(t, r.received.Load(), int64(500), revision)
			require.EqualValues(t, 1, r.requests.Load(), revision)
		}
		s := r.read(old, nil)
		require.Same(t, s, r.read(old[:8], s))
		require.Less(t, r.received.Load(), int64(500))
	}
	check()
	r.useSSH(t)
	check()
}

func TestCutOffListOfRefsIsAnError(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, r *repo) {
		r.commit(files{"a": "1"})
		r.git("tag", "v1.0.0")
		r.git("tag", "v1.1.0")
		lastLine := len("0000") + 40 + len(" refs/tags/v1.1.0\n")
		for _, lost := range []int{2, 4, 10, lastLine, 4 + lastLine, 1 << 20} {
			url := r.editAnswers(func(answer string) string {
				if strings.Contains(answer, "refs/tags/v1.1.0") {
					return answer[:max(0, len(answer)-lost)]
				}
				return answer
			})
			for _, revision := range []string{"1.*", "v1.1.0"} {
				require.NotRegexp(t, "correct the revision|push a commit", r.fail(url, revision, Auth{}).Error())
			}
		}
	})
}

func TestServerThatChangesWhatItOffers(t *testing.T) {
	r := newRepo(t)
	r.commit(files{"a": "1"})
	s := r.follow(nil)

	r.git("config", "uploadpack.allowFilter", "false")
	r.commit(files{"a": "2"})
	s = r.follow(s)

	for _, onlyProtocol0 := range []bool{true, false} {
		r.onlyProtocol0.Store(onlyProtocol0)
		for i := range 2 {
			r.commit(files{"a": fmt.Sprint(onlyProtocol0, i)})
			s = r.follow(s)
		}
		require.EqualValues(t, 2, r.requests.Load())
	}
}

func TestServerThatHandsOutOnlyTips(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, r *repo) {
		old := r.commit(files{"a": "1"})
		r.commit(files{"a": "2"})
		r.intercept = func(w http.ResponseWriter, body string) bool {
			if !strings.Contains(body, "want "+old) {
				return false
			}
			_, _ = io.WriteString(w, "0017ERR want not valid\n")
			return true
		}
		require.Equal(t, "1", string(at(r.read(old, nil), "a").Object.Data))
	})
}

func TestServerWithoutSideBandOrOffsetDeltas(t *testing.T) {
	r := newRepo(t)
	r.onlyProtocol0.Store(true)
	r.url = r.editAnswers(strings.NewReplacer("side-band", "none-band", "ofs-delta", "not-delta").Replace)
	text := noise(5000)
	r.commit(files{"a": text, "b": text + "b"})
	s := r.follow(nil)
	r.commit(files{"a": text + "a"})
	r.follow(s)
	require.Less(t, r.bytes.Load(), int64(1000))
}

func TestUnknownCommitFetchesNoHistory(t *testing.T) {
	r := newRepo(t)
	r.commit(files{"a": noise(5000)})
	require.ErrorContains(t, r.fail(r.url, strings.Repeat("a", 40), Auth{}), "check that it is pushed")
	require.Less(t, r.bytes.Load(), int64(500))
}

func TestSHA256IsRefusedByName(t *testing.T) {
	r := newRepo(t, "--object-format=sha256")
	head := r.commit(files{"a": "1"})
	overHTTP := r.url
	r.useSSH(t)
	for _, onlyProtocol0 := range []bool{true, false} {
		r.onlyProtocol0.Store(onlyProtocol0)
		require.ErrorContains(t, r.fail(overHTTP, "HEAD", Auth{}), "SHA-256 repositories")
		require.ErrorContains(t, r.fail(r.url, head, r.auth), "SHA-256 repositories")
	}
	_, err := Checkout(t.Context(), r.dir)
	require.ErrorContains(t, err, "SHA-256 repositories")
}
