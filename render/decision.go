package render

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
)

func startDecision(at position, spec *argo.DecisionGenerator) node {
	selector, err := metav1.LabelSelectorAsSelector(&spec.LabelSelector)
	if err != nil {
		return at.failed(fmt.Errorf("labelSelector: %w", err))
	}
	if (spec.Name == "") == selector.Empty() {
		return at.failed(errors.New("give either a name or a labelSelector"))
	}
	key := fact.Decisions{ConfigMap: spec.ConfigMapRef, Name: spec.Name, Selector: selector.String()}
	return newLeaf(at, func(l *leaf) (map[string]*row, error) {
		registry, err := read(&l.cell, fact.Registry{})
		if err != nil {
			return nil, err
		}
		decided, err := read(&l.cell, key)
		if err != nil {
			return nil, err
		}
		clusters := registry.Clusters
		if !slices.ContainsFunc(clusters, func(c argo.Cluster) bool { return c.Server == argo.LocalServer }) {
			clusters = append(slices.Clip(clusters), argo.Cluster{Name: argo.LocalName, Server: argo.LocalServer})
		}
		servers := map[string]string{}
		for _, cluster := range slices.Backward(clusters) {
			servers[cluster.Name] = strings.TrimRight(cluster.Server, "/")
		}
		rows, seen := map[string]*row{}, map[string]int{}
		for _, decision := range decided.Decisions {
			name := fmt.Sprint(decision[decided.MatchKey])
			server, known := servers[name]
			if !known || name == "" {
				continue
			}
			params := map[string]any{"name": name, "server": server}
			for field, value := range decision {
				params[field] = fmt.Sprint(value)
			}
			values := map[string]string{}
			for field, text := range spec.Values {
				values[field] = unmask(text)
			}
			at.addValues(params, values)
			seen[name]++
			rows[subkey(at.key, "decision ", seen[name], " for ", name)] = &row{params: params, untrusted: at.untrusted}
		}
		return rows, nil
	})
}
