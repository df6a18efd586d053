package yamltext

import (
	"bytes"
	"fmt"
	"iter"
	"regexp"
	"strings"
	"unicode"
)

// A Mistake is what is wrong with a line, and its cure. Lines count from 1, and 0 is a line that is not known.
type Mistake struct {
	Line  int
	Cause string
}

func (m *Mistake) Error() string {
	if m.Line == 0 {
		return m.Cause
	}
	return fmt.Sprintf("line %d: %s", m.Line, m.Cause)
}

const invisible = `([^\P{Z} ]|\p{Cf})`

var (
	// These find a character where YAML wants its plain look-alike. Within a sentence it is text.
	invisibleSpace = regexp.MustCompile(`(?:^[ -]*|[ :"\[{])` + invisible + `|` +
		invisible + `(?:$|[ #"\]}]|[\w./-]*:(?: |$))`)
	curlyQuote = regexp.MustCompile(`(?:^[ -]*|: +|[\[{] *)[“„‘]`)
	bullet     = regexp.MustCompile(`^ *[–—•] `)
	// JSON allows these in a string. YAML takes them for the end of a line, and drops them or their neighbours.
	foldedBreak = regexp.MustCompile(`\x{85}| [\x{2028}\x{2029}]|[\x{2028}\x{2029}] `)

	quotedOrComment = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'[^']*'|(?:^| )#.*`)
	blockHeader     = regexp.MustCompile(`[:-] +(?:[&!]\S* +)*[|>][-+\d]* *(?:#.*)?$`)
)

// Suspect returns the first character of pasted text that YAML may take without an error, but not as it looks, or nil.
func Suspect(data []byte) *Mistake {
	if !bytes.ContainsFunc(data, func(r rune) bool { return r > unicode.MaxASCII && !unicode.IsLetter(r) }) {
		return nil
	}
	for number, line := range syntaxLines(decoded(data)) {
		if cause := lookAlike(line); cause != "" {
			return &Mistake{number, cause}
		}
	}
	return nil
}

func lookAlike(line string) string {
	if found := foldedBreak.FindString(line); found != "" {
		return fmt.Sprintf("this line has %U, which YAML takes for a line break; remove it, or escape it in double quotes",
			[]rune(strings.Trim(found, " "))[0])
	}
	line = quotedOrComment.ReplaceAllString(line, ` ""`)
	if found := invisibleSpace.FindStringSubmatch(line); found != nil {
		char := []rune(found[1] + found[2])[0]
		if unicode.Is(unicode.Zs, char) {
			return fmt.Sprintf("this line has a no-break space or the like (%U), as text from a web page may; "+
				"type a plain space", char)
		}
		return fmt.Sprintf("this line has an invisible character (%U), as text from a web page may; remove it", char)
	}
	switch {
	case curlyQuote.MatchString(line):
		return `this line has curly quotes, which do not quote in YAML or JSON; type " or '`
	case bullet.MatchString(line):
		return "this line starts with a bullet or a long dash, which makes no list in YAML; type -"
	}
	return ""
}

// syntaxLines numbers the lines of a text, and leaves out those of its block scalars, where anything may stand.
func syntaxLines(text []byte) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		inBlock, headerIndent := false, 0
		for i, line := range strings.Split(string(text), "\n") {
			line = strings.TrimRight(line, " \r")
			indent := len(line) - len(strings.TrimLeft(line, " "))
			if line == "" || inBlock && indent > headerIndent {
				continue
			}
			inBlock, headerIndent = blockHeader.MatchString(line), indent
			if key := strings.TrimLeft(line, "- "); strings.Contains(key, ": ") {
				headerIndent = len(line) - len(key) // the other keys of a list's item stand under its first
			}
			if !yield(i+1, line) {
				return
			}
		}
	}
}
