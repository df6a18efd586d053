package manifest

import (
	"bytes"
	"cmp"
	"errors"
	"io"

	yamlv2 "go.yaml.in/yaml/v2"
	"go.yaml.in/yaml/v3"
)

const (
	// maxAliasBytes is how much the aliases of one file may add to it. Each node counts as nodeBytes plus its text.
	maxAliasBytes = 16 << 20
	nodeBytes     = 32
)

// parseYAML parses a document without expanding its aliases.
func parseYAML(doc *document) (*yaml.Node, error) {
	var root yaml.Node
	stream := yaml.NewDecoder(bytes.NewReader(doc.text))
	err := stream.Decode(&root)
	if err == nil {
		// Kubernetes' decoder would drop anything further in silence.
		err = cmp.Or(stream.Decode(new(yaml.Node)), errors.New(`documents must be separated by "---"`))
	}
	if errors.Is(err, io.EOF) {
		root.Line = max(root.Line, 1)
		return &root, nil
	}
	// Version 2, which is kubectl's, reports the line of the mistake. Version 3 reports where its block began.
	return nil, doc.explain(cmp.Or(yamlv2.Unmarshal(doc.text, new(syntaxOnly)), err))
}

type syntaxOnly struct{}

func (*syntaxOnly) UnmarshalYAML(func(any) error) error { return nil }

// check refuses duplicate keys and alias bombs, and returns the size of a node with its aliases expanded.
// Kubernetes' strict decoder takes a key that overrides a merge for a duplicate, and does not count aliased strings.
func (d *decoder) check(doc *document, node *yaml.Node, anchorSizes map[*yaml.Node]int) (int, error) {
	if node.Kind == yaml.AliasNode {
		size, complete := anchorSizes[node.Alias]
		if !complete {
			return 0, doc.errorf(node.Line, "anchor %q contains an alias of itself", node.Value)
		}
		d.aliasBudget -= size
		if d.aliasBudget < 0 {
			return 0, doc.errorf(node.Line, "the file's aliases expand to more than %d MiB", maxAliasBytes>>20)
		}
		return size, nil
	}
	if node.Kind == yaml.MappingNode {
		if err := uniqueKeys(doc, node); err != nil {
			return 0, err
		}
	}
	total := nodeBytes + len(node.Value)
	for _, child := range node.Content {
		size, err := d.check(doc, child, anchorSizes)
		if err != nil {
			return 0, err
		}
		total += size
	}
	if node.Anchor != "" {
		anchorSizes[node] = total
	}
	return total, nil
}

func uniqueKeys(doc *document, mapping *yaml.Node) error {
	seen := map[string]int{}
	for i := 0; i < len(mapping.Content); i += 2 {
		key, line := target(mapping.Content[i]), mapping.Content[i].Line
		if key.Kind != yaml.ScalarNode {
			return doc.errorf(line, "a key must be plain text: put quotes around a value that starts with {{")
		}
		if first, ok := seen[key.Value]; ok && key.Tag != mergeTag {
			return doc.errorf(line, "duplicate key %q, first on line %d", key.Value, doc.inFile(first))
		}
		seen[key.Value] = line
	}
	return nil
}
