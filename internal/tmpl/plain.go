package tmpl

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Argo CD looks for placeholders only in a text that has one on a single line.
var oneLinePlaceholder = regexp.MustCompile(`{{.*}}`)

var errUnclosed = errors.New(`"{{" is not closed; add "}}"`)

// scanPlain splits a plain template into literal text and the insides of its placeholders, in turn.
func scanPlain(text string) ([]string, error) {
	if !oneLinePlaceholder.MatchString(text) {
		return []string{text}, nil
	}
	var parts []string
	for {
		literal, rest, opened := strings.Cut(text, "{{")
		if !opened {
			return append(parts, literal), nil
		}
		inside, rest, closed := strings.Cut(rest, "}}")
		if !closed {
			return nil, errUnclosed
		}
		parts, text = append(parts, literal, inside), rest
	}
}

func (r *Run) renderPlain(text string) (string, error) {
	parts, err := scanPlain(text)
	if err != nil {
		return "", err
	}
	out := output{budget: &r.engine.budget}
	for i, part := range parts {
		if i%2 == 1 {
			key := strings.TrimSpace(part)
			if slices.Contains(r.data.Hidden, key) {
				return "", errors.New(Collision(key, false))
			}
			if value, found := r.lookup(key); found {
				part = value
			} else {
				part = "{{" + part + "}}"
			}
		}
		if _, err := out.Write([]byte(part)); err != nil {
			return "", err
		}
	}
	return out.text.String(), nil
}

func (r *Run) lookup(key string) (string, bool) {
	if value, found := r.data.Params[key]; found && key != "" {
		text, isText := value.(string)
		return text, isText
	}
	name, key, _ := strings.Cut(key, ".")
	scope := r.scope(name)
	if children, isList := scope.([]map[string]any); isList {
		digits, rest, _ := strings.Cut(key, ".")
		position, err := strconv.Atoi(digits)
		if err != nil || position < 0 || position >= len(children) {
			return "", false
		}
		scope, key = children[position], rest
	}
	params, _ := scope.(map[string]any)
	value, found := params[key]
	return fmt.Sprint(value), found
}
