package render

import (
	"maps"
	"regexp"
	"slices"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/tmpl"
	"github.com/deltaset/deltaset/internal/yamltext"
)

// Argo CD takes pasted YAML that parses, even if not as it looks. So does deltaset, with a warning.

// pastedTexts returns a warning for each text of YAML within a set that has a suspect character.
func pastedTexts(set *argo.Set) (warnings []argo.FieldError) {
	_, _ = tmpl.Rewrite(set.Spec, func(text string, at *tmpl.Place) (string, error) {
		if suspect := yamltext.Suspect([]byte(text)); suspect != nil && holdsYAML.MatchString(at.Field()) {
			add(&warnings, "spec."+at.Field(), "%v", suspect)
		}
		return text, nil
	})
	return warnings
}

var holdsYAML = regexp.MustCompile(`^templatePatch$|\.list\.elementsYaml$|\.helm\.values$`)

// rowWarnings counts the rows that have each warning, so that a file's warning goes when the file is mended.
type rowWarnings map[string]int

func (w rowWarnings) count(r *row, by int) {
	if r == nil || r.warning == nil {
		return
	}
	if w[*r.warning] += by; w[*r.warning] == 0 {
		delete(w, *r.warning)
	}
}

func (w rowWarnings) first() []string {
	if len(w) == 0 {
		return nil // even sorting nothing allocates, and this runs for every event
	}
	return slices.Sorted(maps.Keys(w))[:min(len(w), maxWarnings)]
}
