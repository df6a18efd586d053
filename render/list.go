package render

import (
	"encoding/json"
	"fmt"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/tmpl"
	"github.com/deltaset/deltaset/internal/yamltext"
)

func startList(at position, spec *argo.ListGenerator) node {
	return newLeaf(at, func(*leaf) (map[string]*row, error) {
		elements := make([]map[string]any, len(spec.Elements))
		for i, raw := range spec.Elements {
			err := json.Unmarshal(raw.Raw, &elements[i])
			if err == nil && !at.goTemplate() {
				elements[i], err = plainElement(elements[i])
			}
			if err != nil {
				return nil, fmt.Errorf("elements[%d]: %w", i, err)
			}
		}
		if spec.ElementsYAML != "" {
			var more []map[string]any
			text := []byte(spec.ElementsYAML)
			if err := tmpl.ParseYAML(text, &more); err != nil {
				return nil, fmt.Errorf("elementsYaml must be a YAML list of maps: %w", yamltext.Explain(text, err))
			}
			elements = append(elements, more...)
		}
		rows := make(map[string]*row, len(elements))
		for i, params := range elements {
			rows[subkey(at.key, "element ", i)] = &row{params: params, untrusted: at.untrusted}
		}
		return rows, nil
	})
}

func plainElement(element map[string]any) (map[string]any, error) {
	params := make(map[string]any, len(element))
	for key, value := range element {
		if key != "values" {
			params[key] = value
			continue
		}
		values, isMap := value.(map[string]any)
		if !isMap {
			return nil, fmt.Errorf("values is %v; without goTemplate it must be a map of strings", value)
		}
		for name, inner := range values {
			params["values."+name] = inner
		}
	}
	for key, value := range params {
		if _, isText := value.(string); !isText {
			return nil, fmt.Errorf("%s is not a string; put it in quotes, or set goTemplate: true", key)
		}
	}
	return params, nil
}
