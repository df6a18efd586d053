package tmpl

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"github.com/gosimple/slug"
	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/yamltext"
)

var merges = []string{"merge", "mergeOverwrite", "mustMerge", "mustMergeOverwrite"}

// functions is Sprig as Argo CD offers it, with the built-in functions that make text so that they are metered too.
var functions = sync.OnceValue(func() map[string]any {
	all := sprig.GenericFuncMap()
	for _, readsOutside := range []string{"env", "expandenv", "getHostByName"} {
		delete(all, readsOutside)
	}
	for _, name := range merges {
		all[name] = withoutCycles(all[name])
	}
	maps.Copy(all, map[string]any{
		"normalize": Normalize,
		"slugify":   slugify,
		"toYaml": func(value any) (string, error) {
			text, err := yaml.Marshal(value)
			return strings.TrimSuffix(string(text), "\n"), err
		},
		"fromYaml":      func(text string) (map[string]any, error) { return fromYAML(text, map[string]any{}) },
		"fromYamlArray": func(text string) ([]any, error) { return fromYAML(text, []any{}) },
		"keys":          sortedKeys, "values": sortedValues,
		"print": fmt.Sprint, "printf": fmt.Sprintf, "println": fmt.Sprintln,
		"html": template.HTMLEscaper, "js": template.JSEscaper, "urlquery": template.URLQueryEscaper,
	})
	return all
})

func fromYAML[T any](text string, parsed T) (T, error) {
	if err := ParseYAML([]byte(text), &parsed); err != nil {
		return parsed, yamltext.Explain([]byte(text), err)
	}
	return parsed, nil
}

// withoutCycles makes a merge copy its sources if any map occurs twice in its arguments.
// A source could otherwise come to contain itself halfway, and the stack would overflow, which ends the process.
func withoutCycles(merge any) any {
	inner := reflect.ValueOf(merge)
	return reflect.MakeFunc(inner.Type(), func(args []reflect.Value) []reflect.Value {
		into, sources := args[0].Interface().(map[string]any), args[1].Interface().([]map[string]any)
		seen := map[uintptr]bool{}
		var repeats func(map[string]any) bool
		repeats = func(dict map[string]any) bool {
			id := reflect.ValueOf(dict).Pointer()
			found := seen[id] && dict != nil
			seen[id] = true
			for _, value := range dict {
				if nested, isDict := value.(map[string]any); isDict {
					found = found || repeats(nested)
				}
			}
			return found
		}
		if repeats(into) || slices.ContainsFunc(sources, repeats) {
			args[1] = reflect.ValueOf(cloneEach(sources, Clone))
		}
		return inner.CallSlice(args)
	}).Interface()
}

func changesArguments(function string) bool {
	return function == "set" || function == "unset" || function == "sortAlpha" || slices.Contains(merges, function)
}

// Unrepeatable reports whether a function reads the clock or a random source.
func Unrepeatable(function string) bool {
	return strings.HasPrefix(function, "rand") || strings.HasPrefix(function, "gen") || slices.Contains([]string{
		"now", "ago", "date", "dateInZone", "date_in_zone", "htmlDate", "htmlDateInZone", "durationRound",
		"toDate", "mustToDate", "uuidv4", "shuffle", "bcrypt", "htpasswd", "encryptAES",
	}, function)
}

// Sprig's keys and values follow map order, which would rewrite an Application on every render.
func sortedKeys(dicts ...map[string]any) []string {
	keys := []string{}
	for _, dict := range dicts {
		keys = append(keys, slices.Sorted(maps.Keys(dict))...)
	}
	return keys
}

func sortedValues(dict map[string]any) []any {
	values := []any{}
	for _, key := range sortedKeys(dict) {
		values = append(values, dict[key])
	}
	return values
}

// Normalize makes a name of lower-case letters, digits, dashes and dots, one dash for each other character.
func Normalize(name string) string {
	name = strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || r == '.' {
			return r
		}
		return '-'
	}, strings.ToLower(name))
	return strings.Trim(name[:min(len(name), 253)], "-.")
}

// Slug transliterates text and cuts it at the last word boundary within limit. Zero is no limit.
func Slug(text string, limit int) string {
	// The library's own limit is a package variable, so it stays unset.
	made := slug.Make(strings.ReplaceAll(text, "_", "-"))
	if limit <= 0 || len(made) <= limit {
		return made
	}
	if boundary := strings.LastIndexByte(made[:limit+1], '-'); boundary >= 0 {
		return made[:boundary]
	}
	return made[:limit]
}

// slugify takes [LIMIT [AT-WORD-BOUNDARY]] TEXT.
func slugify(args ...any) (string, error) {
	text, limit, atBoundary := "", 50, true
	for i, arg := range args {
		valid := true
		switch i {
		case len(args) - 1:
			text, valid = arg.(string)
		case 0:
			limit, valid = arg.(int)
		case 1:
			atBoundary, valid = arg.(bool)
		}
		if !valid || limit < 0 && !atBoundary {
			return "", errors.New("want a whole number, true or false, and a string, of which the first two are optional")
		}
	}
	text = Normalize(text)
	if !atBoundary {
		return Slug(text[:min(len(text), limit)], 0), nil
	}
	return Slug(text, limit), nil
}
