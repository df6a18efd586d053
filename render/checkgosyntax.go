package render

import (
	"slices"
	"strings"
	"unicode"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/tmpl"
)

// goSyntaxIn notes the first Go action of a plain text that seems meant for the set, and not for another program.
func (c *checker) goSyntaxIn(text placedText, given *paramTree) {
	actions := tmpl.GoActions(text.text)
	if len(actions) > 0 && freeText.MatchString(text.field) {
		rarelyForOthers := text.field == patchField || singleValue.MatchString(text.field)
		reads := slices.DeleteFunc(tmpl.GoReads(text.text), func(read tmpl.Read) bool {
			return !given.resembles(read.Path, rarelyForOthers)
		})
		actions = slices.DeleteFunc(actions, func(action string) bool {
			return notTheCause.MatchString(action) ||
				!slices.ContainsFunc(reads, func(read tmpl.Read) bool { return strings.Contains(action, read.Path[0]) })
		})
	}
	if len(actions) > 0 {
		add(&c.goSyntax, text.field, "%s", goSyntaxHint(actions[0]))
	}
}

// resembles reports whether a Go template's path could mean one of a plain row's parameters. Where any key may come,
// or if anyName is set, only a capital tells against it: other programs pass structs to their templates.
func (t *paramTree) resembles(path []string, anyName bool) bool {
	dotted := strings.Join(path, ".")
	for key := range t.keys {
		if key == dotted || strings.HasPrefix(key, path[0]+".") {
			return true
		}
	}
	level, _ := t.lacks([]string{dotted})
	return (anyName || level < 0) && strings.IndexFunc(dotted, unicode.IsUpper) != 0
}

// reportGoSyntax names the cause in the errors that have it, and warns of the other fields.
func (c *checker) reportGoSyntax() {
	for i, fault := range c.Errors {
		c.Errors[i] = c.e.fault(fault.Field, fault.Message)
	}
	for _, warning := range c.goSyntax {
		isError := slices.ContainsFunc(c.Errors, func(fault argo.FieldError) bool {
			return strings.HasPrefix(warning.Field+".", fault.Field+".") && strings.Contains(fault.Message, staysAsItIs)
		})
		if !isError {
			c.Warnings = append(c.Warnings, warning)
		}
	}
}
