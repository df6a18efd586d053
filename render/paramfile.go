package render

import (
	"errors"
	"fmt"
	"path"

	"github.com/deltaset/deltaset/internal/tmpl"
	"github.com/deltaset/deltaset/internal/yamltext"
)

// fileRows returns a row for each map in a git generator's file.
func (g *gitGenerator) fileRows(name string, data []byte) ([]*row, error) {
	g.at.e.work.FilesParsed++
	contents, err := mapsIn(data)
	if err != nil {
		return nil, fmt.Errorf("want a YAML or JSON map, or a list of maps: %w", yamltext.Explain(data, err))
	}
	rows := make([]*row, len(contents))
	for i, content := range contents {
		if rows[i], err = g.row(content, path.Dir(name), path.Base(name)); err != nil {
			return nil, err
		}
	}
	if suspect := yamltext.Suspect(data); suspect != nil && len(rows) > 0 {
		rows[0].warning = new(fmt.Sprintf("%s: %s in %s: %v", g.at.field, name, g.key, suspect))
	}
	return rows, nil
}

// mapsIn takes null for an empty map, as Argo CD does.
func mapsIn(data []byte) ([]map[string]any, error) {
	var parsed any
	if err := tmpl.ParseYAML(data, &parsed); err != nil {
		return nil, err
	}
	items, isList := parsed.([]any)
	if !isList {
		items = []any{parsed}
	}
	contents := make([]map[string]any, len(items))
	for i, item := range items {
		if contents[i], _ = item.(map[string]any); contents[i] == nil && item != nil {
			return nil, errors.New("found a value without a key")
		}
	}
	return contents, nil
}
