// Package diff says, field by field, what the writer would do to Applications, and prints that for people and for CI.
package diff

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
)

// Actions of a Change.
const (
	Create = "create"
	Update = "update"
	Delete = "delete"
)

// A Change is what would be done to one Application.
type Change struct {
	Action    string  `json:"action"`
	Set       string  `json:"set,omitempty"`
	Namespace string  `json:"namespace"`
	Name      string  `json:"name"`
	Target    string  `json:"target,omitempty"`
	Fields    []Field `json:"fields,omitempty"`
}

// A Field is one value that would differ. Before or After is absent where the field is.
type Field struct {
	Path   string `json:"path"`
	Before any    `json:"before,omitempty"`
	After  any    `json:"after,omitempty"`
}

// A Place is the Applications of one namespace in one target, by name.
type Place struct {
	Target string
	Hub    plan.Hub
	Live   map[string]*plan.Live
}

// Set compares a set's records with one place. Unless every row is known, nothing would be deleted.
func Set(rules *plan.Rules, records []desired.Record, known bool, place Place) (changes []Change, err error) {
	set, wanted := rules.Set, map[string]bool{}
	add := func(action, name string, fields []Field) {
		changes = append(changes, Change{Action: action, Set: set.Name, Namespace: set.Namespace, Name: name, Target: place.Target, Fields: fields})
	}
	for _, record := range records {
		if record.Target != place.Target {
			continue
		}
		if wanted[record.Name] = true; record.State != desired.Apply {
			continue
		}
		live := place.Live[record.Name]
		switch change, planErr := rules.Plan(&record, live, place.Hub); {
		case planErr != nil:
			err = errors.Join(err, fmt.Errorf("%s: %s: %w", set.Name, record.Key, planErr))
		case change.Create != nil:
			change.Create.OwnerReferences = nil
			encoded, _ := json.Marshal(change.Create)
			add(Create, record.Name, fields(nil, encoded))
		case change.Patch != nil:
			before, _ := json.Marshal(live)
			after, patchErr := jsonpatch.MergePatch(before, change.Patch)
			err = errors.Join(err, patchErr)
			add(Update, record.Name, fields(before, after))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(place.Live)) {
		if live := place.Live[name]; known && !wanted[name] && place.Hub.Owns(set, live) && rules.Deletable(live) {
			add(Delete, name, nil)
		}
	}
	return changes, err
}

func fields(before, after []byte) []Field {
	var a, b any
	_, _ = json.Unmarshal(before, &a), json.Unmarshal(after, &b) // no document, no fields
	return slices.DeleteFunc(compare(nil, "", a, b), func(f Field) bool {
		return slices.Contains([]string{"apiVersion", "kind", "metadata.name", "metadata.namespace", "metadata.uid", "metadata.resourceVersion"}, f.Path)
	})
}

func compare(found []Field, path string, before, after any) []Field {
	if reflect.DeepEqual(before, after) {
		return found
	}
	beforeMap, wasMap := before.(map[string]any)
	afterMap, isMap := after.(map[string]any)
	beforeList, wasList := before.([]any)
	afterList, isList := after.([]any)
	switch {
	case (wasMap || before == nil) && (isMap || after == nil) && len(beforeMap)+len(afterMap) > 0:
		keys := slices.AppendSeq(slices.Collect(maps.Keys(beforeMap)), maps.Keys(afterMap))
		for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
			found = compare(found, strings.TrimPrefix(path+"."+key, "."), beforeMap[key], afterMap[key])
		}
	case (wasList || before == nil) && (isList || after == nil) && len(beforeList)+len(afterList) > 0:
		length := max(len(beforeList), len(afterList))
		beforeList, afterList = append(beforeList, make([]any, length)...), append(afterList, make([]any, length)...)
		for i := range length {
			found = compare(found, fmt.Sprintf("%s[%d]", path, i), beforeList[i], afterList[i])
		}
	default:
		found = append(found, Field{path, before, after})
	}
	return found
}
