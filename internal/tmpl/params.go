package tmpl

import (
	"bytes"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

	rawyaml "go.yaml.in/yaml/v2"
	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/yamltext"
)

// ParseYAML reads the first document of data by Kubernetes' rules, and refuses aliases that blow it up.
// Unlike Kubernetes, it takes every JSON text.
func ParseYAML(data []byte, into any) error {
	if bytes.ContainsRune(data, '&') && bytes.ContainsRune(data, '*') {
		// At this stage an alias shares its string. It is the conversion to JSON that would copy each one.
		var shared any
		err := rawyaml.Unmarshal(data, &shared)
		if err == nil && sizeOf(reflect.ValueOf(shared), 0) > maxValueBytes {
			return fmt.Errorf("its aliases expand to over %d MiB; use fewer of them", maxValueBytes>>20)
		}
	}
	if yaml.Unmarshal(data, into) == nil {
		return nil
	}
	return yaml.Unmarshal(yamltext.FromJSON(data), into)
}

// PolicyText returns one key of a set's pull request policy. A faulty policy is reported in the set's status.
func PolicyText(set *argo.Set, key string) string {
	var policy map[string]any
	_ = ParseYAML([]byte(set.Annotations[argo.PullRequestsAnnotation]), &policy)
	if policy[key] == nil {
		return ""
	}
	return fmt.Sprint(policy[key])
}

// Clone copies parameters deeply.
func Clone(params map[string]any) map[string]any {
	copied := maps.Clone(params)
	for key, value := range params {
		copied[key] = cloneValue(value)
	}
	return copied
}

func cloneValue(value any) any {
	switch v := value.(type) {
	case map[string]any:
		return Clone(v)
	case map[string]string:
		return maps.Clone(v)
	case []string:
		return slices.Clone(v)
	case []any:
		return cloneEach(v, cloneValue)
	case []map[string]any:
		return cloneEach(v, Clone)
	}
	return value
}

func cloneEach[T any](items []T, clone func(T) T) []T {
	items = slices.Clone(items)
	for i, item := range items {
		items[i] = clone(item)
	}
	return items
}

// Flatten gives each value as text under a dotted key. Lists that a generator made itself stay one text.
func Flatten(params map[string]any) map[string]any {
	flat := make(map[string]any, len(params))
	var add func(key string, value any)
	add = func(key string, value any) {
		switch v := value.(type) {
		case string:
			flat[key] = value
		case map[string]any:
			for name, inner := range v {
				add(key+"."+name, inner)
			}
		case map[string]string:
			for name, inner := range v {
				flat[key+"."+name] = inner
			}
		case []any:
			for i, inner := range v {
				add(key+"."+strconv.Itoa(i), inner)
			}
		default:
			flat[key] = fmt.Sprint(value)
		}
	}
	for key, value := range params {
		add(key, value)
	}
	return flat
}
