package plan

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/history"
)

// Differences returns the fields in which two versions of an Application differ. Either may be nil.
func Differences(before, after *Live, withOwners bool) []history.Field {
	return compare(nil, "", shown(before, withOwners), shown(after, withOwners))
}

// shown returns what a set decides of an Application, as decoded JSON.
func shown(app *Live, withOwners bool) (decoded any) {
	if app == nil {
		return nil
	}
	part := Live{Spec: app.Spec}
	part.Labels, part.Annotations, part.Finalizers = app.Labels, app.Annotations, app.Finalizers
	if withOwners {
		part.OwnerReferences = app.OwnerReferences
	}
	encoded, _ := json.Marshal(part)
	_ = json.Unmarshal(encoded, &decoded) // it has just been encoded
	if whole := decoded.(map[string]any); reflect.DeepEqual(whole["metadata"], map[string]any{}) {
		delete(whole, "metadata")
	}
	return decoded
}

func compare(found []history.Field, path string, before, after any) []history.Field {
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
		found = append(found, history.Field{Path: path, Before: before, After: after})
	}
	return found
}
