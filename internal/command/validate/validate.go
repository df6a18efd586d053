package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/manifest"
	"github.com/deltaset/deltaset/render"
)

func validateCommand() *cobra.Command {
	var options render.Options
	var portable bool
	cmd := &cobra.Command{
		Use:   "validate FILE...",
		Short: "Check sets offline, and give the file and line of each fault",
		Long:  "Check the sets in files, folders or standard input (-) offline. The exit status is 1 if there are errors.",
		Args:  needsArgument("name a file, a folder, or - for standard input"),
		RunE: func(cmd *cobra.Command, paths []string) error {
			out := cmd.OutOrStdout()
			objects, err := manifest.Load(paths, cmd.InOrStdin())
			sets, faults, warnings := 0, 0, 0
			if err != nil {
				fmt.Fprintln(out, err)
				faults += strings.Count(err.Error(), "\n") + 1 // a line for each file
			}
			for _, object := range objects {
				if object.GetKind() == argo.KindSet {
					findings := checkObject(object, options, portable)
					printFindings(out, object, findings)
					sets, faults, warnings = sets+1, faults+len(findings.Errors), warnings+len(findings.Warnings)
				}
			}
			if sets+faults == 0 {
				return errNoSets
			}
			if fmt.Fprintf(out, "sets: %d, errors: %d, warnings: %d\n", sets, faults, warnings); faults > 0 {
				return errFindings
			}
			return nil
		},
	}
	addRenderFlags(cmd.Flags(), &options)
	cmd.Flags().BoolVar(&portable, "portable", false, "Also fail on deltaset's extensions, which Argo CD would misread")
	return cmd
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
			findings.Errors = append(findings.Errors, argo.FieldError{Field: key, Message: "unknown field; indent it under spec, or remove it"})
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
				faults = append(faults, argo.FieldError{Field: "metadata." + field + "." + key, Message: "want text; put the value in quotes, or start a block of lines with |"})
			}
		}
	}
	if len(faults) == 0 {
		return []argo.FieldError{{Field: "metadata", Message: cause.Error()}}
	}
	return faults
}

func printFindings(out io.Writer, object manifest.Object, findings render.Findings) {
	name := cmp.Or(object.GetName(), "(no name)")
	for level, list := range [][]argo.FieldError{findings.Errors, findings.Warnings} {
		slices.SortStableFunc(list, func(a, b argo.FieldError) int { return cmp.Compare(object.Line(a.Field), object.Line(b.Field)) })
		for _, finding := range list {
			fmt.Fprintf(out, "%s:%d: %s: %s: %v\n", object.File, object.Line(finding.Field), name, []string{"error", "warning"}[level], finding)
		}
	}
}
