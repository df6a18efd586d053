package inputs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
)

// AffectsRepositories reports whether the way to reach a git repository may differ after a change.
func (s *Store) AffectsRepositories(c Change) bool {
	isTrustMap := c.Kind == KindConfigMap && (c.Name == KnownHostsMap || c.Name == CertificatesMap)
	return c.Namespace == s.Namespace && (isTrustMap || c.IsSecretOfType("repository") || c.IsSecretOfType("repo-creds"))
}

// HasCredentials reports whether the values of a repository Secret hold a way to sign in.
// As in Argo CD, a key of Google's does not count.
func HasCredentials(values map[string]string) bool {
	keys := []string{
		"username", "password", "bearerToken", "sshPrivateKey", "tlsClientCertData", "githubAppPrivateKey",
		"azureServicePrincipalClientSecret",
	}
	return UsesWorkloadIdentity(values) || slices.ContainsFunc(keys, func(key string) bool { return values[key] != "" })
}

// UsesWorkloadIdentity reports whether a repository Secret has the pod sign in to Azure as itself.
func UsesWorkloadIdentity(values map[string]string) bool {
	uses, _ := strconv.ParseBool(values["useAzureWorkloadIdentity"])
	return uses
}

// Repository returns the values of the repository Secret for a URL, preferring one scoped to the project.
// If that has no credentials, they come from the repo-creds Secret with the longest prefix of the URL.
func (s *Store) Repository(url, project string) map[string]string {
	own := s.repositorySecret(url, project)
	if HasCredentials(own) {
		return own
	}
	url = comparableURL(url)
	var template map[string]string
	for _, secret := range s.Secrets(argo.SecretTypeLabel, "repo-creds") {
		prefix := comparableURL(secret.Values["url"])
		if coversURL(prefix, url) && len(prefix) > len(comparableURL(template["url"])) {
			template = secret.Values
		}
	}
	values := map[string]string{}
	for _, layer := range []map[string]string{template, own} {
		for key, value := range layer {
			if value != "" {
				values[key] = value
			}
		}
	}
	return values
}

// RegisteredURL returns a URL as its repository Secret spells it, if it has one. That is what a project's patterns see.
func (s *Store) RegisteredURL(url, project string) string {
	return cmp.Or(s.repositorySecret(url, project)["url"], url)
}

func (s *Store) repositorySecret(url, project string) (unscoped map[string]string) {
	url = comparableURL(url)
	for _, secret := range s.Secrets(argo.SecretTypeLabel, "repository") {
		scope := secret.Values["project"]
		sameURL := comparableURL(secret.Values["url"]) == url
		if sameURL && scope == project {
			return secret.Values
		}
		if sameURL && scope == "" && unscoped == nil {
			unscoped = secret.Values
		}
	}
	return unscoped
}

// coversURL is a test of prefixes, except that https://example.com does not cover https://example.com.evil.test.
func coversURL(prefix, url string) bool {
	rest, covers := strings.CutPrefix(url, prefix)
	_, afterScheme, _ := strings.Cut(prefix, "://")
	endsInHost := !strings.Contains(afterScheme, "/")
	sameHost := rest == "" || rest[0] == '/' || rest[0] == ':' && !strings.Contains(rest, "@")
	return covers && (!endsInHost || sameHost)
}

func comparableURL(url string) string {
	url = strings.ToLower(strings.TrimSpace(url))
	if user, rest, hasUser := strings.Cut(url, "@"); hasUser && !strings.Contains(url, "://") {
		url = "ssh://" + user + "@" + strings.Replace(rest, ":", "/", 1)
	}
	return strings.TrimSuffix(url, ".git")
}
