package argo

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// MatchesNamespace reports whether any of the names, globs and /regular expressions/ selects a namespace.
func MatchesNamespace(patterns []string, namespace string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, namespace)
		if len(pattern) > 2 && pattern[0] == '/' && strings.HasSuffix(pattern, "/") {
			matches, _ = regexp.MatchString(pattern[1:len(pattern)-1], namespace)
		}
		return matches
	})
}
