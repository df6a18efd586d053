package render

import (
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
)

const annotationsField = "metadata.annotations."

// eachTemplate visits the set's template and those of its generators.
func eachTemplate(set *argo.Set, visit func(template *argo.Application, field string, place argo.Place)) {
	visit(&set.Spec.Template, "spec.template", argo.InTemplate)
	eachGenerator(set.Spec.Generators, "spec", 0, func(g argo.Generator, field string, depth int) {
		place := argo.InTemplate
		if depth > 0 {
			place = argo.InChildTemplate
		}
		for _, k := range kindsOf(g) {
			if k.template != nil {
				visit(k.template, field+"."+k.name+".template", place)
			}
		}
	})
}

// annotationFaults returns the faults that show before rendering: those that freeze the set, and those that warn.
func annotationFaults(set *argo.Set) (freezing, warning []argo.FieldError) {
	add := func(prefix string, faults []argo.MetadataFault) {
		for _, fault := range faults {
			fault.Field = prefix + fault.Field
			if fault.Freezes {
				freezing = append(freezing, fault.FieldError)
			} else {
				warning = append(warning, fault.FieldError)
			}
		}
	}
	add("", set.MetadataFaults())
	eachTemplate(set, func(template *argo.Application, field string, place argo.Place) {
		add(field+".", argo.CheckMetadata(&template.Metadata, place))
	})
	return freezing, warning
}

// renderedFaults returns the faults that rendering has added to a template's, with their fields in the set.
func renderedFaults(set *argo.Set, template, rendered *argo.Metadata) (added []argo.MetadataFault) {
	for _, fault := range argo.CheckMetadata(rendered, argo.OnApplication) {
		value, isAnnotation := template.Annotations[fault.Key]
		_, isLabel := template.Labels[fault.Key]
		switch written := isAnnotation || isLabel; {
		case written && !fault.Freezes && value == rendered.Annotations[fault.Key] && !strings.Contains(value, "{{"):
			continue // the set has this warning already
		case written || set.Spec.TemplatePatch == nil:
			fault.Field = "spec.template." + fault.Field
		default:
			fault.FieldError = argo.FieldError{Field: patchField, Message: fault.Error()}
		}
		added = append(added, fault)
	}
	return added
}
