package inputs

import (
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	strictjson "sigs.k8s.io/json"

	"github.com/deltaset/deltaset/internal/argo"
)

// The document that `deltaset clusters` prints. No API server has its kind, so applying it can overwrite nothing.
const (
	KindKnownClusters = "KnownClusters"
	KnownClustersName = "clusters"

	knownClustersVersion = "deltaset.io/v1alpha1"
)

// KnownClusters stands for all the cluster Secrets of an Argo CD where there is no connection to it.
type KnownClusters struct {
	metav1.TypeMeta
	Metadata metav1.ObjectMeta `json:"metadata"`
	// Clusters is empty, and not nil, where there is only the local cluster.
	Clusters      []argo.Cluster `json:"clusters"`
	LocalDisabled bool           `json:"localDisabled,omitempty"`
}

func decodeKnownClusters(encoded []byte) (*KnownClusters, error) {
	const cure = "; write the file again with `deltaset clusters`"
	known := &KnownClusters{}
	unknown, err := strictjson.UnmarshalStrict(encoded, known, strictjson.DisallowUnknownFields)
	switch err = errors.Join(append(unknown, err)...); {
	case known.APIVersion != knownClustersVersion:
		return nil, errors.New("this deltaset reads only the apiVersion " + knownClustersVersion + cure)
	case err != nil:
		return nil, fmt.Errorf("%w"+cure, err)
	case known.Clusters == nil:
		return nil, errors.New("it has no list of clusters" + cure)
	}
	seen := map[string]bool{}
	for i, cluster := range known.Clusters {
		if cluster.Secret == "" || seen[cluster.Secret] {
			return nil, fmt.Errorf("clusters[%d] needs a secret of its own"+cure, i)
		}
		if cluster.Labels[argo.SecretTypeLabel] != "cluster" {
			return nil, fmt.Errorf("clusters[%d] needs the label %s: cluster"+cure, i, argo.SecretTypeLabel)
		}
		seen[cluster.Secret] = true
	}
	return known, nil
}

// KnownClusters returns the document that was put into the store, or nil.
func (s *Store) KnownClusters() *KnownClusters {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.known
}

// ExportClusters returns the document that stands for the store's cluster Secrets. It holds no credential.
func (s *Store) ExportClusters() *KnownClusters {
	known := &KnownClusters{
		TypeMeta: metav1.TypeMeta{APIVersion: knownClustersVersion, Kind: KindKnownClusters},
		Metadata: metav1.ObjectMeta{Name: KnownClustersName, Namespace: s.Namespace, Annotations: map[string]string{
			// These ask Argo CD, kustomize and Flux to pass over it, where they would fail on its kind.
			"argocd.argoproj.io/hook":           "Skip",
			"config.kubernetes.io/local-config": "true",
			"kustomize.toolkit.fluxcd.io/ssa":   "Ignore",
		}},
		Clusters: []argo.Cluster{}, LocalDisabled: s.Registry().LocalDisabled,
	}
	for _, secret := range s.Secrets(argo.SecretTypeLabel, "cluster") {
		known.Clusters = append(known.Clusters, redactedCluster(secret))
	}
	return known
}
