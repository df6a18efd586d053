package tmpl

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"text/template"
	"text/template/parse"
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
	mutates := slices.ContainsFunc(words, changesArguments)
	funcs := template.FuncMap{"_step": e.budget.step, "_measure": e.budget.measure}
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
	for _, t := range p.template.Templates() {
		steps := p.instrument(t.Root, mutates)
		if t != p.template || strings.Contains(text, "template") {
			t.Root.Nodes = slices.Insert(t.Root.Nodes, 0, parse.Node(action(fmt.Sprint("_step ", steps+callSteps))))
		}
	}
	return p
}

// instrument records what a node uses, makes each pass of its loops cost steps, and returns its own number of steps.
// Where values can grow after they were measured, it has them measured again before they are printed.
func (p *program) instrument(node parse.Node, remeasure bool) int {
	var children []parse.Node
	branch := func(b *parse.BranchNode) []parse.Node { return []parse.Node{b.Pipe, b.List, b.ElseList} }
	switch n := node.(type) {
	case *parse.ListNode:
		if n != nil {
			children = n.Nodes
		}
	case *parse.ActionNode:
		if remeasure && len(n.Pipe.Decl) == 0 {
			n.Pipe.Cmds = append(n.Pipe.Cmds, action("_measure").Pipe.Cmds...)
		}
		children = []parse.Node{n.Pipe}
	case *parse.PipeNode:
		if n != nil {
			for _, command := range n.Cmds {
				p.recordIndex(command.Args)
				children = append(children, command.Args...)
			}
		}
	case *parse.IfNode:
		children = branch(&n.BranchNode)
	case *parse.WithNode:
		children = branch(&n.BranchNode)
	case *parse.RangeNode:
		steps := p.instrument(n.List, remeasure)
		n.List.Nodes = slices.Insert(n.List.Nodes, 0, parse.Node(action(fmt.Sprint("_step ", steps))))
		children = []parse.Node{n.Pipe, n.ElseList}
	case *parse.TemplateNode:
		children = []parse.Node{n.Pipe}
	case *parse.ChainNode:
		children = []parse.Node{n.Node}
	case *parse.FieldNode:
		p.Keys = append(p.Keys, strings.Join(n.Ident, "."))
	case *parse.VariableNode:
		if n.Ident[0] == "$" && len(n.Ident) > 1 {
			p.Keys = append(p.Keys, strings.Join(n.Ident[1:], "."))
		}
	case *parse.IdentifierNode:
		p.Functions = append(p.Functions, n.Ident)
	}
	steps := 1
	for _, child := range children {
		steps += p.instrument(child, remeasure)
	}
	return steps
}

// recordIndex counts `index . "key"` as naming the key.
func (p *program) recordIndex(args []parse.Node) {
	if len(args) > 2 && args[0].String() == "index" && (args[1].String() == "." || args[1].String() == "$") {
		if key, isLiteral := args[2].(*parse.StringNode); isLiteral {
			p.Keys = append(p.Keys, key.Text)
		}
	}
}

func action(pipeline string) *parse.ActionNode {
	trees, _ := parse.Parse("", "{{"+pipeline+"}}", "", "", map[string]any{"_step": true, "_measure": true})
	return trees[""].Root.Nodes[0].(*parse.ActionNode)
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
	ownCall     = regexp.MustCompile(`at <_(?:step|measure)[^>]*>: error calling \w+: `)
)

// userError takes the template's empty name, and our own calls, out of a message of text/template.
func userError(err error) error {
	message := errorPrefix.ReplaceAllString(err.Error(), "template line $1: ")
	return errors.New(ownCall.ReplaceAllString(message, ""))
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
