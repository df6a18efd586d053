// Package validate checks sets offline.
package validate

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/command"
	"github.com/deltaset/deltaset/internal/manifest"
	"github.com/deltaset/deltaset/render"
)

// Run prints the faults of the sets in some files. With portable, deltaset's extensions are faults too.
func Run(console command.Console, paths []string, options render.Options, portable bool) error {
	out := console.OutOrStdout()
	objects, err := manifest.Load(paths, console.InOrStdin())
	sets, faults, warnings := 0, 0, 0
	if err != nil {
		fmt.Fprintln(out, err)
		faults += strings.Count(err.Error(), "\n") + 1 // a line for each file
	}
	for _, object := range objects {
		if object.GetKind() == argo.KindSet {
			findings := checkObject(object, options, portable)
			printFindings(out, object, "error", findings.Errors)
			printFindings(out, object, "warning", findings.Warnings)
			sets, faults, warnings = sets+1, faults+len(findings.Errors), warnings+len(findings.Warnings)
		}
	}
	if sets+faults == 0 {
		return command.ErrNoSets
	}
	fmt.Fprintf(out, "sets: %d, errors: %d, warnings: %d\n", sets, faults, warnings)
	if faults > 0 {
		return command.ErrFindings
	}
	return nil
}

func checkObject(object manifest.Object, options render.Options, portable bool) render.Findings {
	encoded, _ := object.MarshalJSON() // it was decoded from JSON
	set, err := argo.DecodeSet(encoded)
	if err != nil {
		return render.Findings{Errors: metadataFaults(object, err)}
	}
	findings := render.Check(set, options)
	if set.Name == "" {
		findings.Errors = append(findings.Errors, argo.FieldError{Field: "metadata.name", Message: "missing; add one"})
	}
	for key := range object.Object {
		if !slices.Contains([]string{"apiVersion", "kind", "metadata", "spec", "status"}, key) {
			const cure = "unknown field; indent it under spec, or remove it"
			findings.Errors = append(findings.Errors, argo.FieldError{Field: key, Message: cure})
		}
	}
	if portable {
		findings.Errors = append(findings.Errors, findings.Extensions...)
	}
	return findings
}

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

func printFindings(out io.Writer, object manifest.Object, level string, findings []argo.FieldError) {
	name := cmp.Or(object.GetName(), "(no name)")
	slices.SortStableFunc(findings, func(a, b argo.FieldError) int { return object.Line(a.Field) - object.Line(b.Field) })
	for _, finding := range findings {
		fmt.Fprintf(out, "%s:%d: %s: %s: %v\n", object.File, object.Line(finding.Field), name, level, finding)
	}
}
