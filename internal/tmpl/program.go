package tmpl

import (
	"errors"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"text/template"
)

// A program is a compiled Go template whose loops and calls draw on the engine's budget.
type program struct {
	template *template.Template
	err      error
	Usage
}

// Usage is what a template reads and calls.
type Usage struct {
	// Keys are the dotted parameter keys that it names.
	Keys      []string
	Functions []string
}

var word = regexp.MustCompile(`[a-zA-Z]\w*`)

func (e *Engine) compile(text string) *program {
	if p := e.compiled[text]; p != nil {
		return p
	}
	if len(e.compiled) >= maxCompiled {
		clear(e.compiled)
	}
	p := &program{}
	e.compiled[text] = p

	// A template keeps its own copy of its functions, so it gets only those that it might call.
	words := word.FindAllString(text, -1)
	funcs := e.budget.functions()
	for _, name := range words {
		if function := functions()[name]; function != nil && funcs[name] == nil {
			funcs[name] = e.budget.meter(name, function)
		}
	}
	var err error
	if p.template, err = template.New("").Funcs(funcs).Parse(text); err != nil {
		p.err = userError(err)
		return p
	}
	mutates := slices.ContainsFunc(words, changesArguments)
	for _, t := range p.template.Templates() {
		in := instrumenter{Usage: &p.Usage, remeasure: mutates}
		steps := in.instrument(t.Root)
		if in.tooDeep {
			p.err = errLoops
		}
		if t != p.template || strings.Contains(text, "template") {
			t.Root.Nodes = slices.Insert(t.Root.Nodes, 0, action("_step", steps+callSteps))
		}
	}
	return p
}

func (r *Run) renderGo(text, missingKey string) (string, error) {
	p := r.engine.compile(text)
	if p.err != nil {
		return "", p.err
	}
	mutates := slices.ContainsFunc(p.Functions, changesArguments)
	if mutates && !r.ownsParams {
		r.data.Params, r.ownsParams = Clone(r.data.Params), true
	}
	params := r.data.Params
	for _, key := range p.Keys {
		if slices.Contains(r.data.Hidden, key) {
			r.engine.warn(Collision(key, true))
		}
		// Only a text that names a scope sees it, so that `toJson .` gives what it gives in Argo CD.
		name, _, _ := strings.Cut(key, ".")
		if params[name] != nil {
			continue
		}
		if scope := r.scope(name); scope != nil {
			if mutates {
				scope = cloneValue(scope)
			}
			params = maps.Clone(params)
			params[name] = scope
		}
	}
	r.engine.budget.loops = 0 // a text that failed has not left its loops
	out := output{budget: &r.engine.budget}
	err := p.template.Option(missingKey).Execute(&out, params)
	if mutates && sizeOf(reflect.ValueOf(r.data.Params), 0) > maxValueBytes {
		r.data.Params = map[string]any{} // the next text would print them unmeasured
		return "", errValue
	}
	if err != nil {
		return "", userError(err)
	}
	return out.text.String(), nil
}

var (
	errorPrefix = regexp.MustCompile(`^template: :(\d+)(?::\d+)?: (?:executing "" )?`)
	ownCall     = regexp.MustCompile(`(?s)at <_\w+.*>: error calling _\w+: `)
	ownOperand  = strings.NewReplacer("(_compare ", "(", "(_measure ", "(", " | _compare", "", " | _measure", "")
)

// userError takes the template's empty name, and our own calls, out of a message of text/template.
func userError(err error) error {
	message := errorPrefix.ReplaceAllString(err.Error(), "template line $1: ")
	return errors.New(ownOperand.Replace(ownCall.ReplaceAllString(message, "")))
}

// Inspect parses a text without rendering it.
func (e *Engine) Inspect(text string) (Usage, error) {
	if e.goTemplate {
		p := e.compile(text)
		return p.Usage, p.err
	}
	parts, err := scanPlain(text)
	var usage Usage
	for i := 1; i < len(parts); i += 2 {
		usage.Keys = append(usage.Keys, strings.TrimSpace(parts[i]))
	}
	return usage, err
}
