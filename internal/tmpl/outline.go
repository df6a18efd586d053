package tmpl

import (
	"strings"
	"text/template/parse"
)

// Outline returns the constant parts of a text, with standIn for each part that depends on the row.
// The branches of a block of several lines follow one another, so that the outline of YAML is mostly YAML.
// An action that indents its result is left out, and whole is then false, as it is for a text that does not parse.
func (e *Engine) Outline(text, standIn string) (outline string, whole bool) {
	if !e.goTemplate {
		parts, err := scanPlain(text)
		for i := 1; i < len(parts); i += 2 {
			if parts[i] = "{{" + parts[i] + "}}"; !isGoAction(parts[i]) { // which no row fills in
				parts[i] = standIn
			}
		}
		return strings.Join(parts, ""), err == nil
	}
	root, err := parseGo(text)
	if err != nil {
		return "", false
	}
	o := outliner{standIn: standIn, whole: true}
	outline = o.list(root)
	return outline, o.whole
}

type outliner struct {
	standIn string
	whole   bool
}

func (o *outliner) list(list *parse.ListNode) string {
	if list == nil {
		return ""
	}
	var out strings.Builder
	for _, node := range list.Nodes {
		switch n := node.(type) {
		case *parse.TextNode:
			out.Write(n.Text)
		case *parse.IfNode:
			out.WriteString(o.branches(&n.BranchNode))
		case *parse.WithNode:
			out.WriteString(o.branches(&n.BranchNode))
		case *parse.RangeNode:
			out.WriteString(o.branches(&n.BranchNode))
		case *parse.TemplateNode:
			o.whole = false
		case *parse.ActionNode:
			if calls(n.Pipe, "indent", "nindent") {
				o.whole = false
			} else if len(n.Pipe.Decl) == 0 {
				out.WriteString(o.standIn)
			}
		}
	}
	return out.String()
}

func (o *outliner) branches(n *parse.BranchNode) string {
	text := o.list(n.List) + o.list(n.ElseList)
	if text == "" || strings.Contains(text, "\n") {
		return text
	}
	return o.standIn
}
