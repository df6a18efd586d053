// Package tmpl renders the plain and Go templates of an ApplicationSet as Argo CD does, within a budget.
package tmpl

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Data is what a template is rendered with.
type Data struct {
	Params map[string]any
	// Scope returns the value of "scm", "pr" or "generators", or nil. It may itself be nil.
	Scope func(name string) any
	// Hidden lists the dotted keys for which a later generator had another value.
	Hidden []string
}

// An Engine compiles each text once. It is for one goroutine at a time.
type Engine struct {
	goTemplate bool
	missingKey string
	warn       func(string)
	compiled   map[string]*program
	budget     budget
}

// Texts that a matrix has filled in differ from row to row, so the cache needs a bound.
const maxCompiled = 2048

// New returns an engine for a set's goTemplate and goTemplateOptions. It reports warnings to warn.
func New(goTemplate bool, options []string, warn func(string)) (*Engine, error) {
	e := &Engine{goTemplate: goTemplate, missingKey: "missingkey=default", warn: warn, compiled: map[string]*program{}}
	known := []string{"missingkey=default", "missingkey=invalid", "missingkey=zero", "missingkey=error"}
	for _, option := range options {
		if goTemplate && !slices.Contains(known, option) {
			return nil, fmt.Errorf("unknown option %q; use one of %s", option, strings.Join(known, ", "))
		}
		e.missingKey = option
	}
	return e, nil
}

// SetCheckpoint has checkpoint called often while a template runs. Its error becomes the template's.
func (e *Engine) SetCheckpoint(checkpoint func() error) { e.budget.checkpoint = checkpoint }

// A Run renders the texts of one row. They share a budget, and see each other's changes to the parameters.
type Run struct {
	engine *Engine
	data   Data
	// ownsParams says that data.Params is a private copy, which templates may change.
	ownsParams bool
}

// Start begins a Run and ends the one before.
func (e *Engine) Start(data Data) *Run {
	e.budget = budget{checkpoint: e.budget.checkpoint}
	return &Run{engine: e, data: data}
}

// Text renders one text.
func (r *Run) Text(text string) (string, error) { return r.render(text, r.engine.missingKey) }

var missingKeyError = regexp.MustCompile(`map has no entry for key|can't evaluate field`)

// TextIfComplete renders a text, but leaves a Go template as it is if it reads a key that the row lacks.
func (r *Run) TextIfComplete(text string) (string, error) {
	rendered, err := r.render(text, "missingkey=error")
	if err != nil && missingKeyError.MatchString(err.Error()) {
		return text, nil
	}
	return rendered, err
}

func (r *Run) render(text, missingKey string) (string, error) {
	if !strings.Contains(text, "{{") {
		return text, nil
	}
	if err := r.engine.budget.charge(1); err != nil {
		return "", err
	}
	if r.engine.goTemplate {
		return r.renderGo(text, missingKey)
	}
	return r.renderPlain(text)
}

// scope returns nil for a name that is no scope, or that a parameter has.
func (r *Run) scope(name string) any {
	if name != "scm" && name != "pr" && name != "generators" {
		return nil
	}
	if _, isParam := r.data.Params[name]; isParam || r.data.Scope == nil {
		return nil
	}
	return r.data.Scope(name)
}

// Collision returns the message for reading a key to which two generators give different values.
func Collision(key string, goTemplate bool) string {
	if goTemplate {
		return fmt.Sprintf("two generators give .%[1]s, and the first one's value hides the other; "+
			"write .scm.%[1]s, .pr.%[1]s or (index .generators 1).%[1]s to choose", key)
	}
	return fmt.Sprintf("two generators give different values for {{%[1]s}}; "+
		"write {{scm.%[1]s}}, {{pr.%[1]s}} or {{generators.1.%[1]s}} to choose", key)
}
