package githubschema

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
)

// A description is GitHub's OpenAPI document. Only the parts in use are decoded, since all 13 MB take seconds.
type description struct {
	Paths      map[string]json.RawMessage
	Components struct{ Schemas, Responses map[string]json.RawMessage }
}

type response struct {
	Ref     string `json:"$ref"`
	Content map[string]struct{ Schema *openapi3.SchemaRef }
}

var loadDescription = sync.OnceValues(func() (*description, error) {
	data, err := openAPI.read()
	if err != nil {
		return nil, err
	}
	var d description
	return &d, json.Unmarshal(data, &d)
})

// An Answer is what a REST operation gave.
type Answer struct {
	// Operation is in the description's words, such as "GET /repos/{owner}/{repo}".
	Operation string
	Status    int
	Body      []byte
}

// CheckAnswer says how an answer departs from GitHub's description. It is stricter in that each field must be
// described. It lets a required field be absent where mayLack says so, given the nearest named schema.
func CheckAnswer(a Answer, mayLack func(schema, field string) bool) error {
	d, err := loadDescription()
	if err != nil {
		return err
	}
	described, err := d.schemaOf(a)
	if err != nil {
		return err
	}
	schema, err := d.resolve(described, "", mayLack)
	if err != nil {
		return err
	}
	var body any
	if err := json.Unmarshal(a.Body, &body); err != nil {
		return err
	}
	// By default, each error prints its whole schema.
	brief := openapi3.SetSchemaErrorMessageCustomizer(func(e *openapi3.SchemaError) string {
		if e.Origin != nil {
			return e.Origin.Error()
		}
		return fmt.Sprintf("/%s: %s\n", strings.Join(e.JSONPointer(), "/"), e.Reason)
	})
	return schema.Value.VisitJSON(body, openapi3.MultiErrors(), brief)
}

func (d *description) schemaOf(a Answer) (*openapi3.SchemaRef, error) {
	method, path, _ := strings.Cut(a.Operation, " ")
	var operations map[string]struct{ Responses map[string]response }
	if err := json.Unmarshal(d.Paths[path], &operations); err != nil {
		return nil, fmt.Errorf("GitHub describes no path %s", path)
	}
	r := operations[strings.ToLower(method)].Responses[strconv.Itoa(a.Status)]
	if name, shared := strings.CutPrefix(r.Ref, "#/components/responses/"); shared {
		if err := json.Unmarshal(d.Components.Responses[name], &r); err != nil {
			return nil, err
		}
	}
	if schema := r.Content["application/json"].Schema; schema != nil {
		return schema, nil
	}
	return nil, fmt.Errorf("GitHub describes no JSON with status %d for %s", a.Status, a.Operation)
}

// resolve puts each named schema in the place of its reference, and makes the changes that CheckAnswer describes.
func (d *description) resolve(
	ref *openapi3.SchemaRef, name string, mayLack func(schema, field string) bool,
) (*openapi3.SchemaRef, error) {
	s := ref.Value
	if target, named := strings.CutPrefix(ref.Ref, "#/components/schemas/"); named {
		s, name = new(openapi3.Schema), strings.TrimPrefix(target, "nullable-")
		if err := json.Unmarshal(d.Components.Schemas[target], s); err != nil {
			return nil, fmt.Errorf("the schema %s: %w", target, err)
		}
	}
	// With fields left out, an answer can fit several alternatives.
	s.AnyOf, s.OneOf, s.Discriminator = append(s.AnyOf, s.OneOf...), nil, nil
	s.Required = slices.DeleteFunc(s.Required, func(field string) bool { return mayLack(name, field) })
	inner := slices.Concat(s.AnyOf, s.AllOf, slices.Collect(maps.Values(s.Properties)))
	for _, child := range append(inner, s.Items, s.AdditionalProperties.Schema) {
		if child == nil {
			continue
		}
		resolved, err := d.resolve(child, name, mayLack)
		if err != nil {
			return nil, err
		}
		*child = *resolved
	}
	// Each part of an allOf would refuse the fields of the others.
	for _, part := range s.AllOf {
		s.Type, s.Required = part.Value.Type, append(s.Required, part.Value.Required...)
		for field, schema := range part.Value.Properties {
			s.WithPropertyRef(field, schema)
		}
	}
	s.AllOf = nil
	if len(s.Properties) > 0 && s.AdditionalProperties.Schema == nil {
		s.AdditionalProperties.Has = new(false)
	}
	return s.NewRef(), nil
}
