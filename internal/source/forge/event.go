package forge

import (
	"net/url"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
)

// HostOf returns the host of an address in lower case, or "".
func HostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(parsed.Hostname())
}

// Clones returns the Clones of an event, without any login that the addresses hold.
func Clones(addresses ...string) string {
	var clones []string
	for _, address := range addresses {
		address = strings.ReplaceAll(fact.Git{URL: address}.PublicURL(), " ", "%20")
		if address != "" && !slices.Contains(clones, address) {
			clones = append(clones, address)
		}
	}
	return strings.Join(clones, " ")
}

// A RefChange is a fully qualified ref and its new commit. That of a deleted ref is empty, or all zeros.
type RefChange struct{ Ref, Commit string }

// Pushed is the action of a push to more refs than maxNamedRefs, which is taken to be about the whole repository.
const Pushed, maxNamedRefs = "pushed", 20

// SetPush makes an event a push. defaultRef is that of the default branch, or "" if the forge does not say.
func SetPush(event *fact.Event, defaultRef string, changes ...RefChange) {
	event.Kind, event.DefaultUnknown = "push", defaultRef == "" || len(changes) > 1
	var refs []string
	for _, change := range changes {
		if strings.Trim(change.Commit, "0") == "" {
			change.Commit = ""
		}
		if len(changes) == 1 {
			event.Ref, event.Commit, event.Gone = change.Ref, change.Commit, change.Commit == ""
			event.IsDefaultBranch = change.Ref == defaultRef
			return
		}
		refs = append(refs, change.Ref+":"+change.Commit) // git allows neither a colon nor a space in a ref
	}
	event.Refs = strings.Join(refs, " ")
	if len(refs) > maxNamedRefs || len(event.Refs) > 4*MaxNameBytes {
		event.Kind, event.Action, event.Refs = "repository", Pushed, ""
	}
}

// BranchRef returns the ref of a branch, or "" for no branch.
func BranchRef(name string) string {
	if name == "" {
		return ""
	}
	return "refs/heads/" + name
}

// RefOf returns the ref of a tag, if the type says so, or else of a branch.
func RefOf(refType, name string) string {
	if strings.HasSuffix(refType, "tag") {
		return "refs/tags/" + name
	}
	return BranchRef(name)
}
