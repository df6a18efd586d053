package plugin

import (
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/source"
)

var key = fact.Plugin{Namespace: "team", Set: "shop", ConfigMap: "plugin", Input: `{"parameters":{"env":"dev"}}`}

func newReader(t *testing.T, config map[string]any, plugin http.HandlerFunc) *source.Reader {
	server := httptest.NewServer(plugin)
	t.Cleanup(server.Close)
	values := map[string]any{"baseUrl": server.URL + "/", "token": "$plugin:token"}
	maps.Copy(values, config)
	store := inputs.NewStore("argocd", false)
	for _, object := range []map[string]any{
		{"kind": inputs.KindConfigMap, "data": values},
		{"kind": inputs.KindSecret, "stringData": map[string]any{"token": "hunter2\n"}},
	} {
		object["metadata"] = map[string]any{"namespace": "argocd", "name": "plugin"}
		require.NoError(t, store.Put(&unstructured.Unstructured{Object: object}))
	}
	return New(store, server.Client().Transport).Reader(key)
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func TestAPluginIsAskedAsArgoCDAsksIt(t *testing.T) {
	rows, err := newReader(t, nil, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		assert.Equal(t, "POST /api/v1/getparams.execute Bearer hunter2", r.Method+" "+r.URL.Path+" "+r.Header.Get("Authorization"))
		assert.JSONEq(t, `{"applicationSetName": "shop", "input": {"parameters": {"env": "dev"}}}`, string(body))
		answer(http.StatusOK, `{"output": {"parameters": [{"replicas": 3}]}}`)(w, r)
	}).Read(t.Context(), nil, nil)
	require.NoError(t, err)
	require.Equal(t, fact.RowList{{"replicas": 3.0}}, rows)
}

func TestANullResultIsNoRows(t *testing.T) {
	rows, err := newReader(t, nil, answer(http.StatusOK, `{"output": {"parameters": null}}`)).Read(t.Context(), nil, nil)
	require.NoError(t, err)
	require.Empty(t, rows)
}

func TestAFailureIsAnErrorWithoutTheToken(t *testing.T) {
	var reached atomic.Bool
	forbidden := func(http.ResponseWriter, *http.Request) { reached.Store(true) }
	elsewhere := httptest.NewServer(http.HandlerFunc(forbidden))
	defer elsewhere.Close()
	silent := func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.ReadAll(r.Body)
		<-r.Context().Done()
	}
	for _, c := range []struct {
		want   string
		config map[string]any
		plugin http.HandlerFunc
	}{
		{"answered 403", nil, answer(http.StatusForbidden, "hunter2 is wrong")},
		{"want an answer", nil, answer(http.StatusOK, "")},
		{"want an answer", nil, answer(http.StatusOK, `{"output": {"parameters": [1]}}`)},
		{"over 32 MiB", nil, answer(http.StatusOK, strings.Repeat(" ", maxAnswerBytes)+"{}")},
		{"refusing a redirect", nil, http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP},
		{"refusing a redirect", nil, http.RedirectHandler("/again", http.StatusTemporaryRedirect).ServeHTTP},
		{"deadline exceeded", map[string]any{"requestTimeout": "1"}, silent},
		{"requestTimeout in seconds", map[string]any{"requestTimeout": "1m"}, forbidden},
		{"needs a baseUrl", map[string]any{"baseUrl": ""}, forbidden},
		{"refers to a Secret", map[string]any{"token": "hunter2"}, forbidden},
		{`argocd/argocd-secret has no key "token"`, map[string]any{"token": "$token"}, forbidden},
	} {
		_, err := newReader(t, c.config, c.plugin).Read(t.Context(), nil, nil)
		require.ErrorContains(t, err, c.want)
		require.NotContains(t, err.Error(), "hunter2")
		require.False(t, reached.Load(), c.want)
	}
}

func TestAPluginUsesItsConfigMapAndItsSecret(t *testing.T) {
	reader := newReader(t, nil, answer(http.StatusOK, ""))
	uses := func(kind, namespace, name string) bool {
		return reader.Uses(inputs.Change{Ref: inputs.Ref{Kind: kind, Namespace: namespace, Name: name}})
	}
	require.True(t, uses(inputs.KindConfigMap, "argocd", "plugin"))
	require.True(t, uses(inputs.KindSecret, "argocd", "plugin"))
	require.False(t, uses(inputs.KindSecret, "argocd", "other"))
	require.False(t, uses(inputs.KindConfigMap, "team", "plugin"))
}
