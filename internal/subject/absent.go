package subject

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
)

// IsRepository reports whether a set that reads these facts takes the subject for a repository.
// If none does, apps/cart is a path.
func (s Subject) IsRepository(read []fact.Key) bool {
	return s.Pull != 0 || slices.ContainsFunc(read, func(key fact.Key) bool {
		switch key := key.(type) {
		case fact.Repos:
			return key.Covers(path.Dir(s.Repo))
		case fact.Pulls:
			return key.Repo.FullName() == s.Repo
		case fact.Git:
			return s.isAt(key.URL)
		}
		return false
	})
}

// WhyAbsent says why a set that reads these facts has no row about the subject, if it could have had one.
// nameOf returns a repository's owner/name, or "" if only its id is known.
func (s Subject) WhyAbsent(
	set *argo.Set, summary desired.Summary, read []fact.Key, nameOf func(fact.Repo) string,
) (causes []string) {
	add := func(format string, args ...any) { causes = append(causes, set.Key()+": "+fmt.Sprintf(format, args...)) }
	switch {
	case summary.Unknown > 0:
		add("its row may be among those that are unknown: %s", summary.Problems[0].Message)
		return causes
	case !summary.Known:
		add("its row may be among those that are still being read")
		return causes
	case set.Namespace == s.Namespace:
		add("it gives no Application %s", s.Application)
	}
	owner := cmp.Or(strings.TrimSuffix(path.Dir(s.Repo), "."), s.Repo)
	for _, key := range read {
		switch key := key.(type) {
		case fact.Pulls:
			if name := nameOf(key.Repo); strings.EqualFold(name, s.Repo) {
				add("it reads %s, and finds no such pull request open", key)
			} else if name == "" && s.Pull != 0 {
				add("it reads %s by that id, and finds none; whether that is %s, nothing says", key, s.Repo)
			}
		case fact.Repos:
			listed := slices.ContainsFunc(read, func(other fact.Key) bool {
				branches, isBranches := other.(fact.Branches)
				return isBranches && branches.Repo.FullName() == s.Repo
			})
			if (key.Covers(owner) || key.IsID()) && !listed {
				add("%s is not among %s that its credential can see", s.Repo, key)
			}
		case fact.Git:
			if s.Pull == 0 && strings.ContainsAny(s.Text, "/.") {
				add("in %s, that path is absent, matches no pattern, or is an empty list", key)
			}
		}
	}
	return causes
}

// Because puts together the causes of all sets.
func Because(causes []string) []string {
	if len(causes) == 0 {
		return []string{"no set gives an Application of that name, or reads that repository"}
	}
	return slices.Compact(slices.Sorted(slices.Values(causes)))
}
