package plan

import (
	"cmp"
	"reflect"
	"strconv"
	"strings"

	"github.com/itchyny/gojq"
)

// The functions that meterJQ inserts, under names that no expression can spell.
const (
	payFunction  = "%pay"
	callFunction = "%call"
)

// The native functions behind operators and formats. That of @html is _tohtml, and so on.
var (
	arithmetic = map[string]string{"+": "_add", "-": "_subtract", "*": "_multiply", "/": "_divide", "%": "_modulo"}
	formats    = map[string]string{"@text": "tostring", "@json": "tojson"}
)

// meterJQ rewrites a query to pay for whatever takes memory, since gojq has no limit of its own. Native functions go
// through callFunction. What the interpreter builds itself is paid for by payFunction, which keeps paths.
func meterJQ(query *gojq.Query) {
	m := jqMeter{defined: map[signature]bool{}}
	m.walk(reflect.ValueOf(query))
	query.FuncDefs = m.definitions
}

type jqMeter struct {
	// room is the memory that a call can hold, for what has been visited of the body that is being walked.
	room        int
	defined     map[signature]bool
	definitions []*gojq.FuncDef
}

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
	m.room += roomFor(node.Interface())
	switch n := node.Interface().(type) {
	case *gojq.FuncDef:
		n.Body = m.body(n.Body)
		return
	case *gojq.Func:
		m.call(n)
		return
	case *gojq.Term:
		if n.Format != "" && n.Str != nil {
			spellOut(n.Str, n.Format)
		}
	case *gojq.String:
		spellOut(n, "@text")
	}
	for _, field := range node.Elem().Fields() {
		m.walk(field)
	}
	switch n := node.Interface().(type) {
	case *gojq.Query:
		m.operator(n)
	case *gojq.Term:
		m.term(n)
	case *gojq.Index:
		if !n.IsSlice {
			n.Start = paid(n.Start, useKey)
		}
	case *gojq.PatternObject:
		n.KeyQuery = paid(n.KeyQuery, useKey)
	case *gojq.String:
		if n.Queries != nil { // it is a list where the expression has defined tostring so
			n.Queries[0].Term.Query = paid(n.Queries[0].Term.Query, useKey)
		}
	}
}

// body meters a definition or an argument, of which any number of calls can be under way at once.
func (m *jqMeter) body(query *gojq.Query) *gojq.Query {
	const negligibleRoom = 3 * jqItemBytes // that of a constant, or of a call without arguments
	outer := m.room
	m.room = 0
	m.walk(reflect.ValueOf(query))
	if m.room > negligibleRoom {
		room := &gojq.Term{Type: gojq.TermTypeNumber, Number: strconv.Itoa(m.room)}
		query = piped(function(payFunction, literal(enterBody), &gojq.Query{Term: room}), query)
	}
	m.room = outer
	return query
}

func (m *jqMeter) call(call *gojq.Func) {
	m.define(call.Name, len(call.Args))
	for i, argument := range call.Args {
		call.Args[i] = m.body(argument)
		switch {
		case call.Name == "getpath":
			call.Args[i] = paid(call.Args[i], followPath)
		case call.Name == "_index" && i == 1:
			call.Args[i] = paid(call.Args[i], useKey)
		}
	}
}

func (m *jqMeter) operator(query *gojq.Query) {
	switch query.Op {
	case gojq.OpAdd, gojq.OpSub, gojq.OpMul, gojq.OpDiv, gojq.OpMod:
		call := function(callFunction, literal(arithmetic[query.Op.String()]), query.Left, query.Right)
		*query = gojq.Query{FuncDefs: query.FuncDefs, Term: call.Term}
	case gojq.OpAssign:
		m.define("_assign", 2)
		query.Left = piped(query.Left, &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeIdentity}}) // or gojq inlines it
	case gojq.OpModify, gojq.OpUpdateAlt:
		m.define("_modify", 2)
	case gojq.OpUpdateAdd, gojq.OpUpdateSub, gojq.OpUpdateMul, gojq.OpUpdateDiv, gojq.OpUpdateMod:
		m.define("_modify", 2)
		m.define(arithmetic[strings.TrimSuffix(query.Op.String(), "=")], 2)
	}
}

func (m *jqMeter) term(term *gojq.Term) {
	suffixes := term.SuffixList
	term.SuffixList = nil
	payAfter := func(operation string) {
		before := *term
		*term = *paid(&gojq.Query{Term: &before}, operation).Term
	}
	switch {
	case term.Type == gojq.TermTypeArray, term.Type == gojq.TermTypeObject, len(term.Number) > maxJQDigits,
		term.Type == gojq.TermTypeFunc && term.Func.Name == "path":
		payAfter(keepValue)
	case term.Type == gojq.TermTypeRecurse:
		m.define("recurse", 0)
	case term.Type == gojq.TermTypeFormat:
		m.define(cmp.Or(formats[term.Format], "_to"+term.Format[1:]), 0)
		m.define("format", 1) // for an unknown one, whose error quotes it
	}
	for _, suffix := range suffixes {
		if suffix.Iter {
			payAfter(iterateValue)
		}
		term.SuffixList = append(term.SuffixList, suffix)
	}
}

// spellOut turns an interpolation into a sum, which can be metered. gojq formats no part that has a Str.
func spellOut(text *gojq.String, format string) {
	var sum *gojq.Query
	for _, part := range text.Queries {
		if part.Term.Str == nil {
			part = piped(part, &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeFormat, Format: format}})
		}
		if sum != nil {
			part = &gojq.Query{Left: sum, Op: gojq.OpAdd, Right: part}
		}
		sum = part
	}
	if sum != nil {
		text.Queries = []*gojq.Query{{Term: &gojq.Term{Type: gojq.TermTypeQuery, Query: sum, Str: &gojq.String{}}}}
	}
}

// paid pays for an operation on each result of a query, if there is one.
func paid(query *gojq.Query, operation string) *gojq.Query {
	if query == nil {
		return nil
	}
	return piped(query, function(payFunction, literal(operation)))
}

func literal(text string) *gojq.Query {
	return &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeString, Str: &gojq.String{Str: text}}}
}

func function(name string, args ...*gojq.Query) *gojq.Query {
	return &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeFunc, Func: &gojq.Func{Name: name, Args: args}}}
}

func piped(left, right *gojq.Query) *gojq.Query {
	pipe := &gojq.Query{Left: left, Op: gojq.OpPipe, Right: right}
	return &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeQuery, Query: pipe}}
}
