package history

import (
	"encoding/json"
	"fmt"
	"strings"
)

// A Field is one value that differs. Before or After is absent where the field is.
type Field struct {
	Path   string `json:"path"`
	Before any    `json:"before,omitempty"`
	After  any    `json:"after,omitempty"`
}

// Lines shows the field as a diff does.
func (f Field) Lines() (lines []string) {
	for i, value := range []any{f.Before, f.After} {
		if value != nil {
			lines = append(lines, fmt.Sprintf("%c     %s: %s", "-+"[i], f.Path, AsJSON(value)))
		}
	}
	return lines
}

// AsJSON encodes a field's value or a parameter for people.
func AsJSON(value any) string {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it was decoded from JSON
	return strings.TrimSpace(encoded.String())
}
