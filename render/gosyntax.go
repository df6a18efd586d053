package render

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/tmpl"
)

// Without goTemplate, Go template syntax stays as it is. It then fails as something else, or reaches an Application.

const staysAsItIs = "is Go template syntax, which stays as it is without goTemplate; set goTemplate: true"

// Of the fields that make an Application invalid, the errors quote all but this one, which makes names collide.
const targetField = "spec.template." + annotationsField + argo.TargetAnnotation

var (
	// These show an action of Helm's or Prometheus', or one that only continues a block.
	notTheCause = regexp.MustCompile(`\.(Values|Release|Chart|Capabilities|Files|Template)\b|\$(labels|value)\b|` +
		`^{{[-\s]*(include|tpl|template|end)\b`)
	// A generator only passes these on, so they cannot make it fail.
	passedOn  = regexp.MustCompile(`\.(template\.|values\.|elements\[)`)
	onlyAName = regexp.MustCompile(`^{{\s*\.[\w.]+\s*}}$`)
)

func goSyntaxHint(action string) string {
	hint := fmt.Sprintf("%.80s %s", strings.Join(strings.Fields(action), " "), staysAsItIs)
	if onlyAName.MatchString(action) {
		hint += ", or drop the dot"
	}
	return hint
}

// findGoSyntax notes the texts of a plain set that have Go template syntax, and warns of those meant for the set.
func (e *Evaluator) findGoSyntax() {
	if e.set.Spec.GoTemplate {
		return
	}
	e.goSyntax = slices.DeleteFunc(templatesIn(e.set.Spec, "spec."), func(text placedText) bool {
		return len(tmpl.GoActions(text.text)) == 0
	})
	if len(e.goSyntax) == 0 {
		return
	}
	c := checker{set: e.set, e: New(e.options, unknownFacts{}, nil), roots: rootsOf(e.set)}
	c.e.set, c.e.engine, c.e.policy = e.set, e.engine, e.policy
	c.parameters()
	for _, warning := range c.goSyntax {
		e.warn(warning.Error())
	}
}

// blameGoSyntax puts the cause before an error that quotes Go template syntax, or whose field has some.
// It leaves the error of a set with goTemplate as it is.
func (e *Evaluator) blameGoSyntax(field string, err error) error {
	if err == nil || e.set.Spec.GoTemplate || strings.Contains(err.Error(), staysAsItIs) {
		return err
	}
	actions := tmpl.GoActions(err.Error())
	for _, text := range e.goSyntax {
		if rest, within := strings.CutPrefix(text.field+".", field+"."); within && !passedOn.MatchString("."+rest) {
			actions = append(actions, slices.DeleteFunc(tmpl.GoActions(text.text), notTheCause.MatchString)...)
		}
	}
	if len(actions) == 0 {
		return err
	}
	return fmt.Errorf("%s (%w)", goSyntaxHint(actions[0]), err)
}

// fault is the error of a field of the set.
func (e *Evaluator) fault(field, message string) argo.FieldError {
	return argo.FieldError{Field: field, Message: e.blameGoSyntax(field, errors.New(message)).Error()}
}
