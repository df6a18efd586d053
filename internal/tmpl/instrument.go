package tmpl

import (
	"fmt"
	"slices"
	"strings"
	"text/template/parse"
)

// An instrumenter records what a template uses, and adds the calls by which it draws on the budget.
type instrumenter struct {
	*Usage
	// remeasure says that values can grow after they were measured, so they are measured again before they are printed.
	remeasure bool
	// loops counts the ranges around the present node, and variables the declarations before it.
	loops, variables int
	tooDeep          bool
}

// instrument makes each pass of a node's loops cost steps, and returns its own number of steps.
func (in *instrumenter) instrument(node parse.Node) int {
	var children []parse.Node
	steps := 1
	branch := func(b *parse.BranchNode) []parse.Node { return []parse.Node{b.Pipe, b.List, b.ElseList} }
	switch n := node.(type) {
	case *parse.ListNode:
		if n != nil {
			children = slices.Clone(n.Nodes)
			in.countLoopsAroundCalls(n)
		}
	case *parse.ActionNode:
		if in.remeasure && len(n.Pipe.Decl) == 0 {
			n.Pipe.Cmds = append(n.Pipe.Cmds, call("_measure", n.Pos))
		}
		children = []parse.Node{n.Pipe}
	case *parse.PipeNode:
		if n != nil {
			in.variables += len(n.Decl)
			for _, command := range n.Cmds {
				in.recordIndex(command.Args)
				children = append(children, command.Args...)
			}
			for _, variable := range n.Decl {
				steps += in.variableSteps(variable)
			}
			meterOperands(n)
		}
	case *parse.IfNode:
		children = branch(&n.BranchNode)
	case *parse.WithNode:
		children = branch(&n.BranchNode)
	case *parse.RangeNode:
		return in.instrumentRange(n)
	case *parse.TemplateNode:
		children, steps = []parse.Node{n.Pipe}, steps+nameSteps(n.Name)
	case *parse.ChainNode:
		children, steps = []parse.Node{n.Node}, steps+nameSteps(n.Field...)
	case *parse.StringNode:
		steps += nameSteps(n.Text)
	case *parse.FieldNode:
		in.Keys, steps = append(in.Keys, strings.Join(n.Ident, ".")), steps+nameSteps(n.Ident...)
	case *parse.VariableNode:
		if n.Ident[0] == "$" && len(n.Ident) > 1 {
			in.Keys = append(in.Keys, strings.Join(n.Ident[1:], "."))
		}
		steps += in.variableSteps(n)
	case *parse.IdentifierNode:
		in.Functions = append(in.Functions, n.Ident)
	}
	for _, child := range children {
		steps += in.instrument(child)
	}
	return steps
}

func (in *instrumenter) variableSteps(variable *parse.VariableNode) int {
	return nameSteps(variable.Ident...) + searchSteps(variable.Ident[0], in.variables)
}

func (in *instrumenter) instrumentRange(n *parse.RangeNode) int {
	in.loops++
	in.tooDeep = in.tooDeep || in.loops > maxLoopDepth
	pass := in.instrument(n.List)
	steps := 1 + in.instrument(n.Pipe) + in.instrument(n.ElseList)
	in.loops--
	n.List.Nodes = slices.Insert(n.List.Nodes, 0, action("_step", pass))
	n.Pipe.Cmds = []*parse.CommandNode{call("_range", n.Pos, pipeline(n.Pos, n.Pipe.Cmds...))}
	return steps
}

// countLoopsAroundCalls lets the budget follow how deep loops nest through calls of other templates.
func (in *instrumenter) countLoopsAroundCalls(list *parse.ListNode) {
	for i, node := range list.Nodes {
		if node.Type() == parse.NodeTemplate && in.loops > 0 {
			nodes := []parse.Node{action("_nest", in.loops), node, action("_nest", -in.loops)}
			list.Nodes[i] = &parse.ListNode{NodeType: parse.NodeList, Nodes: nodes}
		}
	}
}

// meterOperands passes the operands of built-in functions and of methods through the budget, since neither can be
// wrapped as other functions are. The built-in functions that it leaves out take constant time.
func meterOperands(pipe *parse.PipeNode) {
	var commands []*parse.CommandNode
	for i, command := range pipe.Cmds {
		piped := i > 0
		meter, operands := operandsToMeter(command, piped)
		for j, operand := range operands {
			if !isLiteral(operand) {
				operands[j] = pipeline(operand.Position(), call(meter, operand.Position(), operand))
			}
		}
		if piped && meter != "" {
			commands = append(commands, call(meter, command.Pos))
		}
		commands = append(commands, command)
	}
	pipe.Cmds = commands
}

func operandsToMeter(command *parse.CommandNode, piped bool) (meter string, operands []parse.Node) {
	operands = command.Args[1:]
	switch function := command.Args[0].(type) {
	case *parse.FieldNode, *parse.VariableNode, *parse.ChainNode:
		return "_measure", operands
	case *parse.IdentifierNode:
		switch function.Ident {
		case "index":
			if len(operands) > 0 {
				return "_compare", operands[1:]
			}
		case "eq", "ne", "lt", "le", "gt", "ge":
			// A comparison with a literal ends where the literal does, which has been paid for.
			computed := len(slices.DeleteFunc(slices.Clone(operands), isLiteral))
			if computed > 1 || computed == 1 && piped {
				return "_compare", operands
			}
		}
	}
	return "", nil
}

func isLiteral(node parse.Node) bool {
	kind := node.Type()
	return kind == parse.NodeString || kind == parse.NodeNumber || kind == parse.NodeBool || kind == parse.NodeNil
}

// recordIndex counts `index . "key"` as naming the key.
func (in *instrumenter) recordIndex(args []parse.Node) {
	if len(args) > 2 && args[0].String() == "index" && (args[1].String() == "." || args[1].String() == "$") {
		if key, isText := args[2].(*parse.StringNode); isText {
			in.Keys = append(in.Keys, key.Text)
		}
	}
}

func call(function string, at parse.Pos, args ...parse.Node) *parse.CommandNode {
	args = slices.Insert(args, 0, parse.Node(parse.NewIdentifier(function).SetPos(at)))
	return &parse.CommandNode{NodeType: parse.NodeCommand, Pos: at, Args: args}
}

func pipeline(at parse.Pos, commands ...*parse.CommandNode) *parse.PipeNode {
	return &parse.PipeNode{NodeType: parse.NodePipe, Pos: at, Cmds: commands}
}

func action(function string, number int) parse.Node {
	trees, _ := parse.Parse("", fmt.Sprintf("{{%s %d}}", function, number), "", "", map[string]any{function: true})
	return trees[""].Root.Nodes[0]
}
