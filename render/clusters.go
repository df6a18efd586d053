package render

import (
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/tmpl"
)

func startClusters(at position, spec *argo.ClusterGenerator) (node, error) {
	selector, err := metav1.LabelSelectorAsSelector(metav1.AddLabelToSelector(spec.Selector.DeepCopy(), argo.SecretTypeLabel, "cluster"))
	if err != nil {
		return nil, fmt.Errorf("selector: %w", err)
	}
	selectsAll := len(spec.Selector.MatchLabels)+len(spec.Selector.MatchExpressions) == 0
	return newLeaf(at, func(l *leaf) (map[string]*row, error) {
		registry, err := read(&l.cell, fact.Registry{})
		if err != nil {
			return nil, err
		}
		byName := map[string]argo.Cluster{}
		for _, cluster := range registry.Clusters {
			if selector.Matches(labels.Set(cluster.Labels)) {
				byName[cluster.Name] = cluster
			}
		}
		var keys []string
		var matches []map[string]any
		addLocal := selectsAll
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			keys, matches = append(keys, subkey(at.key, "cluster ", name)), append(matches, at.clusterParams(byName[name]))
			addLocal = addLocal && byName[name].Server != argo.LocalServer
		}
		if addLocal {
			local := map[string]any{"name": argo.LocalName, "nameNormalized": argo.LocalName, "server": argo.LocalServer, "project": ""}
			keys, matches = append(keys, subkey(at.key, "local cluster")), append(matches, local)
		}
		rows := make(map[string]*row, len(matches))
		for i, params := range matches {
			if rows[keys[i]], err = at.withValues(&row{params: params}, spec.Values); err != nil {
				return nil, err
			}
		}
		if spec.FlatList {
			return map[string]*row{subkey(at.key, "all clusters"): {params: map[string]any{"clusters": matches}, untrusted: at.untrusted}}, nil
		}
		return rows, nil
	}), nil
}

func (at position) clusterParams(cluster argo.Cluster) map[string]any {
	metadata := map[string]any{}
	if len(cluster.Labels) > 0 {
		metadata["labels"] = cluster.Labels
	}
	if len(cluster.Annotations) > 0 {
		metadata["annotations"] = cluster.Annotations
	}
	return at.fromDecoded(map[string]any{
		"name": cluster.Name, "nameNormalized": tmpl.Normalize(cluster.Name),
		"server": cluster.Server, "project": cluster.Project, "metadata": metadata,
	})
}
