package inputs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
)

// ConfigMaps of Argo CD.
const (
	settingsMap     = "argocd-cm"
	ParametersMap   = "argocd-cmd-params-cm"
	KnownHostsMap   = "argocd-ssh-known-hosts-cm"
	CertificatesMap = "argocd-tls-certs-cm"
	GPGKeysMap      = "argocd-gpg-keys-cm"
)

// AffectsRegistry reports whether Registry may differ after a change.
func (s *Store) AffectsRegistry(c Change) bool {
	isSettings := c.Kind == KindConfigMap && c.Name == settingsMap
	isClusters := c.Kind == KindKnownClusters || c.IsSecretOfType("cluster")
	return c.Namespace == s.Namespace && (isSettings || isClusters || c.Kind == argo.KindProject)
}

// ArgoURL returns the address of Argo CD's page, if argocd-cm has it.
func (s *Store) ArgoURL() string {
	return strings.TrimRight(strings.TrimSpace(s.ConfigMap(settingsMap).Value("url")), "/")
}

// Registry returns Argo CD's clusters and projects.
func (s *Store) Registry() *argo.Registry {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.registry != nil {
		return s.registry
	}
	r := &argo.Registry{
		Projects:      map[string]*argo.Project{},
		LocalDisabled: s.data[Ref{KindConfigMap, s.Namespace, settingsMap}].Value("cluster.inClusterEnabled") == "false",
	}
	for ref, project := range s.projects {
		if ref.Namespace == s.Namespace {
			r.Projects[ref.Name] = project
		}
	}
	r.Partial = s.fromFiles && len(r.Projects) == 0
	bySecret := map[string]argo.Cluster{}
	if known := s.known; known != nil && s.fromFiles { // a cluster's own Secrets are never out of date
		r.AllClusters, r.LocalDisabled = true, r.LocalDisabled || known.LocalDisabled
		for _, cluster := range known.Clusters {
			bySecret[cluster.Secret] = cluster
		}
	}
	for _, secret := range s.secretsLocked(argo.SecretTypeLabel, "cluster") {
		bySecret[secret.Name] = clusterOf(secret)
	}
	for _, name := range slices.Sorted(maps.Keys(bySecret)) {
		r.Clusters = append(r.Clusters, bySecret[name])
	}
	s.registry = r
	return r
}

func clusterOf(secret *Data) argo.Cluster {
	return argo.Cluster{
		Secret: secret.Name, Name: secret.Values["name"], Server: secret.Values["server"], Project: secret.Values["project"],
		Labels: secret.Labels, Annotations: secret.Annotations,
	}
}

// SplitReference reads "$key" or "$secret:key".
func SplitReference(reference string) (secret, key string) {
	secret, key, qualified := strings.Cut(strings.TrimPrefix(reference, "$"), ":")
	if !qualified {
		return argo.MainSecret, secret
	}
	return secret, key
}

// Resolve returns the value that "$key" or "$secret:key" refers to. It may wait, as FetchSecret does.
func (s *Store) Resolve(reference string) (string, error) {
	secret, key := SplitReference(reference)
	data, err := s.FetchSecret(s.Namespace, secret)
	if err != nil {
		return "", err
	}
	value := strings.TrimSpace(data.Value(key))
	if value == "" {
		return "", fmt.Errorf("the Secret %s/%s has no key %q; add it", s.Namespace, secret, key)
	}
	return value, nil
}

// WebhookSecrets returns GitHub's current webhook secret and, during a rotation, the previous one.
func (s *Store) WebhookSecrets() []string { return s.WebhookValues("github.secret") }

// WebhookValues is WebhookSecrets for any key of argocd-secret, given without its "webhook.".
func (s *Store) WebhookValues(key string) (secrets []string) {
	for _, key := range []string{"webhook." + key, "webhook." + key + ".previous"} {
		value := strings.TrimSpace(s.Secret(s.Namespace, argo.MainSecret).Value(key))
		if strings.HasPrefix(value, "$") {
			value, _ = s.Resolve(value) // a reference that leads nowhere is guessable, so it is no secret
		}
		if value != "" {
			secrets = append(secrets, value)
		}
	}
	return secrets
}

// AffectsRepositories reports whether the way to reach a git repository may differ after a change.
func (s *Store) AffectsRepositories(c Change) bool {
	isTrustMap := c.Kind == KindConfigMap && (c.Name == KnownHostsMap || c.Name == CertificatesMap)
	return c.Namespace == s.Namespace && (isTrustMap || c.IsSecretOfType("repository") || c.IsSecretOfType("repo-creds"))
}

// AffectsSignatures reports whether a project may take other commits for well signed after a change.
func (s *Store) AffectsSignatures(c Change, project string) bool {
	return c.Ref == Ref{argo.KindProject, s.Namespace, project} || c.Ref == Ref{KindConfigMap, s.Namespace, GPGKeysMap}
}

// GPGKeys returns the armored public keys that Argo CD knows, by id.
func (s *Store) GPGKeys() map[string]string { return cmp.Or(s.ConfigMap(GPGKeysMap), &Data{}).Values }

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
