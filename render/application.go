package render

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"dario.cat/mergo"
	strategic "k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/apimachinery/pkg/util/validation"
	strictjson "sigs.k8s.io/json"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/tmpl"
	"github.com/deltaset/deltaset/internal/yamltext"
)

const patchField = "spec.templatePatch"

// overlay fills what a generator's template leaves empty from the set's.
func overlay(own *argo.Application, base argo.Application) (*argo.Application, error) {
	if own == nil {
		return &base, nil
	}
	merged := viaJSON[argo.Application](*own)
	err := mergo.Merge(&merged, base)
	return &merged, err
}

// viaJSON returns a deep copy of part of a set's spec, as its own type or as a map.
func viaJSON[To, From any](part From) (copied To) {
	encoded, _ := json.Marshal(part)
	_ = json.Unmarshal(encoded, &copied) // it was decoded from JSON before
	return copied
}

// application renders one row. An error is an argo.FieldError.
func (e *Evaluator) application(template *argo.Application, r *row) (app argo.Application, err error) {
	e.work.RowsRendered++
	app = *template
	run := e.engine.Start(r.data())
	if len(r.params) > 0 { // Argo CD leaves the template of an empty row as it is
		app, err = tmpl.Rewrite(app, func(text string, _ *tmpl.Place) (string, error) { return run.Text(text) })
		if fault, failed := errors.AsType[argo.FieldError](err); failed {
			return app, argo.FieldError{Field: "spec.template." + fault.Field, Message: fault.Message}
		}
		if len(app.Metadata.Finalizers) == 0 && !e.set.Spec.SyncPolicy.PreserveResourcesOnDeletion {
			app.Metadata.Finalizers = []string{argo.ResourcesFinalizer}
		}
	}
	if e.set.Spec.TemplatePatch != nil {
		patch, err := run.Text(*e.set.Spec.TemplatePatch)
		if err == nil {
			app, err = e.patched(app, patch)
		}
		if err != nil {
			return app, e.fault(patchField, err.Error())
		}
	}
	app.Metadata.Namespace = e.set.Namespace
	if !isValidName(app.Metadata.Name) {
		return app, e.fault("spec.template.metadata.name", invalidName(app.Metadata.Name))
	}
	for _, fault := range renderedFaults(e.set, &template.Metadata, &app.Metadata) {
		if fault.Freezes {
			return app, e.fault(fault.Field, fault.Message)
		}
		e.warn(fault.Error())
	}
	return app, nil
}

func isValidName(name string) bool { return len(validation.IsDNS1123Subdomain(name)) == 0 }

func invalidName(name string) string {
	return fmt.Sprintf("%.300q is no valid name; use up to 253 lower-case letters, digits, dashes and dots, "+
		"with a letter or digit at each end", name)
}

func parsePatch(text string) (patch map[string]any, err error) {
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		err = json.Unmarshal([]byte(text), &patch)
	} else {
		err = tmpl.ParseYAML([]byte(text), &patch)
	}
	if err != nil {
		return nil, fmt.Errorf("the rendered patch is no YAML or JSON map: %w", yamltext.Explain([]byte(text), err))
	}
	return patch, nil
}

func (e *Evaluator) patched(app argo.Application, text string) (result argo.Application, err error) {
	patch, err := parsePatch(text)
	if err != nil {
		return app, err
	}
	original := viaJSON[map[string]any](app)
	merged, err := strategic.StrategicMergeMapPatchUsingLookupPatchMeta(original, patch, patchRules{})
	if err != nil {
		return app, err
	}
	delete(merged, "apiVersion")
	delete(merged, "kind")
	encoded, _ := json.Marshal(merged)
	if err := json.Unmarshal(encoded, &result); err != nil {
		return app, err
	}
	unknown, _ := strictjson.UnmarshalStrict(encoded, &argo.Application{}, strictjson.DisallowUnknownFields)
	for _, field := range unknown {
		e.warn(fmt.Sprintf("spec.templatePatch: %v is dropped; correct its spelling or remove it", field))
	}
	result.Spec.Project = app.Spec.Project
	return result, nil
}

// patchRules merges an Application's maps and metadata.finalizers, and replaces all other lists.
type patchRules struct{ path string }

func (r patchRules) Name() string { return argo.KindApplication + r.path }

func (r patchRules) LookupPatchMetadataForStruct(key string) (strategic.LookupPatchMeta, strategic.PatchMeta, error) {
	return patchRules{r.path + "." + key}, strategic.PatchMeta{}, nil
}

func (r patchRules) LookupPatchMetadataForSlice(key string) (strategic.LookupPatchMeta, strategic.PatchMeta, error) {
	inner, meta, err := r.LookupPatchMetadataForStruct(key)
	if r.path == ".metadata" && key == "finalizers" {
		meta.SetPatchStrategies([]string{"merge"})
	}
	return inner, meta, err
}
