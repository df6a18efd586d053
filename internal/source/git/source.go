package git

import (
	"context"
	"errors"
	"net/http"
	"path"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/source"
)

// Tokens gives the passwords with which git reads as a GitHub App, or with deltaset's own credential.
type Tokens interface {
	GitToken(ctx context.Context, secret map[string]string, account string) (string, error)
	OwnGitToken(ctx context.Context, namespace, host, account string) (token, origin string, err error)
}

type commits struct {
	reader    *Reader
	store     *inputs.Store
	tokens    Tokens
	checkouts map[string]string
}

// New returns the source of commits. checkouts maps URLs to local folders that stand in for them, at any revision.
func New(store *inputs.Store, transport *http.Transport, tokens Tokens, checkouts map[string]string) source.Source {
	return commits{NewReader(transport), store, tokens, checkouts}
}

func (c commits) Reader(key fact.Key) *source.Reader {
	wanted, isGit := key.(fact.Git)
	if !isGit {
		return nil
	}
	host, repo := Locate(wanted.URL)
	return &source.Reader{
		Read: func(ctx context.Context, last fact.Value, _ []string) (fact.Value, error) {
			previous, _ := last.(*fact.Snapshot)
			return c.read(ctx, wanted, previous)
		},
		Uses:     c.store.AffectsRepositories,
		Final:    func(value fact.Value) bool { return value.(*fact.Snapshot).Commit == wanted.Revision },
		Topics:   source.RepoTopics(host, repo),
		Siblings: source.Topic{Host: host, Repo: repo}, // one commit can move a row from one revision to another
		ChangedBy: func(event *fact.Event) (string, bool) {
			followed := event.Ref != "" && Follows(wanted.Revision, event.Ref, event.IsDefaultBranch)
			return "", followed || source.ChangesAll(event)
		},
		Lags: func(value fact.Value, event *fact.Event) bool {
			snapshot := value.(*fact.Snapshot)
			return event.Kind == "push" && (event.Gone || snapshot.Tip != event.Commit && snapshot.Commit != event.Commit)
		},
	}
}

func (commits) Topics(event *fact.Event) []source.Topic { return source.EventTopics(event) }

func (c commits) read(ctx context.Context, key fact.Git, previous *fact.Snapshot) (*fact.Snapshot, error) {
	for url, dir := range c.checkouts {
		if SameRepository(url, key.URL) {
			return Checkout(ctx, dir)
		}
	}
	host, repo := Locate(key.URL)
	secret := c.store.Repository(key.URL, key.Project)
	auth := Auth{
		Username: secret["username"], Password: secret["password"], BearerToken: secret["bearerToken"],
		SSHKey: secret["sshPrivateKey"], ClientCert: secret["tlsClientCertData"], ClientKey: secret["tlsClientCertKey"],
		Proxy: secret["proxy"], NoProxy: secret["noProxy"],
		Insecure:   secret["insecure"] == "true" || secret["insecureIgnoreHostKey"] == "true",
		KnownHosts: c.store.ConfigMap(inputs.KnownHostsMap).Value("ssh_known_hosts"),
		CA:         c.store.ConfigMap(inputs.CertificatesMap).Value(host),
	}
	url := key.URL
	var token, origin string
	var err error
	switch {
	case secret["githubAppPrivateKey"] != "" && auth.Password+auth.BearerToken+auth.SSHKey == "":
		token, err = c.tokens.GitToken(ctx, secret, path.Dir(repo))
	case secret["gcpServiceAccountKey"] != "", secret["azureServicePrincipalClientSecret"] != "",
		secret["useAzureWorkloadIdentity"] == "true":
		err = errors.New("cloud identities in repository Secrets are not supported; " +
			"use a password, an SSH key or a GitHub App")
	case !inputs.HasCredentials(secret) && !hasLogin(url):
		// The token goes to its own origin alone, whatever scheme and port the set names.
		token, origin, err = c.tokens.OwnGitToken(ctx, key.Namespace, host, path.Dir(repo))
		if token != "" {
			url = origin + "/" + repo + ".git"
		}
	}
	if err != nil {
		return nil, err
	}
	if token != "" {
		auth.Username, auth.Password = "x-access-token", token
	}
	return c.reader.Read(ctx, url, key.Revision, auth, previous)
}
