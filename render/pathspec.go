package render

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"
)

// pathspecMagic matches both forms of a pathspec's options: ":(exclude,icase)" and ":!".
var pathspecMagic = regexp.MustCompile(`^:(?:\(([^)]*)\)|([/!^]*):?)`)

// pathspec follows `git ls-files`, which Argo CD runs once for each pattern.
func pathspec(spec string) (pattern, error) {
	magic := map[string]bool{}
	if found := pathspecMagic.FindStringSubmatch(spec); found != nil {
		spec, magic["exclude"] = spec[len(found[0]):], strings.ContainsAny(found[2], "!^")
		for word := range strings.SplitSeq(found[1], ",") {
			switch word {
			case "", "top", "literal", "glob", "icase", "exclude":
				magic[word] = true
			default:
				return pattern{}, fmt.Errorf("want top, literal, glob, icase or exclude in :(…), not %q", word)
			}
		}
		if strings.HasPrefix(spec, "(") && found[0] == ":" || magic["literal"] && magic["glob"] {
			return pattern{}, errors.New("close :(…), and give only one of literal and glob in it")
		}
	}
	if magic["icase"] {
		spec = lowerASCII(spec)
	}
	p, err := barePathspec(spec, magic["literal"], magic["glob"])
	if exact := p; magic["icase"] {
		p.matches = func(name string) bool { return exact.matches(lowerASCII(name)) }
		p.reaches = func(dir string) bool { return exact.reaches(lowerASCII(dir)) }
	}
	if excluded := p; magic["exclude"] {
		p = pattern{
			matches: func(name string) bool { return !excluded.matches(name) },
			reaches: func(string) bool { return true },
		}
	}
	return p, err
}

// lowerASCII folds only the letters that git does.
func lowerASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r - 'A' + 'a'
		}
		return r
	}, text)
}

var pathspecToken = regexp.MustCompile(`(?s)\\.|\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]|.`)

// barePathspec has wildcards that cross slashes, unless isGlob. A directory's name takes everything beneath it.
func barePathspec(spec string, isLiteral, isGlob bool) (pattern, error) {
	clean := path.Clean(spec)
	if path.IsAbs(clean) || clean == ".." || strings.HasPrefix(clean, "../") {
		return pattern{}, errors.New(`want a path inside the repository that starts with no "/"`)
	}
	if isGlob && strings.ContainsAny(spec, "*?[") {
		return fileGlob(strings.NewReplacer("{", `\{`, "}", `\}`).Replace(spec))
	}
	if clean == "." {
		clean, isLiteral = "*", false
	}
	beneath := clean + "/"
	if strings.HasSuffix(spec, "/") && clean != "*" {
		clean = beneath
	}
	expression, err := regexp.Compile("(?s)^" + pathspecToken.ReplaceAllStringFunc(clean, func(token string) string {
		switch {
		case isLiteral:
			return regexp.QuoteMeta(token)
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
