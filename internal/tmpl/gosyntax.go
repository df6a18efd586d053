package tmpl

import (
	"regexp"
	"slices"
	"strings"
)

var (
	placeholder = regexp.MustCompile(`(?s){{.*?}}`)
	// The name of a parameter may hold almost anything, so these are the forms that none has in practice.
	goOperands = regexp.MustCompile(`^([.(]|.{{|/\*|-\s|(if|range|with)\s|\$\w*[.\s])|\s[.$(]|\|\s*\w`)
	blockWord  = regexp.MustCompile(`^{{\s*(end|else)[\s-]*}}$`)
	pipedName  = regexp.MustCompile(`^{{\s*(\w[\w.]*\s*\|)`)
)

func isGoAction(text string) bool {
	inside := strings.TrimSpace(text[2 : len(text)-2])
	function, _, hasArguments := strings.Cut(inside, " ")
	return goOperands.MatchString(inside) || hasArguments && functions()[function] != nil
}

// GoActions returns the placeholders of a text that only a Go template would fill in.
func GoActions(text string) []string {
	return slices.DeleteFunc(placeholder.FindAllString(text, -1), func(found string) bool { return !isGoAction(found) })
}

// GoReads returns what the Go actions of a plain template are meant to read.
func GoReads(text string) []Read {
	text = placeholder.ReplaceAllStringFunc(text, func(found string) string {
		if !isGoAction(found) && !blockWord.MatchString(found) {
			return ""
		}
		return pipedName.ReplaceAllString(found, "{{.$1")
	})
	const ofPrometheus = "{{$labels := 0}}{{$value := 0}}" // its alerts use these without declaring them
	return (&Engine{goTemplate: true}).Reads(ofPrometheus + text)
}
