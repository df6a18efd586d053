package git

import (
	"context"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPrivateHTTPS(t *testing.T) {
	r := newRepo(t)
	commit := r.commit(files{"a": "a"})
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_, password, _ := request.BasicAuth()
		if password != "right" && request.Header.Get("Authorization") != "Bearer right" {
			http.Error(w, "refused "+password, http.StatusUnauthorized)
			return
		}
		r.ServeHTTP(w, request)
	}))
	defer server.Close()
	url := server.URL + "/repo"
	ca := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))

	for _, auth := range []Auth{{CA: ca, Username: "me", Password: "right"}, {CA: ca, BearerToken: "right"}, {Insecure: true, Password: "right"}} {
		s, err := r.reader.Read(t.Context(), url, "", auth, nil, nil)
		require.NoError(t, err)
		require.Equal(t, commit, s.Commit)
		_, err = r.reader.Read(t.Context(), url, commit, Auth{CA: ca}, s, nil)
		require.ErrorContains(t, err, "repository Secret")
	}
	require.Len(t, r.reader.transports.clones, 2)
	require.ErrorContains(t, r.fail(url, "", Auth{Password: "right"}), "certificate")

	_, err := r.reader.Read(t.Context(), strings.Replace(url, "//", "//me:right@", 1), "", Auth{CA: ca}, nil, nil)
	require.NoError(t, err)
	err = r.fail(strings.Replace(url, "//", "//hunter1:hunter2@", 1), "", Auth{CA: ca})
	require.NotContains(t, err.Error(), "hunter")
}

func TestRedirectToAnotherHostGetsNoCredential(t *testing.T) {
	r := newRepo(t)
	r.commit(files{"a": "a"})
	var leaked atomic.Bool
	other := serve(t, func(w http.ResponseWriter, request *http.Request) {
		if request.Header.Get("Authorization") != "" {
			leaked.Store(true)
		}
		r.ServeHTTP(w, request)
	})
	for _, target := range []string{other, strings.Replace(other, "127.0.0.1", "localhost", 1)} {
		first := serve(t, func(w http.ResponseWriter, request *http.Request) {
			http.Redirect(w, request, target+request.RequestURI, http.StatusFound)
		})
		_, err := r.reader.Read(t.Context(), first+"/repo", "", Auth{Password: "secret"}, nil, nil)
		require.NoError(t, err)
		require.False(t, leaked.Load())
	}
}

func TestMovedRepositoryIsFollowedUntilItsURLIsTakenAgain(t *testing.T) {
	old, moved := newRepo(t), newRepo(t)
	atOld, atMoved := old.commit(files{"a": "old"}), moved.commit(files{"a": "moved"})
	var redirects atomic.Bool
	old.url = serve(t, func(w http.ResponseWriter, request *http.Request) {
		if redirects.Load() {
			http.Redirect(w, request, strings.TrimSuffix(moved.url, "/repo")+request.RequestURI, http.StatusMovedPermanently)
			return
		}
		old.ServeHTTP(w, request)
	}) + "/repo"
	for _, want := range []string{atOld, atMoved, atMoved, atOld} {
		redirects.Store(want == atMoved)
		require.Equal(t, want, old.read("HEAD", nil).Commit)
	}
}

func TestRefusedRedirects(t *testing.T) {
	r := newRepo(t)
	r.commit(files{"a": "a"})
	login := serve(t, func(http.ResponseWriter, *http.Request) {}) + "/login"
	require.ErrorContains(t, r.fail(serve(t, http.RedirectHandler(login, http.StatusFound).ServeHTTP), "", Auth{}), "no repository")
	require.ErrorContains(t, r.fail(serve(t, http.RedirectHandler("/", http.StatusFound).ServeHTTP), "", Auth{}), "redirected 10 times")

	secure := httptest.NewTLSServer(http.RedirectHandler(r.url+"/info/refs?service=git-upload-pack", http.StatusFound))
	defer secure.Close()
	require.ErrorContains(t, r.fail(secure.URL, "", Auth{Insecure: true}), "from https to http")
	require.Zero(t, r.requests.Load())
}

func TestSameOrigin(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"https://git.test", "https://GIT.test:443"}:  true,
		{"http://git.test", "https://git.test"}:       true,
		{"https://git.test", "http://git.test"}:       false,
		{"http://git.test:8080", "https://git.test"}:  false,
		{"https://git.test", "https://git.test:8443"}: false,
		{"https://git.test", "https://a.git.test"}:    false,
	} {
		from, _ := parseURL(pair[0])
		to, _ := parseURL(pair[1])
		require.Equal(t, want, sameOrigin(from, to), pair)
	}
}

func TestProxySettings(t *testing.T) {
	transport, err := NewReader(&http.Transport{}).transports.get(Auth{Proxy: "http://proxy.test:3128", NoProxy: "direct.test"})
	require.NoError(t, err)
	via, err := transport.Proxy(httptest.NewRequest(http.MethodGet, "https://git.test/a", nil))
	require.NoError(t, err)
	require.Equal(t, "proxy.test:3128", via.Host)
	via, err = transport.Proxy(httptest.NewRequest(http.MethodGet, "https://direct.test/a", nil))
	require.NoError(t, err)
	require.Nil(t, via)
}

func TestTruncatedPackIsAnError(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, r *repo) {
		r.commit(files{"a": noise(5000), "b": noise(5000)})
		url := r.editAnswers(func(answer string) string {
			if strings.Contains(answer, "PACK") {
				return answer[:len(answer)-100]
			}
			return answer
		})
		require.ErrorContains(t, r.fail(url, "", Auth{}), "reading "+url)
	})
}

func TestCancelOverHTTP(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	url := serve(t, func(_ http.ResponseWriter, request *http.Request) {
		cancel()
		<-request.Context().Done()
	})
	_, err := NewReader(&http.Transport{}).Read(ctx, url+"/repo", "", Auth{}, nil, nil)
	require.ErrorIs(t, err, context.Canceled)
}
