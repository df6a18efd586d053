package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/pktline"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/transport"
	"github.com/skeema/knownhosts"
	"golang.org/x/crypto/ssh"
	"golang.org/x/net/proxy"
)

// An sshSession stands in for go-git's, which reads ~/.ssh/config and cannot be cancelled while it connects.
type sshSession struct {
	conn           net.Conn
	stopWatching   func() bool
	stdin          io.WriteCloser
	stdout, stderr io.Reader
}

func dialSSH(ctx context.Context, address *url.URL, auth Auth) (session, error) {
	host := net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), "22"))
	config, err := sshConfig(cmp.Or(address.User.Username(), "git"), host, auth)
	if err != nil {
		return nil, err
	}
	conn, err := dialTCP(ctx, host, auth)
	if err != nil {
		return nil, err
	}
	s := &sshSession{conn: conn, stopWatching: context.AfterFunc(ctx, func() { _ = conn.Close() })}
	if err := s.start(host, config, address.Path); err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

func dialTCP(ctx context.Context, host string, auth Auth) (net.Conn, error) {
	if auth.Proxy == "" {
		return proxy.Dial(ctx, "tcp", host)
	}
	address, err := parseProxy(auth.Proxy)
	if err != nil {
		return nil, err
	}
	socks, err := proxy.FromURL(address, proxy.Direct)
	if err != nil {
		return nil, errors.New("SSH needs a socks5:// proxy: change the repository Secret's proxy, or use an https URL")
	}
	dialer := proxy.NewPerHost(socks, proxy.Direct)
	dialer.AddFromString(auth.NoProxy)
	return dialer.DialContext(ctx, "tcp", host)
}

func sshConfig(user, host string, auth Auth) (*ssh.ClientConfig, error) {
	if auth.SSHKey == "" {
		return nil, errors.New("no SSH key: add a repository Secret with an sshPrivateKey for this URL")
	}
	signer, err := ssh.ParsePrivateKey([]byte(auth.SSHKey))
	if err != nil {
		return nil, fmt.Errorf("the repository Secret's sshPrivateKey: %w", err)
	}
	config := &ssh.ClientConfig{User: user, Auth: []ssh.AuthMethod{ssh.PublicKeys(signer)}}
	if auth.Insecure {
		config.HostKeyCallback = ssh.InsecureIgnoreHostKey()
		return config, nil
	}
	known, err := parseKnownHosts(auth.KnownHosts)
	if err != nil {
		return nil, fmt.Errorf("reading argocd-ssh-known-hosts-cm: %w", err)
	}
	config.HostKeyAlgorithms = known.HostKeyAlgorithms(host)
	config.HostKeyCallback = func(host string, remote net.Addr, key ssh.PublicKey) error {
		if err := known.HostKeyCallback()(host, remote, key); err != nil {
			return fmt.Errorf("host key %s is not trusted: verify it, then put it in argocd-ssh-known-hosts-cm: %w",
				ssh.FingerprintSHA256(key), err)
		}
		return nil
	}
	return config, nil
}

// parseKnownHosts goes through a file, since the library reads nothing else.
func parseKnownHosts(text string) (*knownhosts.HostKeyDB, error) {
	file, err := os.CreateTemp("", "ssh_known_hosts")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(text)
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	return knownhosts.NewDB(file.Name())
}

func (s *sshSession) start(host string, config *ssh.ClientConfig, path string) error {
	if strings.HasPrefix(path, "-") {
		return errors.New("the repository's path must not start with a dash")
	}
	if strings.HasPrefix(path, "/~") {
		path = path[1:]
	}
	conn, channels, requests, err := ssh.NewClientConn(s.conn, host, config)
	if negotiation, ok := errors.AsType[*ssh.AlgorithmNegotiationError](err); ok && negotiation.What == "host key" {
		return fmt.Errorf("the host has no key of a type that argocd-ssh-known-hosts-cm lists for it: %w", err)
	}
	if err != nil {
		return err
	}
	command, err := ssh.NewClient(conn, channels, requests).NewSession()
	if err != nil {
		return err
	}
	// These fail only once the command has started.
	s.stdin, _ = command.StdinPipe()
	s.stdout, _ = command.StdoutPipe()
	s.stderr, _ = command.StderrPipe()
	return command.Start("git-upload-pack '" + strings.ReplaceAll(path, "'", `'\''`) + "'")
}

func (s *sshSession) AdvertisedReferencesContext(context.Context) (*packp.AdvRefs, error) {
	refs := packp.NewAdvRefs()
	err := refs.Decode(io.LimitReader(s.stdout, maxUnpackedBytes))
	switch {
	case errors.Is(err, packp.ErrEmptyInput):
		reason, _ := bufio.NewReader(io.LimitReader(s.stderr, 512)).ReadString('\n')
		return nil, fmt.Errorf("the server said %q: check the URL, and that the repository Secret's key can read it",
			strings.TrimSpace(reason))
	case errors.Is(err, packp.ErrEmptyAdvRefs), err == nil && refs.IsEmpty():
		return nil, transport.ErrEmptyRemoteRepository
	}
	return refs, err
}

func (s *sshSession) UploadPack(_ context.Context, req *packp.UploadPackRequest) (*packp.UploadPackResponse, error) {
	var message bytes.Buffer
	err := errors.Join(
		req.UploadRequest.Encode(&message),
		req.UploadHaves.Encode(&message, false),
		pktline.NewEncoder(&message).EncodeString("done\n"),
	)
	if err != nil {
		return nil, err
	}
	if _, err := message.WriteTo(s.stdin); err != nil {
		return nil, err
	}
	_ = s.stdin.Close() // Fails if the server has already answered and left.
	response := packp.NewUploadPackResponse(req)
	return response, response.Decode(io.NopCloser(s.stdout))
}

func (s *sshSession) Close() error {
	defer s.stopWatching()
	if s.stdin != nil {
		// A flush tells a server that still waits for wants that there are none.
		_, _ = s.stdin.Write(pktline.FlushPkt)
	}
	return s.conn.Close()
}
