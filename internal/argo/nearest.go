package argo

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the name of which text is most likely a misspelling, or "" if it resembles none.
// Letter case and punctuation count only between names that are otherwise as near.
func Nearest(text string, names []string) (nearest string) {
	var least []int
	for _, name := range names {
		if edits, near := misspells(bare(text), bare(name)); near {
			distance := []int{edits, levenshtein.ComputeDistance(text, name)}
			if least == nil || slices.Compare(distance, least) < 0 {
				nearest, least = name, distance
			}
		}
	}
	return nearest
}

// misspells allows more edits in a longer name.
func misspells(text, name string) (edits int, near bool) {
	edits = countEdits(text, name)
	switch {
	case len(name) >= 9:
		return edits, edits <= 3
	case len(name) >= 7:
		return edits, edits <= 2
	}
	return edits, edits <= 1
}

// countEdits counts a letter that is out of place as one edit.
func countEdits(a, b string) int {
	edits := levenshtein.ComputeDistance(a, b)
	if edits == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b)))) {
		return 1
	}
	return edits
}

// bare keeps the letters and digits of a text, in lower case.
func bare(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
