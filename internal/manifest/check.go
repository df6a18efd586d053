package manifest

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"strconv"

	yamlv2 "go.yaml.in/yaml/v2"
	"go.yaml.in/yaml/v3"
)

const (
	// maxAliasBytes is how much the aliases of one file may add to it. Each node counts as nodeBytes plus its text.
	maxAliasBytes = 16 << 20
	nodeBytes     = 32
)

var (
	yamlError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)
	// The library counts the lines of these errors, which are its parser's, from zero.
	parserError   = regexp.MustCompile(`^did not find expected (key|node content|'-' indicator|',' or|<document start>)`)
	unknownAnchor = regexp.MustCompile(`^unknown anchor '(.*)' referenced`)
)

// The library's errors do not name these mistakes, which are hard to see. Each is sought up to the faulty line.
var mistakes = []struct {
	pattern *regexp.Regexp
	cause   string
}{
	{regexp.MustCompile(`(?m:^) *\t.*$`), "a tab indents this line, but YAML allows only spaces"},
	{regexp.MustCompile("(?m)^```"), "this line is a Markdown fence; remove it"},
	{regexp.MustCompile(`(?m)^[ -]*([\w./-]+:)?\x{A0}`),
		"this line has a no-break space, as text from a web page may; type a plain space"},
	{regexp.MustCompile(`\r[^\n]`), "a line ends in a carriage return alone; save the file with LF or CRLF"},
}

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
	return nil, syntaxError(doc, cmp.Or(yamlv2.Unmarshal(doc.text, new(syntaxOnly)), err))
}

type syntaxOnly struct{}

func (*syntaxOnly) UnmarshalYAML(func(any) error) error { return nil }

func syntaxError(doc *document, err error) error {
	match := yamlError.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(match[1])
	cause := match[2]
	if parserError.MatchString(cause) {
		line++
	}
	if anchor := unknownAnchor.FindStringSubmatch(cause); anchor != nil {
		line = doc.lineAt(bytes.Index(doc.text, []byte("*"+anchor[1])))
	}
	lines := bytes.Split(bytes.TrimSuffix(doc.text, newline), newline)
	line = min(max(line, 1), len(lines))
	read := bytes.Join(lines[:line], newline)
	for _, mistake := range mistakes {
		if at := mistake.pattern.FindIndex(read); at != nil {
			return doc.errorf(doc.lineAt(at[0]), "%s", mistake.cause)
		}
	}
	return doc.errorf(line, "%s", cause)
}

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
