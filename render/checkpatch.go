package render

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/tmpl"
)

// varying stands for a placeholder in the outline of a patch. To YAML it is a word.
const varying = "_varying_"

var varyingLine = regexp.MustCompile(`(?m)^[ \t]*(` + varying + `[ \t]*)+$`)

// A patchOutline is what a templatePatch shows before it is rendered, with all its branches taken.
type patchOutline struct {
	// top is nil for an empty patch. Its maps may repeat a key.
	top *yaml.Node
	// partial says that the patch may also set what the outline does not show.
	partial bool
}

func outlinePatch(set *argo.Set, engine *tmpl.Engine) patchOutline {
	if set.Spec.TemplatePatch == nil {
		return patchOutline{}
	}
	text, whole := engine.Outline(*set.Spec.TemplatePatch, varying)
	var document yaml.Node
	err := yaml.Unmarshal([]byte(varyingLine.ReplaceAllString(text, "")), &document)
	outline := patchOutline{partial: !whole || err != nil || varyingLine.MatchString(text)}
	if len(document.Content) > 0 {
		outline.top = document.Content[0]
	}
	return outline
}

// find returns the values at a path, and whether the patch may have others there.
func (p patchOutline) find(path ...string) (values []*yaml.Node, more bool) {
	if more = p.partial; p.top != nil {
		values = []*yaml.Node{p.top}
	}
	for _, name := range path {
		var inner []*yaml.Node
		for _, node := range values {
			more = more || node.Kind != yaml.MappingNode
			eachEntry(node, func(key, value *yaml.Node) {
				more = more || strings.Contains(key.Value, varying) || key.Value == "<<" || key.Value == "$patch"
				if key.Value == name {
					inner = append(inner, value)
				}
			})
		}
		values = inner
	}
	return values, more
}

func (p patchOutline) maySet(path ...string) bool {
	values, more := p.find(path...)
	return more || len(values) > 0
}

func eachEntry(node *yaml.Node, visit func(key, value *yaml.Node)) {
	for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
		visit(node.Content[i], node.Content[i+1])
	}
}

// metadata returns the labels or the annotations of a patch, as a template would have them.
func (p patchOutline) metadata(field string) map[string]string {
	entries := map[string]string{}
	nodes, _ := p.find("metadata", field)
	for _, node := range nodes {
		eachEntry(node, func(key, value *yaml.Node) {
			text := value.Value
			switch {
			case value.Tag == "!!null" && !p.partial:
				return // it removes the key
			case value.Tag == "!!null", value.Kind != yaml.ScalarNode, value.Line != key.Line:
				text = varying // a block may have joined its branches here
			}
			entries[strings.ReplaceAll(key.Value, varying, "{{}}")] = strings.ReplaceAll(text, varying, "{{}}")
		})
	}
	return entries
}

// patchAnnotations finds the faults that a running set would show only once it has a row.
func (c *checker) patchAnnotations() {
	patched := argo.Metadata{Labels: c.patch.metadata("labels"), Annotations: c.patch.metadata("annotations")}
	for key := range c.set.Spec.Template.Metadata.Annotations {
		delete(patched.Labels, key) // a label may repeat an annotation
	}
	for _, fault := range argo.CheckMetadata(&patched, argo.InTemplate) {
		add(&c.Errors, patchField, "%v", fault)
	}
}

// patchSyntax finds a plain patch that no row can make YAML of, because of its Go template syntax.
func (c *checker) patchSyntax() {
	if c.set.Spec.GoTemplate || c.set.Spec.TemplatePatch == nil {
		return
	}
	text, _ := c.e.engine.Outline(*c.set.Spec.TemplatePatch, "0") // a value in JSON too
	actions := slices.DeleteFunc(tmpl.GoActions(text), notTheCause.MatchString)
	if _, err := parsePatch(onlyStandIns.ReplaceAllString(text, "")); err != nil && len(actions) > 0 {
		add(&c.Errors, patchField, "%s (%v)", goSyntaxHint(actions[0]), err)
	}
}

var onlyStandIns = regexp.MustCompile(`(?m)^[ \t0]+$`)
