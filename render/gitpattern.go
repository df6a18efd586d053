package render

import (
	"errors"
	"fmt"
	"path"
	"regexp"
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
	for _, p := range all.excludes {
		if p.matches(name) {
			excludedBy = p.text
		}
	}
	return slices.ContainsFunc(all.includes, func(p pattern) bool { return p.matches(name) }), excludedBy
}

func hidden(dir string) bool { return strings.HasPrefix(path.Base(dir), ".") }

func (all patterns) reachInto(dir string) bool {
	skipped := all.directories && hidden(dir)
	return !skipped && slices.ContainsFunc(all.includes, func(p pattern) bool { return p.reaches(dir) })
}

// A pathspec never sees inside a submodule, in Argo CD either, so only one that names the submodule is a mistake.
func (all patterns) reachIntoSubmodule(dir string) bool {
	if all.directories || all.followLinks {
		return all.reachInto(dir)
	}
	return slices.ContainsFunc(all.includes, func(p pattern) bool { return strings.HasPrefix(p.literal, dir+"/") })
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

var pathspecToken = regexp.MustCompile(`(?s)\\.|\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]|.`)

// pathspec follows `git ls-files`: wildcards cross slashes, and a directory's name takes everything beneath it.
func pathspec(spec string) (pattern, error) {
	if glob, isGlob := strings.CutPrefix(spec, ":(glob)"); isGlob {
		if strings.ContainsAny(glob, "*?[") {
			return fileGlob(strings.NewReplacer("{", `\{`, "}", `\}`).Replace(glob))
		}
		spec = glob
	}
	clean := path.Clean(spec)
	if strings.HasPrefix(spec, ":") || path.IsAbs(clean) || clean == ".." || strings.HasPrefix(clean, "../") {
		return pattern{}, errors.New(`want a path inside the repository that starts with no "/" or ":"`)
	}
	if clean == "." {
		clean = "*"
	}
	beneath := clean + "/"
	if strings.HasSuffix(spec, "/") && clean != "*" {
		clean = beneath
	}
	expression, err := regexp.Compile("(?s)^" + pathspecToken.ReplaceAllStringFunc(clean, func(token string) string {
		switch {
		case token == "*":
			return ".*"
		case token == "?":
			return "."
		case strings.HasPrefix(token, "[!"):
			return "[^" + token[2:]
		case len(token) > 1 && token[0] == '[':
			return token
		}
		return regexp.QuoteMeta(strings.TrimPrefix(token, `\`))
	}) + "$")
	literal := clean[:strings.IndexAny(clean+"*", `*?[\`)]
	return pattern{
		literal: literal,
		matches: func(name string) bool {
			return name == clean || strings.HasPrefix(name, beneath) || expression.MatchString(name)
		},
		reaches: func(dir string) bool {
			return strings.HasPrefix(dir+"/", literal) || strings.HasPrefix(literal, dir+"/")
		},
	}, err
}
