// Package yamltext helps a YAML parser with what people really give it: JSON, and text that was pasted.
package yamltext

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"(?:\s*:)?`)
	// Escapes are taken in runs, since two of them may be one character.
	notYAML = regexp.MustCompile(`(?:\\u....|\\.|[\x7f-\x84\x86-\x9f\x{FEFF}\x{FFFE}\x{FFFF}])+`)
	// YAML drops a space after its own line breaks, and the space keeps "---" from ending the document there.
	padBreaks = strings.NewReplacer("\u0085", "\u0085 ", "\u2028", "\u2028 ", "\u2029", "\u2029 ")
)

// FromJSON spells a JSON text so that YAML 1.1 takes it, and returns any other text as it is.
// Lines stay where they are, and a value that YAML could read before, such as a number, is read the same.
func FromJSON(data []byte) []byte {
	text := decoded(data)
	if !json.Valid(text) {
		return data
	}
	return jsonString.ReplaceAllFunc(bytes.ReplaceAll(text, []byte("\t"), []byte(" ")), func(token []byte) []byte {
		end := bytes.LastIndexByte(token, '"') + 1
		if end < len(token) { // the mark of a key lifts the limits on its length and its lines
			return []byte(`? "` + escaped(string(token[1:end-1])) + string(token[end-1:]))
		}
		return []byte(padBreaks.Replace(notYAML.ReplaceAllStringFunc(string(token), escaped)))
	})
}

// escaped turns the inside of a JSON string into Go's escapes, all of which YAML has.
func escaped(inside string) string {
	var value string
	_ = json.Unmarshal([]byte(`"`+inside+`"`), &value) // it is part of a valid text
	quoted := strconv.QuoteToASCII(value)
	return quoted[1 : len(quoted)-1]
}

// decoded heeds a byte-order mark, as the parser does.
func decoded(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // it replaces what it cannot decode
	return text
}
