package render

import (
	"encoding/json"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
)

func startPlugin(at position, spec *argo.PluginGenerator) node {
	input, err := json.Marshal(spec.Input)
	if err != nil {
		return at.failed(err)
	}
	set := at.e.set
	key := fact.Plugin{Namespace: set.Namespace, Set: set.Name, ConfigMap: spec.ConfigMapRef.Name, Input: string(input)}
	return newLeaf(at, func(l *leaf) (map[string]*row, error) {
		answer, err := read(&l.cell, key)
		if err != nil {
			return nil, err
		}
		rows := make(map[string]*row, len(answer))
		for i, decoded := range answer {
			params := at.fromDecoded(decoded)
			params["generator"] = map[string]any{"input": map[string]map[string]argo.JSON{"parameters": spec.Input.Parameters}}
			if rows[subkey(at.key, "answer ", i)], err = at.withValues(&row{params: params}, spec.Values); err != nil {
				return nil, err
			}
		}
		return rows, nil
	})
}
