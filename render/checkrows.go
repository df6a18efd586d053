package render

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
)

// unknownFacts leaves every read pending, so that only the rows which a set's own text decides have parameters.
type unknownFacts struct{}

func (unknownFacts) Watch(fact.Key, time.Duration) fact.State {
	return fact.State{Err: fact.ErrPending}
}
func (unknownFacts) Release(fact.Key) {}

// knownRows evaluates the set without facts, and checks the Applications that it gives even so.
func (c *checker) knownRows() {
	options := c.e.options
	options.Explain = true          // rows keep their parameters
	options.ProgressiveSyncs = true // steps are there to be used
	e := New(options, unknownFacts{}, nil)
	e.Use(c.set)
	if _, err := e.Flush(false); err != nil {
		add(&c.Errors, "spec.generators", "%v", err)
		return
	}
	faults := rowFaults{known: c.Errors, rows: map[string]int{}}
	claimed, unmatched := map[desired.Key]string{}, map[desired.Key]bool{}
	for _, key := range slices.Sorted(maps.Keys(e.records.results)) {
		r := e.records.results[key].row
		if r.err != nil && !isPending(r.err) {
			field, message, _ := strings.Cut(r.err.Error(), ": ")
			faults.add(argo.FieldError{Field: field, Message: message})
		}
		if !r.hasParams() {
			continue
		}
		root := c.roots[slices.IndexFunc(c.roots, func(root root) bool { return strings.HasPrefix(key, root.key) })]
		name, labels, found := c.knownRow(e, root, r)
		if name.Name != "" && e.fitsNoStep(labels) {
			unmatched[name] = true
		}
		if first, taken := claimed[name]; taken {
			message := fmt.Sprintf("the row %s gives %s too; make the name differ between them", first, name)
			found = append(found, argo.FieldError{Field: "spec.template.metadata.name", Message: message})
		} else if name.Name != "" {
			claimed[name], c.Applications = key, append(c.Applications, name)
		}
		for _, fault := range found {
			if field, inTemplate := strings.CutPrefix(fault.Field, "spec.template."); inTemplate {
				fault.Field = root.fieldOf(field)
			}
			fault.Message += " (row " + key + ")"
			faults.add(fault)
		}
	}
	c.Errors = append(c.Errors, faults.all()...)
	c.Warnings = append(c.Warnings, inNoStep(unmatched)...)
}

// knownRow returns the name and labels that a row renders to, if it does, and its faults.
func (c *checker) knownRow(
	e *Evaluator, root root, r *row,
) (name desired.Key, labels map[string]string, faults []argo.FieldError) {
	c.portableRow(root, r)
	app, err := e.application(root.template, r)
	if fault, failed := errors.AsType[argo.FieldError](err); failed {
		return name, nil, []argo.FieldError{fault}
	}
	meta := app.Metadata
	refused := slices.Concat(labelFaults(meta.Labels, asItIs), annotationKeyFaults(meta.Annotations, asItIs))
	if err := anyCluster.CheckDestination(app.Spec.Destination); err != nil {
		refused = append(refused, argo.FieldError{Field: "spec.destination", Message: err.Error()})
	}
	for _, fault := range refused {
		faults = append(faults, argo.FieldError{Field: "spec.template." + fault.Field, Message: fault.Message})
	}
	for _, fault := range renderedFaults(c.set, &root.template.Metadata, &meta) {
		faults = append(faults, fault.FieldError)
	}
	return desired.Key{Target: meta.Annotations[argo.TargetAnnotation], Name: meta.Name}, meta.Labels, faults
}

// rowFaults keeps the first few faults of each field, and none for a field that is known to have one.
type rowFaults struct {
	known, found []argo.FieldError
	rows         map[string]int
}

const maxFaultsOfAField = 5

func (f *rowFaults) add(fault argo.FieldError) {
	within := func(known argo.FieldError) bool {
		return known.Field == fault.Field || strings.HasPrefix(known.Field, fault.Field+".")
	}
	if slices.ContainsFunc(f.known, within) || slices.Contains(f.found, fault) {
		return
	}
	if f.rows[fault.Field]++; f.rows[fault.Field] <= maxFaultsOfAField {
		f.found = append(f.found, fault)
	}
}

func (f *rowFaults) all() []argo.FieldError {
	for _, field := range slices.Sorted(maps.Keys(f.rows)) {
		if more := f.rows[field] - maxFaultsOfAField; more > 0 {
			add(&f.found, field, "%d more rows have a fault here", more)
		}
	}
	return f.found
}
