package k8s

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
)

// A network lies between a client and the API server. It counts the reads by name, and can fail.
type network struct {
	fetches atomic.Int32
	// down fails new requests, and noWatchList refuses to stream a first list, as Kubernetes does before 1.32.
	down, noWatchList atomic.Bool
	// cutAt, unless 0, is where every answer ends.
	cutAt atomic.Int64

	mu      sync.Mutex
	watches []io.Closer
}

type roundTripper func(*http.Request) (*http.Response, error)

func (r roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return r(request) }

func (n *network) to(config *rest.Config) *rest.Config {
	config = rest.CopyConfig(config)
	config.QPS = -1
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(request *http.Request) (*http.Response, error) {
			query := request.URL.Query()
			if n.down.Load() || n.noWatchList.Load() && query.Has("sendInitialEvents") {
				return nil, errors.New("the network is down")
			}
			if strings.HasPrefix(query.Get("fieldSelector"), "metadata.name=") {
				n.fetches.Add(1)
			}
			response, err := next.RoundTrip(request)
			if err == nil && query.Has("watch") {
				n.mu.Lock()
				defer n.mu.Unlock()
				n.watches = append(n.watches, response.Body)
			}
			if at := n.cutAt.Load(); err == nil && at > 0 {
				whole, _ := io.ReadAll(response.Body)
				response.Body.Close()
				response.Body = io.NopCloser(strings.NewReader(string(whole[:min(int(at), len(whole))])))
			}
			return response, err
		})
	})
	return config
}

// endWatches makes the client ask again, which is when the API server checks its rights.
func (n *network) endWatches() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, body := range n.watches {
		body.Close()
	}
	n.watches = nil
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	require.Eventually(t, done, patience, 10*time.Millisecond, what)
}

// watched returns a store that follows a cluster until the test ends.
func watched(t *testing.T, config *rest.Config, namespaces Namespaces, log zerolog.Logger) (*Cluster, *inputs.Store) {
	cluster, err := Connect(config, namespaces, log)
	require.NoError(t, err)
	t.Cleanup(cluster.Wait)
	store := inputs.NewStore(namespaces.Own, false)
	ctx, cancel := context.WithCancel(t.Context())
	defer time.AfterFunc(patience, cancel).Stop()
	require.NoError(t, cluster.Watch(ctx, store, false))
	return cluster, store
}

// restricted returns the configuration of an account of the namespace own, which has no rights until grant gives them.
func restricted(t *testing.T, kube *kubetest.Cluster, own string) *rest.Config {
	config, err := clientcmd.BuildConfigFromFlags("", kube.KubeconfigFor(t, own, "deltaset"))
	require.NoError(t, err)
	config.QPS = -1
	return config
}

// grant gives the account of own some verbs in a namespace, and waits until they hold.
func grant(t *testing.T, kube *kubetest.Cluster, own, namespace, verbs string) {
	kube.Apply(t, namespace, fmt.Sprintf(`
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: deltaset}, rules: [{apiGroups: ["*"], resources: ["*"], verbs: [%s]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: deltaset},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: deltaset}, subjects: [{kind: ServiceAccount, name: deltaset, namespace: %s}]}`, verbs, own))
	awaitRight(t, kube, own, namespace, true)
}

func revoke(t *testing.T, kube *kubetest.Cluster, own, namespace string) {
	kube.Delete(t, namespace, "RoleBinding", "deltaset")
	awaitRight(t, kube, own, namespace, false)
}

func awaitRight(t *testing.T, kube *kubetest.Cluster, own, namespace string, allowed bool) {
	cluster, err := Connect(restricted(t, kube, own), Namespaces{}, zerolog.Nop())
	require.NoError(t, err)
	await(t, "the rights to change", func() bool {
		_, err := cluster.Client().Resource(setsResource).Namespace(namespace).List(t.Context(), metav1.ListOptions{})
		return allowed && err == nil || !allowed && apierrors.IsForbidden(err)
	})
}

func dataObject(kind, name, labels, value string) string {
	field := map[string]string{inputs.KindSecret: "stringData", inputs.KindConfigMap: "data"}[kind]
	return fmt.Sprintf("{apiVersion: v1, kind: %s, metadata: {name: %s, labels: {%s}}, %s: {key: %s}}", kind, name, labels, field, value)
}

