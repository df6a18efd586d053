package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"strings"

	"github.com/skeema/knownhosts"
	"golang.org/x/crypto/ssh"
	"golang.org/x/net/proxy"
)

// An sshConnection stands in for go-git's session, which reads ~/.ssh/config and cannot be cancelled while it connects.
type sshConnection struct {
	conn         net.Conn
	stopWatching func() bool
	stdin        io.WriteCloser
	stdout       *bufio.Reader
	stderr       io.Reader
}

func dialSSH(ctx context.Context, address *url.URL, auth Auth) (connection, error) {
	host := net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), "22"))
	config, err := sshConfig(cmp.Or(address.User.Username(), "git"), host, auth)
	if err != nil {
		return nil, err
	}
	conn, err := dialTCP(ctx, host, auth)
	if err != nil {
		return nil, err
	}
	s := &sshConnection{conn: conn, stopWatching: context.AfterFunc(ctx, func() { _ = conn.Close() })}
	if err := s.start(host, config, address.Path); err != nil {
		s.close()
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

func (s *sshConnection) start(host string, config *ssh.ClientConfig, path string) error {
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
	// Like git, this waits for no reply. A server that does not take the variable speaks protocol 0.
	variable := struct{ Name, Value string }{"GIT_PROTOCOL", wantedProtocol}
	if _, err := command.SendRequest("env", false, ssh.Marshal(variable)); err != nil {
		return err
	}
	// These fail only once the command has started.
	s.stdin, _ = command.StdinPipe()
	stdout, _ := command.StdoutPipe()
	s.stdout = bufio.NewReader(stdout)
	s.stderr, _ = command.StderrPipe()
	return command.Start("git-upload-pack '" + strings.ReplaceAll(path, "'", `'\''`) + "'")
}

func (s *sshConnection) advertisement(context.Context) (io.ReadCloser, error) {
	answer, err := s.answer()
	if err != nil {
		return nil, fmt.Errorf("%w: check the URL, and that the repository Secret's key can read it", err)
	}
	return answer, nil
}

func (s *sshConnection) send(_ context.Context, request []byte, isLast bool) (io.ReadCloser, error) {
	if _, err := s.stdin.Write(request); err != nil {
		return nil, err
	}
	if isLast {
		_ = s.stdin.Close() // Fails if the server has already answered and left.
	}
	return s.answer()
}

// answer waits for the server to start one. A server that leaves instead may have said why.
func (s *sshConnection) answer() (io.ReadCloser, error) {
	if _, err := s.stdout.Peek(1); err == nil {
		return io.NopCloser(s.stdout), nil
	}
	reason, _ := bufio.NewReader(io.LimitReader(s.stderr, 512)).ReadString('\n')
	if reason == "" {
		return nil, errCutOff
	}
	return nil, &refusal{reason: reason}
}

func (s *sshConnection) canSkipAdvertisement() bool { return false }

func (s *sshConnection) close() {
	defer s.stopWatching()
	if s.stdin != nil {
		// A flush tells a server that still waits for a request that there is none.
		_, _ = io.WriteString(s.stdin, flushPacket)
	}
	_ = s.conn.Close()
}
