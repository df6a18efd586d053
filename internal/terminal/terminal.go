// Package terminal makes text from outside safe to print.
package terminal

import (
	"strings"
	"unicode"
)

// Line keeps text on its line, and from steering the terminal.
func Line(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text)
}
