package plan

import (
	"fmt"
	"slices"
	"strings"
	_ "unsafe" // for go:linkname

	"github.com/itchyny/gojq"
)

// gojqDefinitions holds the functions that gojq itself writes in jq, such as gsub. It does not export them, and a
// copy could drift from what Argo CD runs.
//
//go:linkname gojqDefinitions github.com/itchyny/gojq.builtinFuncDefs
var gojqDefinitions map[string][]*gojq.FuncDef

// assignments replaces the two functions that gojq makes of =, |=, += and the rest. Its own change values in place,
// which can make a list contain itself. These take memory only through setpath, delpaths and _add.
const assignments = `
	def _assign(targets; $new): reduce path(targets) as $path (.; setpath($path; $new));
	def _modify(targets; change):
		reduce path(targets) as $path ([., []];
			. as [$value, $emptied] | label $done |
			($value | setpath($path; getpath($path) | change) | [., $emptied], break $done),
			[$value, _add($emptied; [$path])]
		) | . as [$value, $emptied] | $value | if $emptied == [] then . else delpaths($emptied) end;`

// directFunctions are the native functions that need no callFunction: they build nothing worth counting, or they
// follow paths and the meter pays beside them.
var directFunctions = strings.Fields(`empty error type length utf8bytelength has startswith endswith ltrimstr rtrimstr
	trimstr env now nan infinite _alternative _last _range _slice _index getpath path`)

type signature struct {
	name  string
	arity int
}

// define adds a metered definition of a built-in function, after those that it calls. It hides gojq's, and a
// definition in the expression hides it in turn.
func (m *jqMeter) define(name string, arity int) {
	called := signature{name, arity}
	if m.defined[called] || name[0] == '$' || slices.Contains(directFunctions, name) {
		return
	}
	m.defined[called] = true
	index := slices.IndexFunc(gojqDefinitions[name], func(d *gojq.FuncDef) bool { return len(d.Args) == arity })
	if index >= 0 {
		definition := parseDefinitions(gojqDefinitions[name][index].String())[0] // a copy, as it is rewritten
		definition.Body = m.body(definition.Body)
		m.definitions = append(m.definitions, definition)
	} else if name == "_assign" || name == "_modify" {
		m.define("setpath", 2)
		m.define("delpaths", 1)
		m.define("_add", 2)
		m.definitions = append(m.definitions, parseDefinitions(assignments)...)
	} else if _, err := called.compile(); err == nil {
		parameters := []string{"a", "b", "c"}[:arity]
		body := function(callFunction, append([]*gojq.Query{literal(name)}, functions(parameters)...)...)
		m.definitions = append(m.definitions, &gojq.FuncDef{Name: name, Args: parameters, Body: body})
	}
}

func parseDefinitions(text string) []*gojq.FuncDef {
	query, _ := gojq.Parse(text + " .") // no user wrote it
	return query.FuncDefs
}

// compile returns code that applies a native function, one that gojq writes in Go, to the values given to Run.
func (s signature) compile() (*gojq.Code, error) {
	variables := make([]string, s.arity)
	for i := range variables {
		variables[i] = fmt.Sprint("$operand", i)
	}
	return gojq.Compile(function(s.name, functions(variables)...), gojq.WithVariables(variables))
}

func functions(names []string) (calls []*gojq.Query) {
	for _, name := range names {
		calls = append(calls, function(name))
	}
	return calls
}
