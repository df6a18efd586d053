package git

import (
	"context"
	"path"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
)

// Tokens gives the passwords with which git reads as a GitHub App, or with deltaset's own credential.
type Tokens interface {
	GitToken(ctx context.Context, secret map[string]string, account string) (string, error)
	OwnGitToken(ctx context.Context, namespace, host, account string) (token, origin string, err error)
}

// access returns where to read a repository, and with what.
func (c commits) access(ctx context.Context, key fact.Git) (url string, auth Auth, err error) {
	host, repo := Locate(key.URL)
	secret, account := c.secretFor(key)
	auth = Auth{
		Username: secret["username"], Password: secret["password"], BearerToken: secret["bearerToken"],
		SSHKey: secret["sshPrivateKey"], ClientCert: secret["tlsClientCertData"], ClientKey: secret["tlsClientCertKey"],
		Proxy: secret["proxy"], NoProxy: secret["noProxy"],
		Insecure:   secret["insecure"] == "true" || secret["insecureIgnoreHostKey"] == "true",
		KnownHosts: c.store.ConfigMap(inputs.KnownHostsMap).Value("ssh_known_hosts"),
		CA:         c.store.ConfigMap(inputs.CertificatesMap).Value(host),
	}
	url = key.URL
	var token, origin string
	switch cloud := cloudIdentityOf(secret); {
	case auth.Password+auth.BearerToken+auth.SSHKey != "":
	case secret["githubAppPrivateKey"] != "":
		token, err = c.tokens.GitToken(ctx, secret, account)
	case cloud != cloudIdentity{}:
		err = c.signIn(ctx, cloud, &auth)
	case !inputs.HasCredentials(secret) && !hasLogin(url):
		// The token goes to its own origin alone, whatever scheme and port the set names.
		token, origin, err = c.tokens.OwnGitToken(ctx, key.Namespace, host, account)
		if token != "" {
			url = origin + "/" + repo + ".git"
		}
	}
	if token != "" {
		auth.Username, auth.Password = "x-access-token", token
	}
	return url, auth, err
}

// secretFor returns the values of a repository's Secret, and the account that they are for.
// Argo CD reads every submodule with the Secret of the generator's repository. Here that Secret serves only a
// submodule on the same server, and only one that has no credentials of its own.
func (c commits) secretFor(key fact.Git) (secret map[string]string, account string) {
	secret = c.store.Repository(key.URL, key.Project)
	if !inputs.HasCredentials(secret) && !hasLogin(key.URL) && sameServer(key.Superproject, key.URL) {
		lent := c.store.Repository(key.Superproject, key.Project)
		if inputs.HasCredentials(lent) {
			return lent, accountOf(key.Superproject)
		}
		if len(secret) == 0 {
			secret = lent // for its proxy, or its trust in the server
		}
	}
	return secret, accountOf(key.URL)
}

func accountOf(url string) string {
	_, repo := Locate(url)
	return path.Dir(repo)
}
