package provider

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
)

// Pulls is the forge of a pullRequest generator.
type Pulls struct {
	// Field is its key in the generator.
	Field string
	Repo  fact.Repo

	labels []string
	// exactName is the repository's name as typed, where its letter case counts.
	exactName string
}

// OfPulls takes the first forge that is named, in Argo CD's order. With an error, the Pulls still has its forge.
func OfPulls(spec argo.PullProviders, namespace string) (p Pulls, _ error) {
	b := builder{Access: fact.Access{Namespace: namespace}}
	var owner, ownerField, name, state string
	switch {
	case spec.GitHub != nil:
		s := spec.GitHub
		b.github(s.GitHubAccess)
		return Pulls{Field: "github", Repo: fact.NewRepo(b.Access, s.Owner, s.Repo), labels: s.Labels}, nil
	case spec.GitLab != nil:
		s := spec.GitLab
		b.server(fact.GitLab, s.TokenAccess)
		b.trust(s.Trust)
		b.require("project", s.Project)
		owner, name = path.Split(s.Project)
		owner, state = strings.TrimSuffix(owner, "/"), s.PullRequestState
		p.labels = splitList(strings.Join(s.Labels, ","))
	case spec.Gitea != nil:
		s := spec.Gitea
		b.server(fact.Gitea, s.TokenAccess)
		b.Insecure, p.labels = s.Insecure, s.Labels
		owner, ownerField, name = s.Owner, "owner", s.Repo
	case spec.BitbucketServer != nil:
		s := spec.BitbucketServer
		b.bitbucket(fact.BitbucketServer, s.BitbucketAccess)
		b.trust(s.Trust)
		owner, ownerField, name = s.Project, "project", s.Repo
	case spec.Bitbucket != nil:
		s := spec.Bitbucket
		b.bitbucket(fact.BitbucketCloud, s.BitbucketAccess)
		owner, ownerField, name = s.Owner, "owner", s.Repo
	case spec.AzureDevOps != nil:
		s := spec.AzureDevOps
		b.azure(s.TokenAccess, s.Organization)
		p.Field, p.labels, p.exactName = "azuredevops", s.Labels, s.Repo
		owner, ownerField, name = s.Project, "project", s.Repo
	default:
		return p, errNone
	}
	if ownerField != "" {
		b.require(ownerField, owner)
		b.require("repo", name)
	}
	p.Field, p.Repo = cmp.Or(p.Field, string(b.Forge)), fact.NewRepo(b.Access, owner, name)
	p.Repo.PullState = state
	return p, b.fault(p.Field)
}

// Omits returns why Argo CD does not see a pull request at all, or "". Unlike with a filter, it has not ended.
func (p Pulls) Omits(pull *fact.Pull) string {
	switch {
	case p.exactName == "":
	case path.Base(pull.Repository) != p.exactName:
		return fmt.Sprintf("%s.repo: as in Argo CD, it must be %q, in that letter case", p.Field, path.Base(pull.Repository))
	case pull.Head == "":
		return p.Field + ": it has no commit yet"
	}
	return ""
}

// Rejects returns why the forge's labels drop a pull request, or "".
func (p Pulls) Rejects(pull *fact.Pull) string {
	isGitLab := p.Repo.Forge == fact.GitLab
	asks := func(word string) bool {
		return isGitLab && slices.ContainsFunc(p.labels, func(label string) bool { return strings.EqualFold(label, word) })
	}
	switch none := asks("none"); {
	case none && len(pull.Labels) > 0:
		return p.Field + ".labels: None asks for no label, and it has one"
	case !none && asks("any") && len(pull.Labels) == 0:
		return p.Field + ".labels: Any asks for a label, and it has none"
	case none || asks("any"):
		return ""
	}
	for _, label := range p.labels {
		scope, isWildcard := strings.CutSuffix(label, "::*")
		matches := func(has string) bool {
			return has == label || isGitLab && isWildcard && strings.HasPrefix(has, scope+"::")
		}
		if !slices.ContainsFunc(pull.Labels, matches) {
			return fmt.Sprintf("%s.labels: it lacks the label %q", p.Field, label)
		}
	}
	return ""
}

// Lacks returns why the forge cannot serve a key of the pull request policy, or the value "comment" of a report.
func (p Pulls) Lacks(key string) string {
	isBitbucket := p.Repo.Forge == fact.BitbucketServer || p.Repo.Forge == fact.BitbucketCloud
	switch isAzure := p.Repo.Forge == fact.AzureDevOps; {
	case key == "excludeLabels" && isBitbucket:
		return "its pull requests have no labels"
	case key == "idleFor" && isAzure:
		return "it does not say when a pull request was last updated"
	case key == "comment" && (isBitbucket || isAzure):
		return "deltaset comments only on GitHub, GitLab and Gitea"
	}
	return ""
}
