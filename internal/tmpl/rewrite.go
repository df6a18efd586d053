package tmpl

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
)

// A Place is where a text stands in the value being rewritten.
type Place struct {
	path []step
	// IsValue marks an entry of a generator's values, which the generator renders once more.
	IsValue bool
}

type step struct {
	tag   reflect.StructTag
	key   string
	index int
}

// Field returns the path of the place, as in spec.sources[0].path.
func (p *Place) Field() string {
	var field strings.Builder
	for _, s := range p.path {
		name, _, _ := strings.Cut(s.tag.Get("json"), ",")
		switch {
		case s.index > 0:
			fmt.Fprintf(&field, "[%d]", s.index-1)
		case name == "-":
			field.WriteString(".(paths of " + argo.PullRequestsAnnotation + ")")
		case name+s.key != "":
			field.WriteString("." + name + s.key)
		}
	}
	return strings.TrimPrefix(field.String(), ".")
}

// A Visit returns the new form of one text.
type Visit func(text string, at *Place) (string, error)

// Rewrite returns a deep copy of value in which visit has replaced every string and map key, in field order.
// As in Argo CD, null entries of free-form maps are dropped. An error is an argo.FieldError.
func Rewrite[T any](value T, visit Visit) (T, error) {
	r := rewriter{visit: visit, at: Place{path: make([]step, 0, 8)}}
	r.rewrite(reflect.ValueOf(&value).Elem())
	return value, r.err
}

type rewriter struct {
	visit Visit
	at    Place
	err   error
}

func (r *rewriter) text(text string) string {
	if r.err != nil || text == "" {
		return text
	}
	text, err := r.visit(text, &r.at)
	if err != nil {
		r.err = argo.FieldError{Field: r.at.Field(), Message: err.Error()}
	}
	return text
}

func (r *rewriter) enter(s step, v reflect.Value) {
	r.at.path = append(r.at.path, s)
	r.rewrite(v)
	r.at.path = r.at.path[:len(r.at.path)-1]
}

// rewrite changes v, a settable shallow copy, after copying whatever it shares with the original.
func (r *rewriter) rewrite(v reflect.Value) {
	if v.IsZero() {
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(r.text(v.String()))
	case reflect.Pointer:
		inner := settable(v.Elem())
		r.rewrite(inner)
		v.Set(inner.Addr())
	case reflect.Interface:
		inner := settable(v.Elem())
		r.rewrite(inner)
		v.Set(inner)
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			r.enter(step{index: i + 1}, v.Index(i))
		}
	case reflect.Map:
		r.rewriteMap(v)
	case reflect.Struct:
		if raw, isJSON := v.Addr().Interface().(*argo.JSON); isJSON {
			r.rewriteJSON(raw)
			return
		}
		for i := range v.NumField() {
			if field := v.Field(i); !field.IsZero() {
				r.enter(step{tag: v.Type().Field(i).Tag}, field)
			}
		}
	}
}

func (r *rewriter) rewriteMap(v reflect.Value) {
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	rewritten := reflect.MakeMapWithSize(v.Type(), len(keys))
	r.at.IsValue = v.Type() == reflect.TypeFor[argo.Values]()
	for _, key := range keys {
		entry := settable(v.MapIndex(key))
		if entry.Kind() == reflect.Interface && entry.IsNil() {
			continue
		}
		r.enter(step{key: key.String()}, entry)
		if !r.at.IsValue {
			key = reflect.ValueOf(r.text(key.String()))
		}
		rewritten.SetMapIndex(key, entry)
	}
	r.at.IsValue = false
	v.Set(rewritten)
}

func (r *rewriter) rewriteJSON(raw *argo.JSON) {
	var decoded any
	err := json.Unmarshal(raw.Raw, &decoded)
	if err == nil {
		r.rewrite(reflect.ValueOf(&decoded).Elem())
		raw.Raw, err = json.Marshal(decoded)
	}
	if err != nil && r.err == nil {
		r.err = argo.FieldError{Field: r.at.Field(), Message: err.Error()}
	}
}

func settable(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}
