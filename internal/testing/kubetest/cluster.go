// Package kubetest runs a real etcd and kube-apiserver for tests, with Argo CD's
// resource types. Nothing else of Kubernetes runs: unless a test asks for
// StartWithCollector, no garbage is collected, and a deleted namespace never goes away.
package kubetest

import (
	"context"
	_ "embed" // for the CRDs
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/dynamic"
	corev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/deltaset/deltaset/internal/testing/proctest"
)

//go:embed crds.yaml
var crds string

// A Cluster is an API server. Config, Kubeconfig and Client have every permission.
type Cluster struct {
	Config     *rest.Config
	Kubeconfig string
	Client     dynamic.Interface

	dir        string
	durable    bool
	etcd, api  *proctest.Process
	collector  *proctest.Process
	apiCommand []string
	discovery  *discovery.DiscoveryClient
	mapper     *restmapper.DeferredDiscoveryRESTMapper
	controller controller
	cancel     context.CancelFunc
}

// Start gives a test a cluster of its own.
func Start(t testing.TB) *Cluster {
	t.Helper()
	return startOwn(t, &Cluster{})
}

// StartDurable is Start with an etcd that syncs its writes, so that they take as long as in production.
func StartDurable(t testing.TB) *Cluster {
	t.Helper()
	return startOwn(t, &Cluster{durable: true})
}

func startOwn(t testing.TB, c *Cluster) *Cluster {
	t.Helper()
	t.Cleanup(c.close)
	require.NoError(t, c.start())
	return c
}

var (
	shared      Cluster
	startShared = sync.OnceValue(shared.start)
)

// Shared returns the one cluster of this test process, whose TestMain must call Main.
// Tests keep apart by Namespace, and do not Stop it.
func Shared(t testing.TB) *Cluster {
	t.Helper()
	require.NoError(t, startShared())
	return &shared
}

// Main runs the tests, then removes the shared cluster. It is all that TestMain needs to do.
func Main(m *testing.M) {
	defer shared.close()
	m.Run()
}

func (c *Cluster) start() (err error) {
	if c.dir, err = os.MkdirTemp("", "kubetest-"); err != nil {
		return err
	}
	if err = c.startEtcd(); err != nil {
		return err
	}
	if c.Client, err = dynamic.NewForConfig(c.Config); err != nil {
		return err
	}
	if c.discovery, err = discovery.NewDiscoveryClientForConfig(c.Config); err != nil {
		return err
	}
	c.mapper = restmapper.NewDeferredDiscoveryRESTMapper(memory.NewMemCacheClient(c.discovery))
	if err = c.startAPIServer(); err != nil {
		return err
	}
	if err = c.applyYAML("", crds); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	c.cancel = cancel
	c.controller = controller{client: c.Client.Resource(applications), namespaces: map[string]*namespaceState{}}
	go wait.UntilWithContext(ctx, c.controller.follow, 50*time.Millisecond)
	c.Kubeconfig = filepath.Join(c.dir, "kubeconfig")
	return c.writeKubeconfig(c.Kubeconfig, c.Config.BearerToken, "")
}

func (c *Cluster) close() {
	if c.cancel != nil {
		c.cancel()
	}
	c.collector.Kill()
	c.api.Kill()
	c.etcd.Kill()
	_ = os.RemoveAll(c.dir)
}

// Stop kills the API server. Its data stays.
func (c *Cluster) Stop() { c.api.Kill() }

// Resume starts a stopped API server on the same port, and waits until it is ready.
func (c *Cluster) Resume(t testing.TB) {
	t.Helper()
	require.False(t, c.api.Running(), "the API server was not stopped")
	require.NoError(t, c.startAPIServer())
}

// KubeconfigFor returns the path of a kubeconfig for a service account, which it creates if need be.
func (c *Cluster) KubeconfigFor(t testing.TB, namespace, serviceAccount string) string {
	t.Helper()
	c.Apply(t, namespace, "{apiVersion: v1, kind: ServiceAccount, metadata: {name: "+serviceAccount+"}}")
	accounts := corev1.NewForConfigOrDie(c.Config).ServiceAccounts(namespace)
	granted, err := accounts.CreateToken(background, serviceAccount, &authenticationv1.TokenRequest{}, createOptions)
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, c.writeKubeconfig(path, granted.Status.Token, namespace))
	return path
}

func (c *Cluster) writeKubeconfig(path, token, namespace string) error {
	const name = "test"
	return clientcmd.WriteToFile(api.Config{
		Clusters:       map[string]*api.Cluster{name: {Server: c.Config.Host, CertificateAuthorityData: c.Config.CAData}},
		AuthInfos:      map[string]*api.AuthInfo{name: {Token: token}},
		Contexts:       map[string]*api.Context{name: {Cluster: name, AuthInfo: name, Namespace: namespace}},
		CurrentContext: name,
	}, path)
}
