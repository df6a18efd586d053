package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
)

// Labels names the row's place for people, with one label for each generator that it has passed through.
func (r Row) Labels() (labels []string) {
	parts := r.row.appendParts(nil)
	for _, segment := range strings.Split(r.Key, keySeparator)[1:] {
		kind, rest, _ := strings.Cut(strings.ReplaceAll(segment, ">>", ">"), " ")
		label := strings.TrimSpace(kind + " " + rest)
		switch kind {
		case "child", "?":
			continue
		case "branch":
			if len(labels) > 0 && len(labels) <= len(parts) && parts[len(labels)-1].oneOfBranches {
				labels[len(labels)-1] += "@" + rest
			}
			continue
		case "repository":
			label = r.repoName(fact.RepoID(rest))
		case "pull":
			label = "#" + strings.TrimPrefix(rest, "request ")
		case "path":
			label = strings.TrimSuffix(rest, " #0")
		case "cluster":
			label = rest
		case "element", "answer":
			if len(labels) < len(parts) {
				label = cmp.Or(nameAmong(parts[len(labels)].params), label)
			}
		}
		labels = append(labels, label)
	}
	return labels
}

// appendParts adds the rows of single generators of which a row is made, outermost first.
func (r *row) appendParts(parts []*row) []*row {
	switch {
	case r == nil:
		return parts
	case r.inner == nil:
		return append(parts, r)
	}
	return r.inner.appendParts(r.outer.appendParts(parts))
}

func (r Row) repoName(id fact.RepoID) string {
	for _, repo := range r.Origin.Listed {
		if repo.RepoID == id {
			return repo.Name
		}
	}
	return "repository " + string(id)
}

// nameAmong guesses the parameter by which people know an element of a list.
func nameAmong(params map[string]any) string {
	likely := []string{"name", "cluster", "app", "addon", "component", "service", "env", "environment"}
	for _, key := range slices.Concat(likely, slices.Sorted(maps.Keys(params))) {
		if text, _ := params[key].(string); text != "" {
			return fmt.Sprintf("%.60s", text)
		}
	}
	return ""
}
