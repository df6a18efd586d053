package git

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"

	"github.com/deltaset/deltaset/internal/fact"
)

// modulesOf reads the .gitmodules of a tree, or returns nil if it has none.
// Only paths, URLs and "update = none" are taken from it, so nothing in it can act as an option.
func modulesOf(root *fact.Object) *fact.Modules {
	i, found := slices.BinarySearchFunc(root.Entries, fact.Entry{Name: ".gitmodules"}, byName)
	if !found {
		return nil
	}
	file := root.Entries[i]
	if file.Kind != fact.File || file.Object.TooLarge {
		return &fact.Modules{Err: fmt.Errorf(".gitmodules must be a plain file of up to %d MiB", fact.MaxFileBytes>>20)}
	}
	parsed := config.New()
	if err := config.NewDecoder(strings.NewReader(inCommonSyntax(file.Object.Data))).Decode(parsed); err != nil {
		return &fact.Modules{Err: fmt.Errorf(".gitmodules does not parse, so correct it: %w", err)}
	}
	modules := &fact.Modules{ByPath: map[string]fact.Module{}}
	for _, section := range parsed.Section("submodule").Subsections {
		modules.ByPath[section.Option("path")] = moduleOf(section)
	}
	return modules
}

var (
	continuedLine   = regexp.MustCompile(`(?m)^([^#;\n]*)\\\r?\n`)
	dottedSection   = regexp.MustCompile(`(?m)^([ \t]*\[\w+)\.([\w.-]+)\]`)
	keyBesideHeader = regexp.MustCompile(`(?m)^([ \t]*\[[\w \t]+(?:"[^"\n]*")?\])[ \t]*(\w)`)
)

// inCommonSyntax rewrites the forms that git accepts and go-git does not.
func inCommonSyntax(data []byte) string {
	text := strings.TrimPrefix(string(data), "\uFEFF")
	text = continuedLine.ReplaceAllString(text, "$1")
	text = dottedSection.ReplaceAllString(text, `$1 "$2"]`)
	return keyBesideHeader.ReplaceAllString(text, "$1\n$2")
}

func moduleOf(section *config.Subsection) fact.Module {
	url, update := section.Option("url"), section.Option("update")
	_, notOnNetwork := parseURL(url)
	switch {
	case !slices.Contains([]string{"", "checkout", "merge", "rebase", "none"}, update):
		return fact.Module{Err: errors.New("its update in .gitmodules must be checkout, merge, rebase or none")}
	case url != "" && update == "none":
		return fact.Module{Skipped: true}
	case strings.HasPrefix(url, "-"), notOnNetwork != nil && !fact.IsRelativeURL(url):
		return fact.Module{Err: errors.New("its url in .gitmodules must have the form " +
			"../path, https://host/path, http://host/path, ssh://user@host/path or user@host:path")}
	}
	return fact.Module{URL: url}
}
