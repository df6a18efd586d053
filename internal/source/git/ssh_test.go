package git

import (
	"context"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/pem"
	"io"
	"net"
	"os/exec"
	"slices"
	"testing"

	sshserver "github.com/gliderlabs/ssh"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"github.com/deltaset/deltaset/internal/testing/gittest"
)

func newKey(t *testing.T) (ssh.Signer, string) {
	_, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	signer, err := ssh.NewSignerFromKey(private)
	require.NoError(t, err)
	block, err := ssh.MarshalPrivateKey(private, "")
	require.NoError(t, err)
	return signer, string(pem.EncodeToMemory(block))
}

// serveSSH also has a host key of a type that clients prefer, which the returned Auth does not know.
func serveSSH(t *testing.T, handler sshserver.Handler) (host string, auth Auth) {
	hostKey, _ := newKey(t)
	clientKey, clientPEM := newKey(t)
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	preferred, err := ssh.NewSignerFromKey(private)
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	server := &sshserver.Server{
		Handler: handler, HostSigners: []sshserver.Signer{preferred, hostKey},
		PublicKeyHandler: func(ctx sshserver.Context, key sshserver.PublicKey) bool {
			return ctx.User() == "deploy" && sshserver.KeysEqual(key, clientKey.PublicKey())
		},
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	host = listener.Addr().String()
	hashed := knownhosts.HashHostname(knownhosts.Normalize(host))
	return host, Auth{SSHKey: clientPEM, KnownHosts: hashed + " " + string(ssh.MarshalAuthorizedKey(hostKey.PublicKey()))}
}

// useSSH makes the repository's URL one of an SSH server.
func (r *repo) useSSH(t *testing.T) (host string) {
	host, r.auth = serveSSH(t, r.uploadPack)
	r.url = "ssh://deploy@" + host + r.dir
	return host
}

func (r *repo) uploadPack(s sshserver.Session) {
	r.requests.Add(1)
	command := exec.Command("git", "upload-pack", s.Command()[1])
	command.Env, command.Stdout, command.Stderr = gittest.Environment, countingWriter{s, &r.received}, s.Stderr()
	if !r.onlyProtocol0.Load() {
		command.Env = slices.Concat(gittest.Environment, s.Environ())
	}
	stdin, _ := command.StdinPipe()
	go func() {
		_, _ = io.Copy(stdin, s)
		_ = stdin.Close()
	}()
	_ = command.Run()
}

func TestPrivateSSH(t *testing.T) { inBothProtocols(t, testPrivateSSH) }

func testPrivateSSH(t *testing.T, r *repo) {
	overHTTP := r.url
	host := r.useSSH(t)
	url, auth := r.url, r.auth
	r.url = overHTTP
	require.ErrorContains(t, r.fail(url, "", auth), "push a commit")

	old := r.commit(files{"a": "1", "same": "same"})
	first, err := r.reader.Read(t.Context(), url, "", auth, nil, nil)
	require.NoError(t, err)
	r.commit(files{"a": "2"})
	second, err := r.reader.Read(t.Context(), url, "main", auth, first, nil)
	require.NoError(t, err)
	require.Equal(t, r.follow(nil), second)
	require.Same(t, at(first, "same").Object, at(second, "same").Object)
	pinned, err := r.reader.Read(t.Context(), url, old[:10], auth, second, nil)
	require.NoError(t, err)
	require.Equal(t, first, pinned)
	_, err = r.reader.Read(t.Context(), url, "", Auth{SSHKey: auth.SSHKey, Insecure: true}, nil, nil)
	require.NoError(t, err)

	stranger, strangerPEM := newKey(t)
	changed := knownhosts.Line([]string{host}, stranger.PublicKey())
	require.ErrorContains(t, r.fail(url, "", Auth{SSHKey: auth.SSHKey}), "argocd-ssh-known-hosts-cm")
	require.ErrorContains(t, r.fail(url, "", Auth{SSHKey: auth.SSHKey, KnownHosts: changed}), "argocd-ssh-known-hosts-cm")
	require.ErrorContains(t, r.fail(url, "", Auth{KnownHosts: auth.KnownHosts}), "add a repository Secret")
	require.ErrorContains(t, r.fail(url, "", Auth{SSHKey: strangerPEM, KnownHosts: auth.KnownHosts}), "unable to authenticate")
	require.ErrorContains(t, r.fail(url+"/it's gone", "", auth), "check the URL")
}

func TestCancelOverSSH(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	host, auth := serveSSH(t, func(s sshserver.Session) {
		cancel()
		<-s.Context().Done()
	})
	_, err := NewReader(nil).Read(ctx, "ssh://deploy@"+host+"/repo", "", auth, nil, nil)
	require.ErrorIs(t, err, context.Canceled)
}
