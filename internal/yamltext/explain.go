package yamltext

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"strconv"
	"strings"
)

var (
	yamlError = regexp.MustCompile(`(?s)^(?:error converting YAML to JSON: )?(?:yaml: )?(?:line (\d+): )?(.*)`)
	// The library counts the lines of these errors, which are its parser's, from zero.
	parserError   = regexp.MustCompile(`^did not find expected (key|node content|'-' indicator|',' or|<document start>)`)
	unknownAnchor = regexp.MustCompile(`^unknown anchor '(.*)' referenced`)
	tabError      = regexp.MustCompile(`tab character|cannot start any token`)

	control  = regexp.MustCompile(`[^\P{Cc}\t\n\r\x{85}]`)
	jsonLike = regexp.MustCompile(`^\s*[\[{][\s\[{]*"`)
	tabbed   = regexp.MustCompile(`^ *\t`)
	slashes  = regexp.MustCompile(`(^|[,{\[]\s)\s*(//|/\*)\s`)
	fence    = regexp.MustCompile("^[\\s\\p{Z}]*(```|~~~)")
)

// Explain turns the error of a YAML or JSON decoder into the mistake behind it. The decoders name none that is
// hard to see or that comes of pasting. Where there is no such mistake, the cause is the error's own.
func Explain(data []byte, err error) *Mistake {
	text := decoded(data)
	reported := locate(text, err)
	var first *Mistake
	for number, line := range syntaxLines(text) {
		cause := lookAlike(line)
		switch {
		case fence.MatchString(line): // prose before it fails on an earlier line
			return &Mistake{number, "this line is a Markdown fence; remove it and its pair, with any prose around them"}
		case first != nil || reported.Line > 0 && number > reported.Line:
		case cause != "":
			first = &Mistake{number, cause}
		case slashes.MatchString(quotedOrComment.ReplaceAllString(line, "")):
			first = &Mistake{number, "this line has a comment that neither JSON nor YAML allows; remove it"}
		case strings.Contains(line, "\r"):
			first = &Mistake{number, "a line ends in a carriage return alone; save the file with LF or CRLF"}
		}
	}
	return cmp.Or(first, reported)
}

// locate returns an error's own line and cause.
func locate(text []byte, err error) *Mistake {
	lineAt := func(offset int) int { return 1 + bytes.Count(text[:min(max(offset, 0), len(text))], []byte("\n")) }
	if strings.Contains(err.Error(), "escape") && jsonLike.Match(text) {
		// JSON's own escapes would have passed, had the rest been JSON.
		err = cmp.Or(json.Unmarshal(text, new(any)), err)
	}
	if syntax, isJSON := errors.AsType[*json.SyntaxError](err); isJSON {
		return &Mistake{lineAt(int(syntax.Offset) - 1), err.Error()}
	}
	match := yamlError.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(match[1])
	cause := match[2]
	if parserError.MatchString(cause) {
		line++
	}
	if anchor := unknownAnchor.FindStringSubmatch(cause); anchor != nil {
		line = lineAt(bytes.Index(text, []byte("*"+anchor[1])))
	}
	if at := control.FindIndex(text); at != nil && strings.HasPrefix(cause, "control characters") {
		line = lineAt(at[0])
	}
	lines := bytes.Split(bytes.TrimSuffix(text, []byte("\n")), []byte("\n"))
	line = min(line, len(lines))
	if tabError.MatchString(cause) && tabbed.Match(lines[max(line, 1)-1]) {
		return &Mistake{max(line, 1), "a tab indents this line, but YAML allows only spaces"}
	}
	return &Mistake{line, cause}
}
