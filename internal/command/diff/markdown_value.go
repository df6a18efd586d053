package diff

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/deltaset/deltaset/internal/history"
)

// addField shows one field within the page's limit for a value. The remark says whose value it is.
func (p *page) addField(field history.Field, id fieldID, remark string) {
	path := p.clip(field.Path, 400)
	before, wasText := field.Before.(string)
	after, isText := field.After.(string)
	onlyText := (wasText || field.Before == nil) && (isText || field.After == nil)
	if onlyText && max(strings.Count(before, "\n"), strings.Count(after, "\n")) > 1 {
		if p.changedLines[id] == nil {
			p.changedLines[id] = changedLines(before, after)
		}
		p.add("!     " + path + ":" + remark)
		p.addChangedLines(p.changedLines[id])
		return
	}
	values := []string{history.AsJSON(field.Before), history.AsJSON(field.After)}
	if max(len(values[0]), len(values[1])) > p.valueBytes {
		values[0], values[1] = fromFirstDifference(values[0], values[1])
		p.cut.values++
	}
	for i, value := range []any{field.Before, field.After} {
		if value != nil {
			p.add(fmt.Sprintf("%c     %s: %s%s", "-+"[i], path, clipped(values[i], p.valueBytes), remark))
		}
	}
}

// changedLines returns the lines that differ, each with its mark, and the line before each run of them.
func changedLines(before, after string) (lines []string) {
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // or the result would depend on the machine's speed
	a, b, texts := differ.DiffLinesToRunes(before, after)
	runs := differ.DiffCharsToLines(differ.DiffMainRunes(a, b, false), texts)
	for i, run := range runs {
		texts := strings.Split(strings.TrimSuffix(run.Text, "\n"), "\n")
		mark := map[diffmatchpatch.Operation]string{diffmatchpatch.DiffDelete: "-", diffmatchpatch.DiffInsert: "+"}[run.Type]
		if mark != "" {
			for _, text := range texts {
				lines = append(lines, mark+"       "+text)
			}
		} else if i < len(runs)-1 {
			lines = append(lines, "#       "+clipped(texts[len(texts)-1], wrapAt))
		}
	}
	return lines
}

// addChangedLines gives each mark its own share, so that a long removal does not hide what is added.
func (p *page) addChangedLines(lines []string) {
	used, more := map[byte]int{}, 0
	for _, line := range lines {
		if used[line[0]] >= p.valueBytes {
			more++
			continue
		}
		line = p.clip(line, p.valueBytes)
		used[line[0]] += len(line)
		p.add(line)
	}
	if more > 0 {
		p.add(fmt.Sprintf("#       and %d more line(s)", more))
		p.cut.values++
	}
}

// fromFirstDifference drops most of what two values start with, or clipping them could leave them looking equal.
func fromFirstDifference(a, b string) (string, string) {
	const context = 40
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if same <= context {
		return a, b
	}
	start := runeStart(a, same-context)
	return "…" + a[start:], "…" + b[start:]
}

// clip counts the text as cut, if it is.
func (p *page) clip(text string, limit int) string {
	if len(text) > limit {
		p.cut.values++
	}
	return clipped(text, limit)
}

func clipped(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:runeStart(text, limit)] + "…"
}

func runeStart(text string, i int) int {
	for i > 0 && !utf8.RuneStart(text[i]) {
		i--
	}
	return i
}
