package render

import (
	"fmt"
	"maps"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/tmpl"
)

// withValues renders a generator's values with the row's own parameters, and adds them.
func (at position) withValues(r *row, values argo.Values) (*row, error) {
	r.untrusted = r.untrusted || at.untrusted
	if len(values) == 0 {
		return r, nil
	}
	run, rendered := at.e.engine.Start(r.data()), make(map[string]string, len(values))
	for key, text := range values {
		text, err := run.Text(text)
		if err != nil {
			return nil, fmt.Errorf("values.%s: %w", key, err)
		}
		rendered[key] = unmask(text)
	}
	at.addValues(r.params, rendered)
	return r, nil
}

func (at position) addValues(params map[string]any, values map[string]string) {
	if at.goTemplate() && len(values) > 0 {
		params["values"] = values
		return
	}
	for key, text := range values {
		params["values."+key] = text
	}
}

// fromDecoded makes parameters of decoded JSON: a shallow copy with goTemplate, and flat text without.
func (at position) fromDecoded(decoded map[string]any) map[string]any {
	if !at.goTemplate() {
		return tmpl.Flatten(decoded)
	}
	params := make(map[string]any, len(decoded)+1)
	maps.Copy(params, decoded)
	return params
}
