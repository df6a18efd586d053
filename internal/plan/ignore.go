package plan

import (
	"context"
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

const (
	jqTimeout  = time.Second
	maxJQSteps = 1_000_000
	// jqRest keeps a slow expression from costing its full time for each Application, while other sets wait.
	jqRest = 30 * time.Second
)

// An ignoreRule is one JSON pointer or one jq expression.
type ignoreRule struct {
	name    string
	pointer []any
	jq      *gojq.Code
	tooMuch error
	// overran is when the expression last passed its limits, in Unix seconds.
	overran *atomic.Int64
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
			tooMuch := fmt.Errorf("%s: it ran for over %s or %d steps; simplify it", field, jqTimeout, maxJQSteps)
			compiled := ignoreRule{name: rule.Name, overran: new(atomic.Int64), tooMuch: tooMuch}
			query, err := gojq.Parse("path(" + expression + ")")
			if err == nil {
				compiled.jq, err = gojq.Compile(query)
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %q is no jq path; correct it: %w", field, expression, err)
			}
			rules = append(rules, compiled)
		}
	}
	return rules, nil
}

// A stepLimit ends a jq program long before a second's worth of memory has piled up. gojq calls Done at every step.
type stepLimit struct {
	context.Context //nolint:containedctx // it is itself the context
	cancel          context.CancelFunc
	steps           int
}

func (s *stepLimit) Done() <-chan struct{} {
	s.steps++
	if s.steps > maxJQSteps {
		s.cancel()
	}
	return s.Context.Done()
}

// paths returns what the rule selects. One that fails on this document selects nothing, as in Argo CD.
func (r ignoreRule) paths(document any, now time.Time) ([][]any, error) {
	if r.jq == nil {
		return [][]any{r.pointer}, nil
	}
	if now.Sub(time.Unix(r.overran.Load(), 0)) < jqRest {
		return nil, r.tooMuch
	}
	ctx, cancel := context.WithTimeout(context.Background(), jqTimeout)
	defer cancel()
	var paths [][]any
	for results := r.jq.RunWithContext(&stepLimit{Context: ctx, cancel: cancel}, document); ; {
		result, more := results.Next()
		path, isPath := result.([]any)
		switch {
		case ctx.Err() != nil:
			r.overran.Store(now.Unix())
			return nil, r.tooMuch
		case !more:
			return paths, nil
		case !isPath:
			return nil, nil
		}
		paths = append(paths, path)
	}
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
