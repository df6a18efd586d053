package render

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
)

// patterns are the paths of a git generator, in one of Argo CD's three dialects.
type patterns struct {
	includes, excludes []pattern
	directories        bool
	followLinks        bool
}

type pattern struct {
	text    string
	matches func(name string) bool
	// reaches reports whether something beneath a directory could match.
	reaches func(dir string) bool
	// literal is the part before the first wildcard of a pathspec.
	literal string
}

func compilePatterns(spec *argo.GitGenerator, newGlobbing bool) (patterns, error) {
	all := patterns{directories: len(spec.Directories) > 0}
	given, compileOne := spec.Files, pathspec
	switch {
	case all.directories:
		given, compileOne = spec.Directories, directoryGlob
	case len(given) == 0:
		return all, errors.New("give directories or files")
	case newGlobbing:
		all.followLinks, compileOne = true, fileGlob
	}
	for _, item := range given {
		p, err := compileOne(item.Path)
		if err != nil {
			return all, fmt.Errorf("the pattern %q: %w", item.Path, err)
		}
		p.text = item.Path
		if item.Exclude {
			all.excludes = append(all.excludes, p)
		} else {
			all.includes = append(all.includes, p)
		}
	}
	return all, nil
}

// match says whether a pattern includes a path, and which one excludes it.
func (all patterns) match(name string, found item) (included bool, excludedBy string) {
	isDirectory := (found.kind == fact.Directory || found.kind == fact.Submodule) && !found.viaLink
	wrongForDirectories := all.directories && (!isDirectory || hidden(name))
	wrongForPathspecs := !all.directories && !all.followLinks && isDirectory && found.kind != fact.Submodule
	if found.kind == 0 || wrongForDirectories || wrongForPathspecs {
		return false, ""
	}
	matches := func(p pattern) bool {
		namesSubmodule := found.kind == fact.Submodule && p.literal == name+"/" && strings.HasSuffix(p.text, p.literal)
		return namesSubmodule || p.matches(name)
	}
	for _, p := range all.excludes {
		if matches(p) {
			excludedBy = p.text
		}
	}
	return slices.ContainsFunc(all.includes, matches), excludedBy
}

func hidden(dir string) bool { return strings.HasPrefix(path.Base(dir), ".") }

func (all patterns) reachInto(dir string) bool {
	skipped := all.directories && hidden(dir)
	return !skipped && slices.ContainsFunc(all.includes, func(p pattern) bool { return p.reaches(dir) })
}

// seeIntoSubmodules is false for pathspecs, which are matched with git's index and not with what is on disk.
func (all patterns) seeIntoSubmodules() bool { return all.directories || all.followLinks }

// pathspecInto returns a pathspec that spells out a path within a directory, or "".
func (all patterns) pathspecInto(dir string) string {
	for _, p := range all.includes {
		if strings.HasPrefix(p.literal, dir+"/") {
			return p.text
		}
	}
	return ""
}

func directoryGlob(glob string) (pattern, error) {
	match := func(glob, name string) bool {
		matched, _ := path.Match(glob, name) // a malformed pattern matches nothing, as in Argo CD
		return matched
	}
	segments := strings.Split(glob, "/")
	return pattern{
		matches: func(name string) bool { return match(glob, name) },
		reaches: func(dir string) bool {
			depth := strings.Count(dir, "/") + 1
			return depth < len(segments) && match(strings.Join(segments[:depth], "/"), dir)
		},
	}, nil
}

func fileGlob(glob string) (pattern, error) {
	glob = strings.TrimPrefix(path.Clean("/"+glob), "/")
	if glob == "" || !doublestar.ValidatePattern(glob) {
		return pattern{}, errors.New("want a glob such as apps/**/config.yaml")
	}
	segments := strings.Split(glob, "/")
	return pattern{
		matches: func(name string) bool { return doublestar.MatchUnvalidated(glob, name) },
		reaches: func(dir string) bool {
			for i, name := range strings.Split(dir, "/") {
				if strings.Contains(segments[i], "**") || strings.Count(segments[i], "{") != strings.Count(segments[i], "}") {
					return true
				}
				if i == len(segments)-1 || !doublestar.MatchUnvalidated(segments[i], name) {
					return false
				}
			}
			return true
		},
	}, nil
}
