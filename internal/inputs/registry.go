package inputs

import (
	"maps"
	"slices"

	"github.com/deltaset/deltaset/internal/argo"
)

// AffectsRegistry reports whether Registry may differ after a change.
func (s *Store) AffectsRegistry(c Change) bool {
	isSettings := c.Kind == KindConfigMap && c.Name == settingsMap
	isClusters := c.Kind == KindKnownClusters || c.IsSecretOfType("cluster")
	return c.Namespace == s.Namespace && (isSettings || isClusters || c.Kind == argo.KindProject)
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
