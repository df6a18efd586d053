package diff

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/deltaset/deltaset/internal/desired"
)

// Summary counts the changes in words.
func Summary(changes []Change) string {
	counts := map[string]int{}
	for _, change := range changes {
		counts[change.Action]++
	}
	return fmt.Sprintf("%d to create, %d to update, %d to delete", counts[Create], counts[Update], counts[Delete])
}

// lines begin with the mark of a unified diff. No value can start a line of its own, or hold a control character.
func lines(changes []Change) (all []string) {
	for _, c := range changes {
		mark := map[string]string{Create: "+", Update: "!", Delete: "-"}[c.Action]
		title := fmt.Sprintf("%s %s %s/%s", mark, c.Action, c.Namespace, desired.Key{Target: c.Target, Name: c.Name})
		if c.Set != "" {
			title += " (set " + c.Set + ")"
		}
		if c.Held != "" {
			title += ", held: " + string(c.Held)
		}
		all = append(all, title)
		for _, field := range c.Fields {
			for i, value := range []any{field.Before, field.After} {
				if value != nil {
					var encoded strings.Builder
					encoder := json.NewEncoder(&encoded)
					encoder.SetEscapeHTML(false)
					_ = encoder.Encode(value) // it was decoded from JSON
					all = append(all, fmt.Sprintf("%c     %s: %s", "-+"[i], field.Path, strings.TrimSpace(encoded.String())))
				}
			}
		}
	}
	for i, line := range all {
		if strings.ContainsFunc(line, unicode.IsControl) {
			all[i] = line[:2] + strconv.Quote(line[2:])
		}
	}
	return all
}

// PrintText prints the changes for a terminal or a log.
func PrintText(out io.Writer, changes []Change, colour bool) {
	for _, line := range lines(changes) {
		if colour {
			line = fmt.Sprintf("\x1b[%dm%s\x1b[0m", map[byte]int{'-': 31, '+': 32, '!': 33}[line[0]], line)
		}
		fmt.Fprintln(out, line)
	}
	fmt.Fprintln(out, Summary(changes))
}

// PrintMarkdown prints the changes for a comment. Every line starts with a mark, so no value can close the fence.
func PrintMarkdown(out io.Writer, changes []Change) {
	fmt.Fprintf(out, "**%s**\n", Summary(changes))
	if len(changes) > 0 {
		fmt.Fprintf(out, "\n```diff\n%s\n```\n", strings.Join(lines(changes), "\n"))
	}
}
