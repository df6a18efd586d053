package tmpl

import (
	"slices"
	"text/template/parse"
)

// A Read is a template's use of a parameter.
type Read struct {
	// Path has a key for each level of a Go template's parameters, and the whole placeholder of a plain one.
	Path []string
	// Optional says that the text may do without the parameter: it tests it, has a default, or is in a branch.
	Optional bool
}

// takesMissing are the functions that give something of use for a missing value.
var takesMissing = []string{
	"default", "coalesce", "empty", "ternary", "not", "all", "any", "eq", "ne", "deepEqual", "has", "compact",
	"kindIs", "kindOf", "typeIs", "typeIsLike", "typeOf", "hasKey", "dig", "get", "pluck", "list", "dict",
	"toJson", "mustToJson", "toPrettyJson", "toRawJson", "toYaml",
}

// Reads returns the parameters that a text reads from its row. It leaves out what it cannot trace to the row:
// fields of a variable, of a dot that range or with has rebound, and of the argument of a defined template.
func (e *Engine) Reads(text string) []Read {
	if !e.goTemplate {
		usage, _ := e.Inspect(text)
		reads := make([]Read, len(usage.Keys))
		for i, key := range usage.Keys {
			reads[i].Path = []string{key}
		}
		return reads
	}
	root, err := parseGo(text)
	if err != nil {
		return nil
	}
	r := reader{strict: e.missingKey == "missingkey=error"}
	r.walk(root, reading{})
	return r.reads
}

// ChangesParameters reports whether the template may give its row keys that no generator gave.
func (u Usage) ChangesParameters() bool { return slices.ContainsFunc(u.Functions, changesArguments) }

// parseGo returns a text's tree as it was written, without the calls that compile adds.
func parseGo(text string) (*parse.ListNode, error) {
	tree := parse.New("")
	tree.Mode = parse.SkipFuncCheck
	_, err := tree.Parse(text, "", "", map[string]*parse.Tree{})
	return tree.Root, err
}

type reader struct {
	reads []Read
	// strict says that a missing key fails before any function or test can see it.
	strict bool
	// rootRebound says that $ has been given another value.
	rootRebound bool
}

// A reading is the circumstances of a node.
type reading struct{ dotRebound, optional bool }

func (r *reader) walk(node parse.Node, in reading) {
	switch n := node.(type) {
	case *parse.ListNode:
		if n != nil {
			for _, child := range n.Nodes {
				r.walk(child, in)
			}
		}
	case *parse.ActionNode:
		r.walk(n.Pipe, in)
	case *parse.TemplateNode:
		r.walk(n.Pipe, r.tested(in))
	case *parse.IfNode:
		r.branch(&n.BranchNode, in, false)
	case *parse.WithNode:
		r.branch(&n.BranchNode, in, true)
	case *parse.RangeNode:
		r.branch(&n.BranchNode, in, true)
	case *parse.PipeNode:
		if n != nil {
			r.pipeline(n, in)
		}
	case *parse.ChainNode:
		r.walk(n.Node, in)
	default:
		if path, fromRow := r.pathOf(node, in); fromRow && len(path) > 0 {
			r.reads = append(r.reads, Read{path, in.optional})
		}
	}
}

func (r *reader) tested(in reading) reading {
	in.optional = in.optional || !r.strict
	return in
}

func (r *reader) branch(n *parse.BranchNode, in reading, rebinds bool) {
	r.walk(n.Pipe, r.tested(in))
	r.walk(n.List, reading{dotRebound: in.dotRebound || rebinds, optional: true})
	r.walk(n.ElseList, reading{dotRebound: in.dotRebound, optional: true})
}

func (r *reader) pipeline(n *parse.PipeNode, in reading) {
	if len(n.Decl) > 0 || calls(n, takesMissing...) {
		in = r.tested(in)
	}
	if calls(n, "and", "or") { // they stop at the first operand that decides
		in.optional = true
	}
	for _, command := range n.Cmds {
		for _, arg := range command.Args {
			r.walk(arg, in)
		}
		r.index(command.Args, in)
	}
	isRoot := func(variable *parse.VariableNode) bool { return variable.Ident[0] == "$" }
	r.rootRebound = r.rootRebound || slices.ContainsFunc(n.Decl, isRoot)
}

// index counts `index .values "key"` as a read. It never fails for a missing key, which is often why it is used.
func (r *reader) index(args []parse.Node, in reading) {
	if len(args) < 3 || args[0].String() != "index" {
		return
	}
	path, fromRow := r.pathOf(args[1], in)
	if key, isText := args[2].(*parse.StringNode); fromRow && isText {
		r.reads = append(r.reads, Read{append(slices.Clip(path), key.Text), true})
	}
}

func (r *reader) pathOf(node parse.Node, in reading) (path []string, fromRow bool) {
	switch n := node.(type) {
	case *parse.DotNode:
		return nil, !in.dotRebound
	case *parse.FieldNode:
		return n.Ident, !in.dotRebound
	case *parse.VariableNode:
		return n.Ident[1:], n.Ident[0] == "$" && !r.rootRebound
	}
	return nil, false
}

func calls(pipe *parse.PipeNode, functions ...string) bool {
	return slices.ContainsFunc(pipe.Cmds, func(command *parse.CommandNode) bool {
		function, isFunction := command.Args[0].(*parse.IdentifierNode)
		return isFunction && slices.Contains(functions, function.Ident)
	})
}
