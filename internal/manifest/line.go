package manifest

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deltaset/deltaset/internal/yamltext"
)

const mergeTag = "!!merge"

var newline = []byte("\n")

// An Object is a Kubernetes object and where it was read.
type Object struct {
	*unstructured.Unstructured
	File string

	doc *document
	// path leads from the top of doc to an item of a List.
	path string
}

// Line returns the line in File of a field such as "spec.generators[0].git.files[1].path", or else of its nearest
// parent that exists. Keys may contain dots. Where the path has no index for a list, it means the first element
// that has the rest. Line returns 0 for an Object that came from no file.
func (o Object) Line(field string) int {
	if o.doc == nil {
		return 0
	}
	return o.doc.inFile(o.doc.find(o.path + field))
}

// Suspect returns a line of File, in the Object's document, that YAML took but not as it looks, or nil.
func (o Object) Suspect() *yamltext.Mistake {
	if o.doc == nil || o.doc.suspect == nil {
		return nil
	}
	return &yamltext.Mistake{Line: o.doc.inFile(o.doc.suspect.Line), Cause: o.doc.suspect.Cause}
}

// A document is a part of a file. Its methods count lines from its own start, from 1.
type document struct {
	file string
	line int
	text []byte
	// suspect is nil for a document that was read as JSON.
	suspect *yamltext.Mistake

	// root is parsed on demand, since nodes take many times the memory of their text.
	parse sync.Once
	root  yaml.Node
}

func (d *document) inFile(line int) int {
	return d.line + line - 1
}

func (d *document) lineAt(offset int) int {
	return 1 + bytes.Count(d.text[:max(offset, 0)], newline)
}

func (d *document) errorf(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", d.file, d.inFile(line), fmt.Errorf(format, args...))
}

// explain returns a decoder's error as the mistake behind it.
func (d *document) explain(err error) error {
	mistake := yamltext.Explain(d.text, err)
	return d.errorf(max(mistake.Line, 1), "%s", mistake.Cause)
}

// cut splits a document at an offset, and drops the blanks that follow on that line.
func (d *document) cut(offset int) (head, rest *document) {
	return &document{file: d.file, line: d.line, text: d.text[:offset]},
		&document{file: d.file, line: d.inFile(d.lineAt(offset)), text: bytes.TrimLeft(d.text[offset:], " \t")}
}

func (d *document) find(path string) int {
	d.parse.Do(func() {
		// If this fails, the first line stands for every field.
		_ = yaml.Unmarshal(yamltext.FromJSON(d.text), &d.root)
	})
	if len(d.root.Content) == 0 {
		return 1
	}
	top := d.root.Content[0]
	return descend(top, top.Line, path).line
}

// A match is the line that a path led to, and how many of its bytes did not match.
type match struct{ line, unmatched int }

// descend follows path from a node whose key is on line.
func descend(node *yaml.Node, line int, path string) match {
	path = strings.TrimPrefix(path, ".")
	best := match{line, len(path)}
	if path == "" {
		return best
	}
	consider := func(m match) {
		if m.unmatched < best.unmatched {
			best = m
		}
	}
	node = target(node)
	switch node.Kind {
	case yaml.SequenceNode:
		if indexed, ok := strings.CutPrefix(path, "["); ok {
			digits, rest, _ := strings.Cut(indexed, "]")
			if i, err := strconv.Atoi(digits); err == nil && i >= 0 && i < len(node.Content) {
				consider(descend(node.Content[i], node.Content[i].Line, rest))
			}
			break
		}
		for _, item := range node.Content {
			consider(descend(item, item.Line, path))
		}
	case yaml.MappingNode:
		var merged []*yaml.Node
		for i := 0; i < len(node.Content); i += 2 {
			key, value := node.Content[i], node.Content[i+1]
			rest, startsWithKey := strings.CutPrefix(path, target(key).Value)
			if key.Tag == mergeTag {
				merged = append(merged, value)
			} else if startsWithKey && (rest == "" || rest[0] == '.' || rest[0] == '[') {
				consider(descend(value, key.Line, rest))
			}
		}
		// A key of the mapping's own hides a merged one.
		if best.unmatched == len(path) {
			for _, value := range merged {
				consider(descend(value, line, path))
			}
		}
	}
	return best
}

func target(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}
