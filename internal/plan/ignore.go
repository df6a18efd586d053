package plan

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/itchyny/gojq"

	"github.com/deltaset/deltaset/internal/argo"
)

// jqRest keeps a costly expression from taking its full time for each Application, while other sets wait.
const jqRest = 30 * time.Second

// An ignoreRule is one JSON pointer or one jq expression.
type ignoreRule struct {
	name    string
	pointer []any
	jq      *gojq.Query
	field   string
	overran *atomic.Pointer[overrun]
}

// An overrun is the last time that an expression passed a limit.
type overrun struct {
	at  time.Time
	err error
}

func compileIgnores(given []argo.IgnoreRule) (rules []ignoreRule, err error) {
	unescape := strings.NewReplacer("~1", "/", "~0", "~")
	for i, rule := range given {
		for _, pointer := range rule.JSONPointers {
			var path []any
			for _, token := range strings.Split(pointer, "/")[1:] {
				path = append(path, unescape.Replace(token))
			}
			rules = append(rules, ignoreRule{name: rule.Name, pointer: path})
		}
		for j, expression := range rule.JQPathExpressions {
			field := fmt.Sprintf("spec.ignoreApplicationDifferences[%d].jqPathExpressions[%d]", i, j)
			query, err := parseJQ(expression)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", field, err)
			}
			rules = append(rules, ignoreRule{name: rule.Name, jq: query, field: field, overran: new(atomic.Pointer[overrun])})
		}
	}
	return rules, nil
}

// paths returns what the rule selects.
func (r ignoreRule) paths(document any, now time.Time) ([][]any, error) {
	if r.jq == nil {
		return [][]any{r.pointer}, nil
	}
	if last := r.overran.Load(); last != nil && now.Sub(last.at) < jqRest {
		return nil, last.err
	}
	paths, err := selectJQ(r.jq, document)
	if err != nil {
		err = fmt.Errorf("%s: %w", r.field, err)
		r.overran.Store(&overrun{now, err})
	}
	return paths, err
}

// keepIgnored returns want, with whatever the ignore rules select as it is in have.
func (r *Rules) keepIgnored(have, want argo.Application, now time.Time) (argo.Application, error) {
	isForOther := func(rule ignoreRule) bool { return rule.name != "" && rule.name != want.Metadata.Name }
	rules := slices.DeleteFunc(slices.Clone(r.ignores), isForOther)
	if len(rules) == 0 {
		return want, nil
	}
	var trees [2]*tree
	for i, app := range []argo.Application{have, want} {
		var decoded any
		encoded, _ := json.Marshal(document(app, nil))
		_ = json.Unmarshal(encoded, &decoded) // it was just encoded
		trees[i] = newTree(decoded)
		// Each rule sees what the ones before it have left, which matters for list indexes.
		for _, rule := range rules {
			paths, err := rule.paths(trees[i].value(false), now)
			if err != nil {
				return want, err
			}
			var selected []*tree
			for _, path := range paths {
				selected = append(selected, trees[i].find(path)...)
			}
			for _, node := range selected {
				node.ignored = node != trees[i]
			}
		}
	}
	var merged argo.Application
	encoded, _ := json.Marshal(merge(trees[0], trees[1]))
	return merged, json.Unmarshal(encoded, &merged)
}

// find returns the nodes at a path of keys, indexes and jq's slices. Indexes count only what is not ignored.
func (t *tree) find(path []any) []*tree {
	if t == nil || t.ignored {
		return nil
	}
	if len(path) == 0 {
		return []*tree{t}
	}
	if key, isKey := path[0].(string); isKey && t.fields != nil {
		return t.fields[key].find(path[1:])
	}
	items := t.compared()
	index := func(value any, otherwise int) int {
		i, err := strconv.Atoi(fmt.Sprint(value))
		switch {
		case err != nil:
			return otherwise
		case i < 0:
			return i + len(items)
		}
		return i
	}
	if bounds, isSlice := path[0].(map[string]any); isSlice {
		end := min(max(index(bounds["end"], len(items)), 0), len(items))
		part := items[min(max(index(bounds["start"], 0), 0), end):end]
		if len(path) == 1 {
			return part
		}
		return (&tree{items: part}).find(path[1:])
	}
	if i := index(path[0], -1); i >= 0 && i < len(items) {
		return items[i].find(path[1:])
	}
	return nil
}
