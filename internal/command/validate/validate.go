// Package validate checks sets offline.
package validate

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/command"
	"github.com/deltaset/deltaset/internal/files"
	"github.com/deltaset/deltaset/internal/manifest"
	"github.com/deltaset/deltaset/render"
)

// Options are the flags of validate.
type Options struct {
	Render render.Options
	// Portable makes faults of what Argo CD would read differently.
	Portable bool
	// Output is text, json or github.
	Output string
}

// A checkedSet is a set in a file, and what was found in it.
type checkedSet struct {
	object manifest.Object
	// set is nil if the metadata did not decode.
	set *argo.Set
	render.Findings
}

// Run prints the faults of the sets in some files.
func Run(console command.Console, paths []string, o Options) error {
	objects, loadErr := manifest.Load(paths, console.InOrStdin())
	var sets []*checkedSet
	for _, object := range objects {
		if object.GetKind() == argo.KindSet {
			sets = append(sets, checkObject(object, o))
		}
	}
	if len(sets) == 0 && loadErr == nil {
		return command.ErrNoSets
	}
	checkTogether(sets, files.GuessNamespace(objects))
	found := newReport(loadErr, sets)
	if err := found.print(console.OutOrStdout(), o.Output); err != nil {
		return err
	}
	if found.Errors > 0 {
		return command.ErrFindings
	}
	return nil
}

func checkObject(object manifest.Object, o Options) *checkedSet {
	encoded, _ := object.MarshalJSON() // it was decoded from JSON
	set, err := argo.DecodeSet(encoded)
	if err != nil {
		return &checkedSet{object: object, Findings: render.Findings{Errors: metadataFaults(object, err)}}
	}
	c := &checkedSet{object, set, render.Check(set, o.Render)}
	if set.Name == "" {
		c.refuse("metadata.name", "missing; add one")
	}
	for key := range object.Object {
		if !slices.Contains([]string{"apiVersion", "kind", "metadata", "spec", "status"}, key) {
			c.refuse(key, "unknown field; indent it under spec, or remove it")
		}
	}
	if o.Portable {
		c.Errors, c.Warnings = append(c.Errors, c.Extensions...), append(c.Warnings, c.Caveats...)
	}
	return c
}

func (c *checkedSet) refuse(field, message string) {
	c.Errors = append(c.Errors, argo.FieldError{Field: field, Message: message})
}

func (c *checkedSet) name() string { return cmp.Or(c.object.GetName(), "(no name)") }

// metadataFaults finds the values that made decoding fail, since the decoder names no key.
func metadataFaults(object manifest.Object, cause error) (faults []argo.FieldError) {
	for _, field := range []string{"labels", "annotations"} {
		entries, _, _ := unstructured.NestedMap(object.Object, "metadata", field)
		for key, value := range entries {
			if _, isText := value.(string); !isText {
				const cure = "want text; put the value in quotes, or start a block of lines with |"
				faults = append(faults, argo.FieldError{Field: "metadata." + field + "." + key, Message: cure})
			}
		}
	}
	if len(faults) == 0 {
		return []argo.FieldError{{Field: "metadata", Message: cause.Error()}}
	}
	return faults
}
