package manifest

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"
	kubejson "sigs.k8s.io/json"

	"github.com/deltaset/deltaset/internal/yamltext"
)

// Decode returns the objects in one file of YAML or JSON, with Lists flattened, or else an error "FILE:LINE: cause".
// It passes over documents that are no Kubernetes objects.
func Decode(file string, data []byte) ([]Object, error) {
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("%s: the file is larger than %d MiB: split it", file, maxFileBytes>>20)
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	// The reader drops an unterminated last line whose length is a multiple of its buffer's.
	if !bytes.HasSuffix(data, newline) {
		data = append(data[:len(data):len(data)], '\n')
	}
	source := bytes.NewReader(data)
	buffered := bufio.NewReader(source)
	sections := kubeyaml.NewYAMLReader(buffered)
	d := decoder{aliasBudget: maxAliasBytes}
	for line := 1; ; {
		text, err := sections.Read()
		if errors.Is(err, io.EOF) {
			return d.objects, nil
		}
		if err != nil {
			consumed := data[:len(data)-source.Len()-buffered.Buffered()]
			return nil, fmt.Errorf("%s:%d: %w", file, bytes.Count(consumed, newline), err)
		}
		if err := d.section(&document{file: file, line: line, text: text}); err != nil {
			return nil, err
		}
		line += bytes.Count(text, newline) + 1
	}
}

type decoder struct {
	objects     []Object
	aliasBudget int
}

// The reader leaves this on a file's first section, where it would hide that JSON follows.
var leadingMarker = regexp.MustCompile(`^---.*`)

// section decodes the text between two "---" as kubectl does: any JSON objects, then the rest as YAML.
// kubectl's own stream decoder tells no positions, and expands aliases before they can be measured.
func (d *decoder) section(doc *document) error {
	if marker := leadingMarker.Find(doc.text); marker != nil {
		_, doc = doc.cut(len(marker))
	}
	var jsonErr error
	for kubeyaml.IsJSONBuffer(doc.text) {
		var raw json.RawMessage
		stream := json.NewDecoder(bytes.NewReader(doc.text))
		if err := stream.Decode(&raw); err != nil {
			if jsonErr = doc.explain(err); errors.Is(err, io.ErrUnexpectedEOF) {
				jsonErr = doc.errorf(doc.lineAt(len(doc.text)-1), "%w", err)
			}
			break
		}
		var head *document
		head, doc = doc.cut(int(stream.InputOffset()))
		if err := d.json(head); err != nil {
			return err
		}
	}
	if len(bytes.TrimSpace(doc.text)) == 0 {
		return nil
	}
	doc.text = yamltext.FromJSON(doc.text)
	root, err := parseYAML(doc)
	if err != nil {
		return cmp.Or(jsonErr, err)
	}
	doc.suspect = yamltext.Suspect(doc.text)
	err = d.yaml(doc, root)
	if err != nil && doc.suspect != nil {
		return doc.errorf(doc.suspect.Line, "%s", doc.suspect.Cause)
	}
	return err
}

func (d *decoder) yaml(doc *document, root *yaml.Node) error {
	if _, err := d.check(doc, root, map[*yaml.Node]int{}); err != nil {
		return err
	}
	var value any
	if err := kubeyaml.Unmarshal(doc.text, &value); err != nil {
		return doc.errorf(root.Line, "%w", err)
	}
	// A set that pasting has turned into something else must not look like the set's removal.
	_, isText := value.(string)
	fields, _ := value.(map[string]any)
	if (isText || doc.suspect != nil && fields["kind"] == nil) && namesSetKind.Match(doc.text) {
		return doc.explain(errors.New("this looks like an ApplicationSet, but YAML reads it as plain text"))
	}
	return d.add(doc, "", value)
}

var namesSetKind = regexp.MustCompile(`(?m)^[^#\n]*\bkind\W+ApplicationSet\b`)

func (d *decoder) json(doc *document) error {
	var value any
	duplicates, err := kubejson.UnmarshalStrict(doc.text, &value, kubejson.DisallowDuplicateFields)
	if err != nil {
		return doc.errorf(doc.find(""), "%w", err)
	}
	for _, duplicate := range duplicates {
		if field, ok := errors.AsType[kubejson.FieldError](duplicate); ok {
			return doc.errorf(doc.find(field.FieldPath()), "duplicate key %q", field.FieldPath())
		}
	}
	return d.add(doc, "", value)
}

// add takes the value that the document has at path, which is empty or ends in a dot.
func (d *decoder) add(doc *document, path string, value any) error {
	list, _ := value.([]any)
	for _, item := range list {
		if fields, _ := item.(map[string]any); looksLikeSet(fields) {
			return doc.errorf(doc.find(path), "an ApplicationSet is inside a plain list: use kind List, or one document each")
		}
	}
	fields, _ := value.(map[string]any)
	object := &unstructured.Unstructured{Object: fields}
	kind := object.GetKind()
	items, hasItems := fields["items"]
	switch {
	case hasItems && strings.HasSuffix(kind, "List"):
		return d.addItems(doc, path, object, items)
	case kind != "" && object.GetAPIVersion() != "" && !misspeltSet(object):
		d.objects = append(d.objects, Object{Unstructured: object, File: doc.file, doc: doc, path: path})
	case looksLikeSet(fields):
		return doc.errorf(doc.find(path), `this looks like an ApplicationSet, but needs both `+
			`"apiVersion: argoproj.io/v1alpha1" and "kind: ApplicationSet"`)
	}
	return nil
}

func (d *decoder) addItems(doc *document, path string, list *unstructured.Unstructured, value any) error {
	items, ok := value.([]any)
	if !ok && value != nil {
		return doc.errorf(doc.find(path+"items"), "the items of a %s must be a list", list.GetKind())
	}
	for i, item := range items {
		// The API server leaves the type out of a typed list's items.
		if fields, ok := item.(map[string]any); ok && fields["kind"] == nil && fields["apiVersion"] == nil {
			fields["kind"], fields["apiVersion"] = strings.TrimSuffix(list.GetKind(), "List"), list.GetAPIVersion()
		}
		if err := d.add(doc, fmt.Sprintf("%sitems[%d].", path, i), item); err != nil {
			return err
		}
	}
	return nil
}

// misspeltSet keeps a typo in the kind from looking like the set's removal.
func misspeltSet(object *unstructured.Unstructured) bool {
	isArgo := strings.HasPrefix(object.GetAPIVersion(), "argoproj.io/")
	return isArgo && looksLikeSet(object.Object) && object.GetKind() != "ApplicationSet"
}

func looksLikeSet(fields map[string]any) bool {
	_, hasGenerators, _ := unstructured.NestedFieldNoCopy(fields, "spec", "generators")
	return hasGenerators || fields["kind"] == "ApplicationSet"
}