func TestOnlyTheSecretsAndConfigMapsInUseAreHeld(t *testing.T) {
	t.Parallel()
	for _, noWatchList := range []bool{false, true} {
		t.Run(fmt.Sprint("with a plain list: ", noWatchList), func(t *testing.T) {
			t.Parallel()
			kube, net := kubetest.Shared(t), &network{}
			net.noWatchList.Store(noWatchList)
			own := kube.Namespace(t)
			put := func(kind, name, labels, value string) { kube.Apply(t, own, dataObject(kind, name, labels, value)) }
			put(inputs.KindSecret, "east", argo.SecretTypeLabel+": cluster", "one")
			put(inputs.KindSecret, argo.MainSecret, "", "one")
			put(inputs.KindSecret, "token", "", "one")
			put(inputs.KindSecret, "unrelated", "", "one")
			put(inputs.KindConfigMap, inputs.KnownHostsMap, "", "one")
			put(inputs.KindConfigMap, "plugin", "", "one")
			grant(t, kube, own, own, "list, watch")
			_, store := watched(t, net.to(restricted(t, kube, own)), Namespaces{Own: own}, zerolog.Nop())
			heard := make(chan string, 100)
			defer store.Subscribe(func(c inputs.Change) { heard <- c.Name })()
			hear := func(name string) {
				t.Helper()
				await(t, "a change to "+name, func() bool { return len(heard) > 0 })
				require.Equal(t, name, <-heard)
			}
			value := func(data *inputs.Data, err error) string {
				t.Helper()
				require.NoError(t, err)
				return data.Value("key")
			}
			require.Len(t, store.Registry().Clusters, 1)
			require.Equal(t, "one", store.Secret(own, argo.MainSecret).Value("key"))
			require.Equal(t, "one", store.ConfigMap(inputs.KnownHostsMap).Value("key"))
			require.Nil(t, store.Secret(own, "token"))
			require.Nil(t, store.ConfigMap("plugin"))

			net.down.Store(true)
			_, err := store.FetchSecret(own, "token")
			require.ErrorContains(t, err, "/token cannot be read")
			net.down.Store(false)
			require.Equal(t, "one", value(store.FetchSecret(own, "token")))
			require.Equal(t, "one", value(store.FetchConfigMap("plugin")))
			require.Empty(t, value(store.FetchSecret(own, "later")))

			put(inputs.KindSecret, "unrelated", "", "two")
			put(inputs.KindSecret, "token", "", "two")
			hear("token")
			require.Equal(t, "two", value(store.FetchSecret(own, "token")))
			put(inputs.KindSecret, "later", "", "one")
			hear("later")
			require.Equal(t, "one", value(store.FetchSecret(own, "later")))
			kube.Delete(t, own, inputs.KindConfigMap, "plugin")
			hear("plugin")
			require.Empty(t, value(store.FetchConfigMap("plugin")))
			require.Nil(t, store.Secret(own, "unrelated"))

			put(inputs.KindSecret, "unrelated", argo.SecretTypeLabel+": cluster", "two")
			hear("unrelated")
			require.Len(t, store.Registry().Clusters, 2)
			put(inputs.KindSecret, "east", argo.SecretTypeLabel+": null", "one")
			hear("east")
			require.Len(t, store.Registry().Clusters, 1)
			require.Nil(t, store.Secret(own, "east"))

			net.down.Store(true)
			net.endWatches()
			kube.Delete(t, own, inputs.KindSecret, "token")
			net.down.Store(false)
			hear("token")
			require.Empty(t, value(store.FetchSecret(own, "token")))
			require.EqualValues(t, 2, net.fetches.Load(), "one for each object that was there before it was asked for")
		})
	}
}

func TestAListThatIsCutShortIsAnError(t *testing.T) {
	t.Parallel()
	kube, net := kubetest.Shared(t), &network{}
	own := kube.Namespace(t)
	kube.Apply(t, own, "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop}, spec: {}}")
	apps, err := newAPIApplications(net.to(kube.Config), nil, nil, zerolog.Nop())
	require.NoError(t, err)
	whole, err := apps.request(apps.client.Get(), own).DoRaw(t.Context())
	require.NoError(t, err)
	text := strings.TrimSpace(string(whole))
	for _, at := range []int{1, strings.Index(text, "[") + 1, len(text) / 2, strings.LastIndex(text, "]"), len(text) - 1} {
		net.cutAt.Store(int64(at))
		_, _, err := apps.in(own).list(t.Context(), metav1.ListOptions{})
		require.Error(t, err, text[:at])
	}
}

func TestAWatchGivesWhatIsUsedOfAnApplicationAndItsErrors(t *testing.T) {
	t.Parallel()
	kube := kubetest.Shared(t)
	own := kube.Namespace(t)
	kube.Apply(t, own, `{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop, labels: {team: a}}, spec: {project: p},
  status: {health: {status: Healthy}, sync: {status: Synced}, resources: [{name: a}]}}`)
	apps, err := newAPIApplications(kube.Config, nil, nil, zerolog.Nop())
	require.NoError(t, err)
	first := func(options metav1.ListOptions) watch.Event {
		events, err := apps.in(own).watch(t.Context(), options)
		require.NoError(t, err)
		defer events.Stop()
		return <-events.ResultChan()
	}
	want, err := apps.Get(t.Context(), own, "shop")
	require.NoError(t, err)
	require.NotEmpty(t, want.ManagedFields)
	want.ManagedFields = nil
	got := first(metav1.ListOptions{}).Object.(*application)
	want.TypeMeta = got.TypeMeta // the REST client clears it
	require.Equal(t, *want, got.Live)

	tooOld := first(metav1.ListOptions{ResourceVersion: "1"})
	require.Equal(t, watch.Error, tooOld.Type)
	require.True(t, apierrors.IsResourceExpired(apierrors.FromObject(tooOld.Object)), tooOld.Object)
}
