package render

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
)

type scmFilter struct {
	argo.SCMFilter
	index                     int
	repository, label, branch *regexp.Regexp
}

// compile returns nil for an absent expression, and adds a fault to *failure.
func compile(expression *string, failure *error) *regexp.Regexp {
	if expression == nil {
		return nil
	}
	compiled, err := regexp.Compile(*expression)
	*failure = errors.Join(*failure, err)
	return compiled
}

// rejections returns "" as soon as one filter passes, and otherwise what each one objects to.
func rejections(filters []scmFilter, rejects func(scmFilter) (string, error)) (string, error) {
	var reasons []string
	for _, f := range filters {
		why, err := rejects(f)
		if why == "" || err != nil {
			return "", err
		}
		reasons = append(reasons, fmt.Sprintf("filters[%d].%s", f.index, why))
	}
	return strings.Join(reasons, "; "), nil
}

func (f scmFilter) rejectsRepo(repo fact.Repository) string {
	if f.label != nil && !slices.ContainsFunc(repo.Topics, f.label.MatchString) {
		return fmt.Sprintf("labelMatch: %q matches no topic", f.label)
	}
	return mismatch("repositoryMatch", f.repository, repo.Name)
}

func mismatch(field string, expression *regexp.Regexp, text string) string {
	if expression == nil || expression.MatchString(text) {
		return ""
	}
	return fmt.Sprintf("%s: %q does not match %q", field, expression, text)
}

func (f scmFilter) rejectsBranch(c *cell, repo fact.Repository, branch string, key fact.Path) (string, error) {
	if why := cmp.Or(f.rejectsRepo(repo), mismatch("branchMatch", f.branch, branch)); why != "" {
		return why, nil
	}
	for i, path := range slices.Concat(f.PathsExist, f.PathsDoNotExist) {
		key.Path = strings.TrimRight(path, "/")
		exists, err := read(c, key)
		switch wanted := i < len(f.PathsExist); {
		case err != nil:
			return "", err
		case wanted && !bool(exists):
			return fmt.Sprintf("pathsExist: branch %s has no %s", branch, path), nil
		case !wanted && bool(exists):
			return fmt.Sprintf("pathsDoNotExist: branch %s has %s", branch, path), nil
		}
	}
	return "", nil
}
