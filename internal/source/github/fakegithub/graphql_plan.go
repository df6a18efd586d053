package fakegithub

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

// maxPage bounds a connection, and the ids of nodes.
const maxPage = 100

// A plan is a query that has been checked against graphTypes, with its variables and directives applied.
type plan struct {
	selections  []selection
	problems    []graphQLError
	variables   map[string]any
	connections int // that the query could open
}

// A selection is one field of the answer.
type selection struct {
	key       string
	onType    string // the only type that has it, if it is in a fragment
	field     field
	arguments arguments
	below     []selection
}

// A scope is the place of a selection set in its query.
type scope struct {
	typeName, onType string
	objects          int // how many it could apply to; none where a directive leaves it out
}

type arguments map[string]any

// first may come from the query's text or from JSON. It is 0 if absent.
func (a arguments) first() int { return natural(fmt.Sprint(a["first"])) }

// list takes a lone value as a list of one, as GraphQL does.
func (a arguments) list(name string) []any {
	if list, isList := a[name].([]any); isList || a[name] == nil {
		return list
	}
	return []any{a[name]}
}

func planQuery(query Query) *plan {
	p := &plan{variables: map[string]any{}}
	document, err := parser.ParseQuery(&ast.Source{Input: query.Text})
	if err != nil {
		p.invalid("parseError", "%v", err)
		return p
	}
	if len(document.Operations) != 1 || document.Operations[0].Operation != ast.Query || len(document.Fragments) > 0 {
		p.invalid("notServed", "The stand-in serves one query a request, with no named fragment")
		return p
	}
	maps.Copy(p.variables, query.Variables)
	for _, v := range document.Operations[0].VariableDefinitions {
		if _, given := p.variables[v.Variable]; !given {
			p.variables[v.Variable] = p.value(v.DefaultValue)
		}
		if v.Type.NonNull && p.variables[v.Variable] == nil {
			p.invalid("invalidVariable", "Variable $%s of type %s was provided invalid value", v.Variable, v.Type)
		}
	}
	p.selections = p.add(nil, document.Operations[0].SelectionSet, scope{typeName: "Query", objects: 1})
	return p
}

// points is GitHub's formula: a hundredth of the connections, rounded, and at least 1.
func (p *plan) points() int { return max((p.connections+50)/100, 1) }

func (p *plan) invalid(code, format string, args ...any) {
	problem := graphQLError{Message: fmt.Sprintf(format, args...)}
	problem.Extensions.Code = code
	p.problems = append(p.problems, problem)
}

func (p *plan) value(v *ast.Value) any {
	value, err := v.Value(p.variables)
	if err != nil {
		p.invalid("argumentLiteralsIncompatible", "%v", err)
	}
	return value
}

func (p *plan) arguments(list ast.ArgumentList) arguments {
	args := arguments{}
	for _, argument := range list {
		args[argument.Name] = p.value(argument.Value)
	}
	return args
}

// add appends a set's fields. Those that a directive leaves out are still checked, as on GitHub.
func (p *plan) add(selections []selection, set ast.SelectionSet, in scope) []selection {
	for _, item := range set {
		switch item := item.(type) {
		case *ast.Field:
			selections = p.addField(selections, item, p.directed(in, item.Directives))
		case *ast.InlineFragment:
			inner := p.directed(in, item.Directives)
			if name := cmp.Or(item.TypeCondition, in.typeName); name != in.typeName {
				inner.typeName, inner.onType = name, name
			}
			if graphTypes[inner.typeName] == nil {
				p.invalid("undefinedType", "No such type %s, so it can't be a fragment condition", inner.typeName)
				continue
			}
			selections = p.add(selections, item.SelectionSet, inner)
		case *ast.FragmentSpread:
			p.invalid("useAndDefineFragment", "Fragment %s was used, but not defined", item.Name)
		}
	}
	return selections
}

func (p *plan) directed(in scope, directives ast.DirectiveList) scope {
	for _, d := range directives {
		switch condition := p.arguments(d.Arguments)["if"] == true; {
		case d.Name != "include" && d.Name != "skip":
			p.invalid("undefinedDirective", "Directive @%s is not defined", d.Name)
		case condition == (d.Name == "skip"):
			in.objects = 0
		}
	}
	return in
}

func (p *plan) addField(selections []selection, f *ast.Field, in scope) []selection {
	served, known := graphTypes[in.typeName][f.Name]
	if f.Name == "__typename" {
		served, known = scalar(node.typeName), true
	}
	if !known {
		p.invalid("undefinedField", "Field '%s' doesn't exist on type '%s'", f.Name, in.typeName)
		return selections
	}
	if (served.typeName == "") != (len(f.SelectionSet) == 0) {
		p.invalid("selectionMismatch", "Field '%s' takes selections if, and only if, it is an object", f.Name)
		return selections
	}
	s := selection{key: f.Alias, onType: in.onType, field: served, arguments: p.arguments(f.Arguments)}
	for _, name := range sortedKeys(s.arguments) {
		if !slices.Contains(served.parameters, name) {
			p.invalid("argumentNotAccepted", "Field '%s' doesn't accept argument '%s'", f.Name, name)
		}
	}
	inner := scope{typeName: served.typeName, objects: in.objects * p.size(f.Name, s, in)}
	// A key that is selected twice gets the fields of both.
	i := slices.IndexFunc(selections, func(other selection) bool { return other.key == s.key && other.onType == s.onType })
	if i >= 0 {
		selections[i].below = p.add(selections[i].below, f.SelectionSet, inner)
		return selections
	}
	s.below = p.add(nil, f.SelectionSet, inner)
	return either(in.objects == 0, selections, append(selections, s))
}

// size returns how many objects a field could give, and counts it if it is a connection.
func (p *plan) size(name string, s selection, in scope) int {
	size, kind := 1, ""
	switch {
	case slices.Contains(s.field.parameters, "ids"):
		size, kind = len(s.arguments.list("ids")), "ARGUMENT_LIMIT"
	case slices.Contains(s.field.parameters, "first"):
		size = s.arguments.first()
		kind = either(size == 0, "MISSING_PAGINATION_BOUNDARIES", "EXCESSIVE_PAGINATION")
		p.connections += in.objects
	}
	if size > maxPage || kind == "MISSING_PAGINATION_BOUNDARIES" {
		text := fmt.Sprintf("`%s` must ask for 1 to %d records, not %d", name, maxPage, size)
		p.problems = append(p.problems, graphQLError{Type: kind, Message: text})
	}
	return size
}
