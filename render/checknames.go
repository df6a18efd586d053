package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/tmpl"
)

// A root is a generator at the top of a set, with the template that its rows are rendered by.
type root struct {
	generator argo.Generator
	template  *argo.Application
	// key starts the keys of its rows; field is its path in the set.
	key, field string
	// ownFields maps the fields that the generator's own template has to their paths in the set.
	ownFields map[string]string
}

func rootsOf(set *argo.Set) (roots []root) {
	for i, g := range set.Spec.Generators {
		for _, k := range kindsOf(g) {
			template, _ := overlay(k.template, set.Spec.Template) // knownRows reports its error
			r := root{generator: g, template: template, ownFields: map[string]string{}}
			r.key, r.field = fmt.Sprintf("%s[%d]", k.name, i), fmt.Sprintf("spec.generators[%d].%s", i, k.name)
			_, _ = tmpl.Rewrite(k.template, func(text string, at *tmpl.Place) (string, error) {
				r.ownFields[at.Field()] = r.field + ".template." + at.Field()
				return text, nil
			})
			roots = append(roots, r)
		}
	}
	return roots
}

// fieldOf returns where in the set a field of the root's template was written.
func (r root) fieldOf(field string) string {
	if own, isOwn := r.ownFields[field]; isOwn {
		return own
	}
	return "spec.template." + field
}

func (c *checker) ownMetadata() {
	if name := c.set.Name; name != "" && !isValidName(name) {
		add(&c.Errors, "metadata.name", "%s", invalidName(name))
	}
	if namespace := c.set.Namespace; namespace != "" && len(validation.IsDNS1123Label(namespace)) > 0 {
		add(&c.Errors, "metadata.namespace", "%.100q is no valid namespace; use up to 63 lower-case letters, digits and "+
			"dashes, with a letter or digit at each end", namespace)
	}
	own := argo.Metadata{Labels: c.set.Labels, Annotations: c.set.Annotations}
	for _, fault := range slices.Concat(labelFaults(own.Labels, asItIs), annotationKeyFaults(own.Annotations, asItIs)) {
		add(&c.Errors, fault.Field, "%s", fault.Message)
	}
}

// constantParts finds what Kubernetes or Argo CD would refuse in an Application, whatever its row is.
func (c *checker) constantParts() {
	for _, root := range c.roots {
		meta := root.template.Metadata
		var faults []argo.FieldError
		refuse := func(field, message string) { faults = append(faults, argo.FieldError{Field: field, Message: message}) }
		switch {
		case c.patch.maySet("metadata", "name"):
		case meta.Name == "":
			refuse("metadata.name", "missing; add a name that differs between rows")
		case !isValidName(c.mildest(meta.Name)):
			refuse("metadata.name", invalidName(meta.Name))
		}
		if !c.patch.maySet("metadata", "labels") {
			faults = append(faults, labelFaults(meta.Labels, c.mildest)...)
		}
		if !c.patch.maySet("metadata", "annotations") {
			faults = append(faults, annotationKeyFaults(meta.Annotations, c.mildest)...)
		}
		to := root.template.Spec.Destination
		// Of a name and a server, one may render to nothing.
		decided := !strings.Contains(to.Name+to.Server, "{{")
		patched := c.patch.maySet("spec", "destination", "name") || c.patch.maySet("spec", "destination", "server")
		if err := anyCluster.CheckDestination(to); err != nil && decided && !patched {
			refuse("spec.destination", err.Error())
		}
		if actions := tmpl.GoActions(to.Name + to.Server); len(actions) > 0 && !c.set.Spec.GoTemplate && !patched {
			refuse("spec.destination", goSyntaxHint(actions[0]))
		}
		if actions := tmpl.GoActions(root.template.Spec.Project); len(actions) > 0 && !c.set.Spec.GoTemplate {
			refuse("spec.project", goSyntaxHint(actions[0]))
		}
		if root.template.Spec.Project == "" {
			refuse("spec.project", "missing; name an AppProject, such as default")
		}
		for _, fault := range faults {
			add(&c.Errors, root.fieldOf(fault.Field), "%s", fault.Message)
		}
	}
}

// anyCluster refuses only a destination that no Argo CD would take.
var anyCluster = &argo.Registry{Partial: true}

// mildest fills in a template with what suits every kind of name.
func (c *checker) mildest(text string) string {
	outline, whole := c.e.engine.Outline(text, "a")
	if !whole || strings.Contains(text, "{{") && strings.Contains(outline, "\n") {
		return "a" // which lines a row gets is not known
	}
	return outline
}

func asItIs(text string) string { return text }

const keyRule = "is no valid key; use up to 63 letters, digits, dashes, underscores and dots, " +
	"with a letter or digit at each end, after an optional prefix such as example.com/"

func labelFaults(labels map[string]string, fill func(string) string) (faults []argo.FieldError) {
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		fault := argo.FieldError{Field: "metadata.labels." + key}
		switch {
		case len(validation.IsQualifiedName(fill(key))) > 0:
			fault.Message = fmt.Sprintf("%.300q %s", key, keyRule)
		case len(validation.IsValidLabelValue(fill(labels[key]))) > 0:
			fault.Message = fmt.Sprintf("%.300q is no valid value of a label; use up to 63 letters, digits, dashes, "+
				"underscores and dots, with a letter or digit at each end, or make it an annotation", labels[key])
		default:
			continue
		}
		faults = append(faults, fault)
	}
	return faults
}

func annotationKeyFaults(annotations map[string]string, fill func(string) string) (faults []argo.FieldError) {
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		if len(validation.IsQualifiedName(strings.ToLower(fill(key)))) > 0 {
			message := fmt.Sprintf("%.300q %s", key, keyRule)
			faults = append(faults, argo.FieldError{Field: annotationsField + key, Message: message})
		}
	}
	return faults
}
