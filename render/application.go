package render

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"dario.cat/mergo"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/apimachinery/pkg/util/validation"
	strictjson "sigs.k8s.io/json"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/tmpl"
)

// overlay fills what a generator's template leaves empty from the set's.
func overlay(own *argo.Application, base argo.Application) (*argo.Application, error) {
	if own == nil {
		return &base, nil
	}
	merged := copyOfSpec(*own)
	err := mergo.Merge(&merged, base)
	return &merged, err
}

// copyOfSpec returns a deep copy of part of a set's spec.
func copyOfSpec[T any](part T) (copied T) {
	encoded, _ := json.Marshal(part)
	_ = json.Unmarshal(encoded, &copied) // it was decoded into this type before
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
			return app, argo.FieldError{Field: "spec.templatePatch", Message: err.Error()}
		}
	}
	app.Metadata.Namespace = e.set.Namespace
	if len(validation.IsDNS1123Subdomain(app.Metadata.Name)) > 0 {
		return app, argo.FieldError{Field: "spec.template.metadata.name", Message: fmt.Sprintf(
			"%.300q is no valid name; use up to 253 lower-case letters, digits, dashes and dots, with a letter or digit at each end", app.Metadata.Name)}
	}
	return app, nil
}

func (e *Evaluator) patched(app argo.Application, text string) (result argo.Application, err error) {
	var patch, original map[string]any
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		err = json.Unmarshal([]byte(text), &patch)
	} else {
		err = tmpl.ParseYAML([]byte(text), &patch)
	}
	if err != nil {
		return app, fmt.Errorf("the rendered patch is no YAML or JSON map: %w", err)
	}
	encoded, _ := json.Marshal(app)
	_ = json.Unmarshal(encoded, &original) // a struct gives a map
	merged, err := strategicpatch.StrategicMergeMapPatchUsingLookupPatchMeta(original, patch, applicationPatchRules{})
	if err != nil {
		return app, err
	}
	delete(merged, "apiVersion")
	delete(merged, "kind")
	encoded, _ = json.Marshal(merged)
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

// applicationPatchRules merges maps and metadata.finalizers, and replaces all other lists.
type applicationPatchRules struct{ path string }

func (r applicationPatchRules) Name() string { return argo.KindApplication + r.path }

func (r applicationPatchRules) LookupPatchMetadataForStruct(key string) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	return applicationPatchRules{r.path + "." + key}, strategicpatch.PatchMeta{}, nil
}

func (r applicationPatchRules) LookupPatchMetadataForSlice(key string) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	inner, meta, err := r.LookupPatchMetadataForStruct(key)
	if r.path == ".metadata" && key == "finalizers" {
		meta.SetPatchStrategies([]string{"merge"})
	}
	return inner, meta, err
}
