package git

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
)

const (
	branchPrefix = "refs/heads/"
	tagPrefix    = "refs/tags/"
	// maxRefBytes is the longest path that Linux takes, and well within a packet.
	maxRefBytes = 4096
)

var idPrefix = regexp.MustCompile(`^[0-9A-Fa-f]{7,40}$`)

// A target is what a revision names. The tip differs from the commit for an annotated tag.
type target struct {
	tip, commit plumbing.Hash
}

var (
	errIsID         = errors.New("the revision can only be an id")
	errUnadvertised = errors.New("no ref points at this commit")
)

// Follows says whether a change of the fully qualified ref could change what revision names.
func Follows(revision, ref string, isDefaultBranch bool) bool {
	switch {
	case isHead(revision):
		return isDefaultBranch
	case plumbing.IsHash(revision):
		return false
	default:
		return names(revision, ref) || strings.HasPrefix(ref, tagPrefix) && versionRange(revision) != nil
	}
}

func isHead(revision string) bool {
	return revision == "" || revision == "HEAD"
}

func names(revision, ref string) bool {
	return ref == revision || plumbing.ReferenceName(ref).Short() == revision
}

// versionRange is nil for anything but a range. A plain version such as 1.2 is the name of a ref.
func versionRange(revision string) *semver.Constraints {
	if _, err := semver.NewVersion(revision); err == nil {
		return nil
	}
	constraints, _ := semver.NewConstraint(revision) // nil if it fails
	return constraints
}

// candidates are the refs that revision could be the name of.
func candidates(revision string) (refs []string) {
	if len(revision) > maxRefBytes || strings.ContainsAny(revision, "\x00\n ~^*") {
		return nil // No ref has such a name, so no server is asked for it.
	}
	for _, prefix := range []string{"", branchPrefix, tagPrefix, "refs/remotes/", "refs/"} {
		if ref := prefix + revision; strings.HasPrefix(ref, "refs/") && names(revision, ref) {
			refs = append(refs, ref)
		}
	}
	return refs
}

// refPrefixes cover the refs that resolve looks at. HEAD is always among them, to show that the repository has commits.
func refPrefixes(revision string) []string {
	prefixes := []string{"HEAD"}
	if isHead(revision) || plumbing.IsHash(revision) {
		return prefixes
	}
	if versionRange(revision) != nil {
		prefixes = append(prefixes, tagPrefix)
	}
	return append(prefixes, candidates(revision)...)
}

// resolve tries, in Argo CD's order, a full id, a version range, a ref's name and an abbreviated id.
func resolve(refs *packp.AdvRefs, revision string) (target, error) {
	if isHead(revision) {
		if refs.Head == nil {
			return target{}, errors.New("the repository has no default branch: set one, or name a branch as the revision")
		}
		return target{*refs.Head, *refs.Head}, nil
	}
	if plumbing.IsHash(revision) {
		return target{}, errIsID
	}
	if tag := highestTag(refs, versionRange(revision)); tag != "" {
		return targetOf(refs, tag), nil
	}
	var found string
	for _, ref := range candidates(revision) {
		if _, ok := refs.References[ref]; !ok {
			continue
		}
		// Argo CD takes either at random, and the wrong one could delete Applications.
		if found != "" && targetOf(refs, found).commit != targetOf(refs, ref).commit {
			return target{}, fmt.Errorf("revision %q is ambiguous: write %s or %s", revision, found, ref)
		}
		found = ref
	}
	if found != "" {
		return targetOf(refs, found), nil
	}
	if idPrefix.MatchString(revision) {
		return target{}, errIsID
	}
	return target{}, fmt.Errorf("no branch or tag matches revision %q: push it, or correct the revision", revision)
}

func targetOf(refs *packp.AdvRefs, ref string) target {
	tip := refs.References[ref]
	if commit, ok := refs.Peeled[ref]; ok {
		return target{tip, commit}
	}
	return target{tip, tip}
}

func highestTag(refs *packp.AdvRefs, constraints *semver.Constraints) (tag string) {
	if constraints == nil {
		return ""
	}
	var highest *semver.Version
	for ref := range refs.References {
		name, isTag := strings.CutPrefix(ref, tagPrefix)
		if !isTag {
			continue
		}
		version, err := semver.NewVersion(name)
		if err != nil || !constraints.Check(version) {
			continue
		}
		// The name breaks ties, as of 1.0.0 with v1.0.0, so that every read chooses alike.
		if highest == nil || cmp.Or(version.Compare(highest), cmp.Compare(tag, ref)) > 0 {
			highest, tag = version, ref
		}
	}
	return tag
}

func resolveID(refs *packp.AdvRefs, prefix string) (target, error) {
	var found target
	for ref := range refs.References {
		t := targetOf(refs, ref)
		if !hasPrefix(t.commit.String(), prefix) && !hasPrefix(t.tip.String(), prefix) {
			continue
		}
		if !found.commit.IsZero() && found.commit != t.commit {
			return target{}, ambiguousID(prefix)
		}
		if found.tip.IsZero() || t.tip == t.commit {
			found = t
		}
	}
	if found.commit.IsZero() {
		return target{}, errUnadvertised
	}
	return found, nil
}

func hasPrefix(id, prefix string) bool {
	return strings.HasPrefix(id, strings.ToLower(prefix))
}

func ambiguousID(prefix string) error {
	return fmt.Errorf("several commits start with %s: write the full commit id", prefix)
}
