package plan

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/itchyny/gojq"
)

// payFunction has a name that no expression can spell, as have the variables of a jqMeter.
const payFunction = "%pay"

// meterJQ rewrites a query to call payFunction before each operation that takes memory, since gojq has no limit of
// its own. That function passes its input on, so paths are kept. An operation without a price is refused.
func meterJQ(query *gojq.Query) error {
	var m jqMeter
	m.walk(reflect.ValueOf(query))
	if m.refused != "" {
		return fmt.Errorf("it uses %s, whose memory deltaset cannot bound; "+
			"name the fields with paths and select, or use jsonPointers", m.refused)
	}
	return nil
}

type jqMeter struct {
	variables int
	refused   string
}

func (m *jqMeter) refuse(what string) { m.refused = cmp.Or(m.refused, what) }

// walk rewrites the parts of a node before the node, so that what it adds is not visited.
func (m *jqMeter) walk(node reflect.Value) {
	if node.Kind() == reflect.Slice {
		for _, item := range node.Seq2() {
			m.walk(item)
		}
	}
	if node.Kind() != reflect.Pointer || node.IsNil() {
		return
	}
	switch n := node.Interface().(type) {
	case *gojq.FuncDef:
		m.refuse("def")
		return
	case *gojq.Func:
		m.arguments(n)
		return
	}
	for _, field := range node.Elem().Fields() {
		m.walk(field)
	}
	switch n := node.Interface().(type) {
	case *gojq.Query:
		m.operator(n)
	case *gojq.Term:
		m.term(n)
	case *gojq.String:
		for i, part := range n.Queries {
			if part.Term.Str == nil {
				n.Queries[i] = piped(part, pay("tostring"))
			}
		}
	}
}

func (m *jqMeter) arguments(call *gojq.Func) {
	if call.Name == "del" { // spelt out, so that its list of paths is paid for
		paths := &gojq.Array{Query: function("path", call.Args...)}
		call.Name, call.Args = "delpaths", []*gojq.Query{{Term: &gojq.Term{Type: gojq.TermTypeArray, Array: paths}}}
	}
	if call.Name == "sub" || call.Name == "gsub" {
		if text := call.Args[1].Term; text == nil || text.Type != gojq.TermTypeString || text.Str.Queries != nil ||
			text.SuffixList != nil {
			m.refuse(call.Name + " with a computed replacement")
		}
	}
	for i, argument := range call.Args {
		switch call.Name {
		case "recurse", "repeat", "until", "while": // these can hold any number of calls of an argument at once
			length := &gojq.Term{Type: gojq.TermTypeNumber, Number: strconv.Itoa(len(argument.String()))}
			call.Args[i] = piped(pay(enterArgument, &gojq.Query{Term: length}), argument)
		}
		m.walk(reflect.ValueOf(argument))
		if slices.Contains(copyingFunctions, call.Name) || call.Name == "getpath" {
			call.Args[i] = piped(call.Args[i], pay(keepValue))
		}
	}
}

func (m *jqMeter) operator(query *gojq.Query) {
	switch query.Op {
	case gojq.OpAdd, gojq.OpSub, gojq.OpMul, gojq.OpDiv, gojq.OpMod:
		*query = *m.withOperands(query.Op.String(), []*gojq.Query{query.Left, query.Right},
			func(operands []*gojq.Query) *gojq.Query {
				return &gojq.Query{Left: operands[0], Op: query.Op, Right: operands[1]}
			})
	case gojq.OpAssign, gojq.OpModify, gojq.OpUpdateAdd, gojq.OpUpdateSub, gojq.OpUpdateMul, gojq.OpUpdateDiv,
		gojq.OpUpdateMod, gojq.OpUpdateAlt:
		m.refuse(query.Op.String())
	}
}

func (m *jqMeter) term(term *gojq.Term) {
	head, suffixes := *term, term.SuffixList
	head.SuffixList = nil
	*term = *m.head(&head).Term
	for _, suffix := range suffixes {
		if suffix.Iter {
			before := *term
			*term = *piped(&gojq.Query{Term: &before}, pay(iterateValue)).Term
		}
		term.SuffixList = append(term.SuffixList, suffix)
	}
}

// head meters a term that has no suffixes.
func (m *jqMeter) head(term *gojq.Term) *gojq.Query {
	query := &gojq.Query{Term: term}
	switch {
	case term.Type == gojq.TermTypeArray && term.Array.Query != nil:
		term.Array.Query = piped(term.Array.Query, pay(keepValue))
	case term.Type == gojq.TermTypeObject:
		return piped(query, pay(keepValue))
	case len(term.Number) > maxJQDigits:
		m.refuse(fmt.Sprintf("a number of over %d digits", maxJQDigits))
	case term.Type == gojq.TermTypeRecurse:
		return piped(pay("recurse"), query)
	case term.Type == gojq.TermTypeFormat && term.Str == nil:
		return piped(pay("tostring"), query)
	case term.Type == gojq.TermTypeFunc:
		return m.call(query)
	}
	return query
}

func (m *jqMeter) call(query *gojq.Query) *gojq.Query {
	switch name := query.Term.Func.Name; {
	case name == "tonumber" || name == "fromjson": // these can give a number of any length
		return piped(pay(name), piped(query, pay(keepValue)))
	case slices.Contains(copyingFunctions, name):
		return piped(pay(name), query)
	case slices.Contains(combiningFunctions, name):
		return m.withOperands(name, query.Term.Func.Args, func(operands []*gojq.Query) *gojq.Query {
			return function(name, operands...)
		})
	case !slices.Contains(selectingFunctions, name) && !strings.HasPrefix(name, "$"):
		m.refuse(name)
	}
	return query
}

// withOperands binds each operand to a variable, pays for the operation, and then applies it to the variables.
func (m *jqMeter) withOperands(name string, operands []*gojq.Query, apply func([]*gojq.Query) *gojq.Query) *gojq.Query {
	variables := make([]*gojq.Query, len(operands))
	for i := range variables {
		m.variables++
		variables[i] = function("$%" + strconv.Itoa(m.variables))
	}
	query := piped(pay(name, variables...), apply(variables))
	for i, operand := range operands {
		pattern := &gojq.Pattern{Name: variables[i].Term.Func.Name}
		query = grouped(&gojq.Query{Left: operand, Op: gojq.OpPipe, Patterns: []*gojq.Pattern{pattern}, Right: query})
	}
	return query
}

func pay(operation string, operands ...*gojq.Query) *gojq.Query {
	name := &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeString, Str: &gojq.String{Str: operation}}}
	return function(payFunction, append([]*gojq.Query{name}, operands...)...)
}

func function(name string, args ...*gojq.Query) *gojq.Query {
	return &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeFunc, Func: &gojq.Func{Name: name, Args: args}}}
}

func piped(left, right *gojq.Query) *gojq.Query {
	return grouped(&gojq.Query{Left: left, Op: gojq.OpPipe, Right: right})
}

func grouped(query *gojq.Query) *gojq.Query {
	return &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeQuery, Query: query}}
}
