package diff

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// A Field is one value that would differ. Before or After is absent where the field is.
type Field struct {
	Path   string `json:"path"`
	Before any    `json:"before,omitempty"`
	After  any    `json:"after,omitempty"`
}

func fields(before, after []byte) []Field {
	var a, b any
	_, _ = json.Unmarshal(before, &a), json.Unmarshal(after, &b) // no document, no fields
	identity := strings.Fields("apiVersion kind metadata.name metadata.namespace metadata.uid metadata.resourceVersion")
	return slices.DeleteFunc(compare(nil, "", a, b), func(f Field) bool { return slices.Contains(identity, f.Path) })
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
