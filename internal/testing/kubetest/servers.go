package kubetest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"

	"github.com/deltaset/deltaset/internal/testing/proctest"
)

// timeout is generous, since several test packages start servers at once.
const timeout = 2 * time.Minute

// startEtcd also prepares the API server's files, command and client configuration.
func (c *Cluster) startEtcd() error {
	bin, err := serverDir()
	if err != nil {
		return fmt.Errorf("get etcd and kube-apiserver (or set %s to their directory): %w", assetsVariable, err)
	}
	ports, portErr := freePorts(3)
	certificate, key, certErr := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	signingKey, keyErr := keyutil.MakeEllipticPrivateKeyPEM()
	if err := errors.Join(portErr, certErr, keyErr); err != nil {
		return err
	}
	c.Config = &rest.Config{
		Host: fmt.Sprint("https://127.0.0.1:", ports[0]), BearerToken: rand.Text(), QPS: -1,
		TLSClientConfig: rest.TLSClientConfig{CAData: certificate}, WarningHandler: rest.NoWarnings{},
	}
	tokens := []byte(c.Config.BearerToken + ",admin,admin,system:masters\n")
	in := func(name string) string { return filepath.Join(c.dir, name) }
	files := map[string][]byte{"tls.crt": certificate, "tls.key": key, "signing.key": signingKey, "tokens.csv": tokens}
	for name, content := range files {
		if err := os.WriteFile(in(name), content, 0o600); err != nil {
			return err
		}
	}

	clients, peers := fmt.Sprint("http://127.0.0.1:", ports[1]), fmt.Sprint("http://127.0.0.1:", ports[2])
	c.apiCommand = []string{
		filepath.Join(bin, "kube-apiserver"),
		"--etcd-servers", clients,
		"--bind-address", "127.0.0.1",
		"--secure-port", fmt.Sprint(ports[0]),
		"--tls-cert-file", in("tls.crt"),
		"--tls-private-key-file", in("tls.key"),
		"--token-auth-file", in("tokens.csv"),
		"--authorization-mode", "RBAC",
		"--service-account-issuer", c.Config.Host,
		"--service-account-key-file", in("signing.key"),
		"--service-account-signing-key-file", in("signing.key"),
		"--service-cluster-ip-range", "10.96.0.0/16",
		"--enable-priority-and-fairness=false",
		// A loopback address may be advertised only if nothing makes an endpoint of it.
		"--advertise-address", "127.0.0.1",
		"--endpoint-reconciler-type", "none",
	}
	c.etcd, err = proctest.Background(
		filepath.Join(bin, "etcd"), "--data-dir", in("etcd"), "--log-level", "warn",
		fmt.Sprint("--unsafe-no-fsync=", !c.durable),
		"--listen-client-urls", clients, "--advertise-client-urls", clients, "--listen-peer-urls", peers,
	)
	return err
}

func (c *Cluster) startAPIServer() (err error) {
	if c.api, err = proctest.Background(c.apiCommand...); err != nil {
		return err
	}
	err = poll(timeout, func(ctx context.Context) (bool, error) {
		if !c.api.Running() || !c.etcd.Running() {
			return false, errors.New("a server exited")
		}
		return c.discovery.RESTClient().Get().AbsPath("/readyz").Do(ctx).Error() == nil, nil
	})
	if err != nil {
		return fmt.Errorf("start the API server: %w\n%s\n%s", err, c.etcd.KillAndTail(), c.api.KillAndTail())
	}
	return nil
}

// freePorts holds each port until it has them all, so that they differ.
func freePorts(n int) (ports []int, err error) {
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		ports = append(ports, listener.Addr().(*net.TCPAddr).Port)
	}
	return ports, nil
}

func poll(limit time.Duration, done wait.ConditionWithContextFunc) error {
	return wait.PollUntilContextTimeout(context.Background(), 25*time.Millisecond, limit, true, done)
}
