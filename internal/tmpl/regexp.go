package tmpl

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// matchedPairs is how many pairs of an instruction and a character one step matches.
const matchedPairs = 100

var (
	// The parser looks up the other case of each character of such a range.
	ignoresCase = regexp.MustCompile(`\(\?[a-zA-Z]*i`)
	wideRange   = regexp.MustCompile(`-(?:\\x\{|[^\x00-\x{7ff}])`)
)

// RegexpSteps prices compiling a pattern and finding its first match in a text, or all of them.
// A step is about a microsecond. Pricing takes work too, so it stops once the price is over limit.
func RegexpSteps(pattern, text string, all bool, limit int) int {
	unicodeClasses := strings.Count(pattern, `\p`) + strings.Count(pattern, `\P`)
	steps := 2*len(pattern) + 100*unicodeClasses
	if steps <= limit && wideRange.MatchString(pattern) && ignoresCase.MatchString(pattern) {
		steps += 10_000 * len(wideRange.FindAllStringIndex(pattern, -1))
	}
	if steps > limit {
		return steps
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return steps // the function reports it
	}
	// Each thread of a match has its own copy of the groups.
	size, groups := instructions(parsed), parsed.MaxCap()
	steps += size * (1 + groups/4)
	if steps > limit {
		return steps
	}
	size *= 1 + groups/16
	read := len(text) + 1
	if all {
		read = charactersRead(pattern, text, size, limit)
	}
	return steps + size*read/matchedPairs
}

// instructions estimates the length of a compiled pattern, in which each counted repetition is written out.
func instructions(pattern *syntax.Regexp) int {
	size := 1
	if pattern.Op == syntax.OpLiteral {
		size = len(pattern.Rune)
	}
	for _, part := range pattern.Sub {
		size += instructions(part)
	}
	if pattern.Op == syntax.OpRepeat {
		size *= max(pattern.Min, pattern.Max, 1)
	}
	return size
}

// charactersRead bounds what the searches for all matches read together. Each may read to the end of the text, but
// few patterns do, so where that would matter it runs the searches and counts.
func charactersRead(pattern, text string, size, limit int) int {
	const negligibleSteps = 200
	if worst := (len(text) + 1) * (len(text) + 2) / 2; worst <= negligibleSteps*matchedPairs/size {
		return worst
	}
	// A later search begins one character early, so that ^ and \b see what they would see.
	search, firstErr := regexp.Compile(pattern)
	later, laterErr := regexp.Compile(`(?s:.)(?:` + pattern + `)`)
	if laterErr != nil {
		later, laterErr = regexp.Compile(`(?s:.)(?:` + pattern + `\E)`) // it may end inside a \Q
	}
	reader := countingReader{limit: limit*matchedPairs/size + 1}
	if firstErr != nil || laterErr != nil {
		return reader.limit // the pattern is at the parser's own limits
	}
	for from := 0; reader.count < reader.limit; search = later {
		reader.Reset(text[from:])
		reader.count += matchedPairs / size // beginning a search is a step
		match := search.FindReaderIndex(&reader)
		if match == nil {
			break
		}
		_, last := utf8.DecodeLastRuneInString(text[:from+match[1]])
		if last == match[1] && search == later {
			last = 0 // an empty match, after which the search moves on by one character
		}
		from += match[1] - last
	}
	return reader.count
}

// A countingReader ends early once it has given limit characters.
type countingReader struct {
	strings.Reader
	count, limit int
}

func (r *countingReader) ReadRune() (rune, int, error) {
	r.count++
	if r.count > r.limit {
		r.Reset("")
	}
	return r.Reader.ReadRune()
}
