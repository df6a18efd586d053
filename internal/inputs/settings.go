package inputs

import (
	"cmp"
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

// ArgoURL returns the address of Argo CD's page, if argocd-cm has it.
func (s *Store) ArgoURL() string {
	return strings.TrimRight(strings.TrimSpace(s.ConfigMap(settingsMap).Value("url")), "/")
}

// AffectsSignatures reports whether a project may take other commits for well signed after a change.
func (s *Store) AffectsSignatures(c Change, project string) bool {
	return c.Ref == Ref{argo.KindProject, s.Namespace, project} || c.Ref == Ref{KindConfigMap, s.Namespace, GPGKeysMap}
}

// GPGKeys returns the armored public keys that Argo CD knows, by id.
func (s *Store) GPGKeys() map[string]string { return cmp.Or(s.ConfigMap(GPGKeysMap), &Data{}).Values }
