package plan

import (
	"maps"
	"reflect"
	"slices"
)

// A tree is decoded JSON in which parts can be marked as ignored.
type tree struct {
	fields  map[string]*tree
	items   []*tree
	scalar  any
	ignored bool
}

func newTree(value any) *tree {
	switch v := value.(type) {
	case map[string]any:
		t := &tree{fields: make(map[string]*tree, len(v))}
		for key, inner := range v {
			t.fields[key] = newTree(inner)
		}
		return t
	case []any:
		t := &tree{items: make([]*tree, len(v))}
		for i, inner := range v {
			t.items[i] = newTree(inner)
		}
		return t
	}
	return &tree{scalar: value}
}

func (t *tree) value(withIgnored bool) any {
	switch {
	case t.fields != nil:
		fields := make(map[string]any, len(t.fields))
		for key, inner := range t.fields {
			if withIgnored || !inner.ignored {
				fields[key] = inner.value(withIgnored)
			}
		}
		return fields
	case t.items != nil:
		items := []any{}
		for _, inner := range t.items {
			if withIgnored || !inner.ignored {
				items = append(items, inner.value(withIgnored))
			}
		}
		return items
	}
	return t.scalar
}

// compared returns the items of a list that are not ignored.
func (t *tree) compared() []*tree {
	return slices.DeleteFunc(slices.Clone(t.items), func(item *tree) bool { return item.ignored })
}

// merge returns want, with the parts that are ignored on either side as they are in have. Nil is absent throughout.
func merge(have, want *tree) any {
	switch {
	case have != nil && (have.ignored || want != nil && want.ignored):
		return have.value(true)
	case have == nil && want.ignored:
		return nil
	case have == nil:
		return want.value(false)
	case have.fields != nil && (want == nil || want.fields != nil):
		return mergeFields(have, want)
	case have.items != nil && (want == nil || want.items != nil):
		return mergeItems(have, want)
	case want == nil:
		return nil
	}
	return want.value(false)
}

func mergeFields(have, want *tree) any {
	fields, wanted := map[string]any{}, map[string]*tree{}
	if want != nil {
		wanted = want.fields
	}
	for _, side := range []map[string]*tree{have.fields, wanted} {
		for key := range side {
			if _, done := fields[key]; !done {
				fields[key] = merge(have.fields[key], wanted[key])
			}
		}
	}
	maps.DeleteFunc(fields, func(_ string, value any) bool { return value == nil })
	if want == nil && len(fields) == 0 {
		return nil
	}
	return fields
}

// mergeItems builds a whole list, since a merge patch cannot change part of one.
func mergeItems(have, want *tree) any {
	items := []any{}
	if want != nil {
		if reflect.DeepEqual(have.value(false), want.value(false)) {
			return have.value(true)
		}
		live := have.compared()
		for i, item := range want.compared() {
			if same := counterpart(live, item, i); same != nil {
				items = append(items, merge(same, item))
			} else {
				items = append(items, item.value(true))
			}
		}
	}
	for i, item := range have.items {
		if item.ignored {
			items = slices.Insert(items, min(i, len(items)), item.value(true))
		}
	}
	if want == nil && len(items) == 0 {
		return nil
	}
	return items
}

// counterpart finds the live entry that a wanted one stands for: by name or source, or else by position.
func counterpart(live []*tree, wanted *tree, position int) *tree {
	identity := func(t *tree) (id [4]string) {
		for i, key := range []string{"name", "ref", "repoURL", "chart"} {
			if field := t.fields[key]; field != nil && !field.ignored {
				id[i], _ = field.scalar.(string)
			}
		}
		if id[0]+id[1] != "" {
			id[2], id[3] = "", ""
		}
		return id
	}
	if position < len(live) && identity(live[position]) == identity(wanted) {
		return live[position]
	}
	if i := slices.IndexFunc(live, func(t *tree) bool { return identity(t) == identity(wanted) }); i >= 0 {
		return live[i]
	}
	if position < len(live) && identity(wanted)[0] == "" {
		return live[position]
	}
	return nil
}
