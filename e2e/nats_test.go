package e2e

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	mathrand "math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nkeys"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/testing/proctest"
)

// natsConfigVariable makes the test binary a NATS server, so that a test can kill one.
const natsConfigVariable = "E2E_NATS_CONFIG"

func runNATS(config string) error {
	options, err := server.ProcessConfigFile(config)
	if err != nil {
		return err
	}
	s, err := server.NewServer(options)
	if err != nil {
		return err
	}
	s.ConfigureLogger()
	s.Start()
	s.WaitForShutdown()
	return nil
}

// A natsCluster is one or more servers that require TLS and a credentials file.
type natsCluster struct {
	t                         *testing.T
	dir, url, ca, credentials string
	servers                   []*proctest.Process
}

// useNATS gives the installation an external queue.
func (s *installation) useNATS(size int) *natsCluster {
	n := &natsCluster{t: s.T, dir: s.TempDir(), servers: make([]*proctest.Process, size)}
	tls, trust := n.issueCertificate(), n.issueCredentials()
	var clients, routes []string
	for range size {
		clients, routes = append(clients, spareAddress(s.T)), append(routes, spareAddress(s.T))
	}
	for i := range size {
		config := fmt.Sprintf("server_name: n%d\nlisten: %s\n%s\n%s\njetstream {store_dir: %q, sync_interval: always, max_file_store: 64GB}\n",
			i, clients[i], tls, trust, filepath.Join(n.dir, fmt.Sprint("store-", i)))
		if size > 1 {
			config += fmt.Sprintf("cluster {name: test, listen: %s, routes: [nats://%s], %s}\n", routes[i], strings.Join(routes, ", nats://"), tls)
		}
		n.write(fmt.Sprint(i, ".conf"), []byte(config))
		n.start(i)
	}
	n.url = "tls://" + strings.Join(clients, ",tls://")
	s.queue = []string{"--nats-url", n.url, "--nats-ca-file", n.ca, "--nats-credentials-file", n.credentials}
	return n
}

func (n *natsCluster) start(i int) {
	self, err := os.Executable()
	require.NoError(n.t, err)
	n.servers[i] = proctest.Command{Program: self, Env: []string{natsConfigVariable + "=" + filepath.Join(n.dir, fmt.Sprint(i, ".conf"))}}.Launch(n.t)
	n.servers[i].WaitLog(n.t, "Server is ready")
}

func (n *natsCluster) connect() jetstream.JetStream {
	conn, err := nats.Connect(n.url, nats.RootCAs(n.ca), nats.UserCredentials(n.credentials))
	require.NoError(n.t, err)
	n.t.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	require.NoError(n.t, err)
	return js
}

func (n *natsCluster) leaderOf(name string) int {
	stream, err := n.connect().Stream(n.t.Context(), name)
	require.NoError(n.t, err)
	i, err := strconv.Atoi(strings.TrimPrefix(stream.CachedInfo().Cluster.Leader, "n"))
	require.NoError(n.t, err)
	return i
}

func (n *natsCluster) write(name string, data []byte) string {
	path := filepath.Join(n.dir, name)
	require.NoError(n.t, os.WriteFile(path, data, 0o600))
	return path
}

// issueCertificate makes a certificate that is its own authority, and returns the servers' settings for it.
func (n *natsCluster) issueCertificate() string {
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(n.t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	require.NoError(n.t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	require.NoError(n.t, err)
	n.ca = n.write("cert.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}))
	keyFile := n.write("key.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))
	return fmt.Sprintf("tls {cert_file: %q, ca_file: %[1]q, key_file: %q, timeout: 10}", n.ca, keyFile)
}

// issueCredentials makes an operator, an account with JetStream and its user, and returns the servers' settings for them.
func (n *natsCluster) issueCredentials() string {
	identity := func(prefix nkeys.PrefixByte) (nkeys.KeyPair, string) {
		pair, err := nkeys.CreatePair(prefix)
		require.NoError(n.t, err)
		id, err := pair.PublicKey()
		require.NoError(n.t, err)
		return pair, id
	}
	sign := func(claims jwt.Claims, signer nkeys.KeyPair) string {
		token, err := claims.Encode(signer)
		require.NoError(n.t, err)
		return token
	}
	operator, operatorID := identity(nkeys.PrefixByteOperator)
	_, systemID := identity(nkeys.PrefixByteAccount)
	account, accountID := identity(nkeys.PrefixByteAccount)
	user, userID := identity(nkeys.PrefixByteUser)
	claims := jwt.NewAccountClaims(accountID)
	claims.Limits.DiskStorage, claims.Limits.MemoryStorage = jwt.NoLimit, jwt.NoLimit
	seed, err := user.Seed()
	require.NoError(n.t, err)
	credentials, err := jwt.FormatUserConfig(sign(jwt.NewUserClaims(userID), account), seed)
	require.NoError(n.t, err)
	n.credentials = n.write("user.creds", credentials)
	return fmt.Sprintf("operator: %q\nsystem_account: %s\nresolver: MEMORY\nresolver_preload {%[2]s: %q, %s: %q}",
		sign(jwt.NewOperatorClaims(operatorID), operator), systemID, sign(jwt.NewAccountClaims(systemID), operator), accountID, sign(claims, operator))
}

var (
	firstPort  = 10_000 + mathrand.Int32N(20_000)
	portsGiven atomic.Int32
)

// spareAddress picks below the ports that the system hands out, so that it is still free when its server starts again.
func spareAddress(t *testing.T) string {
	for range 100 {
		if listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", firstPort+portsGiven.Add(1))); err == nil {
			require.NoError(t, listener.Close())
			return listener.Addr().String()
		}
	}
	require.FailNow(t, "no port is free")
	return ""
}
