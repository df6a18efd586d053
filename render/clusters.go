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

func startClusters(at position, spec *argo.ClusterGenerator) node {
	onlyClusters := metav1.AddLabelToSelector(spec.Selector.DeepCopy(), argo.SecretTypeLabel, "cluster")
	selector, err := metav1.LabelSelectorAsSelector(onlyClusters)
	if err != nil {
		return at.failed(fmt.Errorf("selector: %w", err))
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
			const name = argo.LocalName
			local := map[string]any{"name": name, "nameNormalized": name, "server": argo.LocalServer, "project": ""}
			keys, matches = append(keys, subkey(at.key, "local cluster")), append(matches, local)
		}
		rows := make(map[string]*row, len(matches))
		for i, params := range matches {
			if rows[keys[i]], err = at.withValues(&row{params: params}, spec.Values); err != nil {
				return nil, err
			}
		}
		if spec.FlatList {
			all := &row{params: map[string]any{"clusters": matches}, untrusted: at.untrusted}
			return map[string]*row{subkey(at.key, "all clusters"): all}, nil
		}
		return rows, nil
	})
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
