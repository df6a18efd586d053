package provider

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
)

// SCM is the forge of an scmProvider generator.
type SCM struct {
	// Field is its key in the generator.
	Field       string
	List        fact.Repos
	AllBranches bool

	// organization is the parameter, where that is as typed.
	organization                  string
	excludeArchived, onlyArchived bool
	topics                        []string
}

// OfSCM takes the first forge that is named, in Argo CD's order. With an error, the SCM still has its forge.
func OfSCM(spec argo.SCMProviders, namespace string) (p SCM, _ error) {
	b := builder{Access: fact.Access{Namespace: namespace}}
	var owner, ownerField string
	switch {
	case spec.GitHub != nil:
		s := spec.GitHub
		b.github(s.GitHubAccess)
		p, owner = SCM{Field: "github", AllBranches: s.AllBranches, excludeArchived: s.ExcludeArchivedRepos}, s.Organization
	case spec.GitLab != nil:
		s := spec.GitLab
		b.server(fact.GitLab, s.TokenAccess)
		b.trust(s.Trust)
		p = SCM{AllBranches: s.AllBranches, onlyArchived: s.IncludeArchivedRepos, topics: splitList(s.Topic)}
		p.List.Subgroups, p.List.Shared = s.IncludeSubgroups, s.IncludeSharedProjects == nil || *s.IncludeSharedProjects
		owner, ownerField = s.Group, "group"
	case spec.Gitea != nil:
		s := spec.Gitea
		b.server(fact.Gitea, s.TokenAccess)
		b.Insecure = s.Insecure
		p = SCM{AllBranches: s.AllBranches, excludeArchived: s.ExcludeArchivedRepos, organization: s.Owner}
		owner, ownerField = s.Owner, "owner"
	case spec.BitbucketServer != nil:
		s := spec.BitbucketServer
		b.bitbucket(fact.BitbucketServer, s.BitbucketAccess)
		b.trust(s.Trust)
		p, owner, ownerField = SCM{AllBranches: s.AllBranches}, s.Project, "project"
	case spec.AzureDevOps != nil:
		s := spec.AzureDevOps
		b.azure(argo.TokenAccess{API: s.API}, s.Organization)
		b.requireToken("accessTokenRef", s.AccessTokenRef)
		p, owner, ownerField = SCM{AllBranches: s.AllBranches, organization: s.Organization}, s.TeamProject, "teamProject"
	case spec.Bitbucket != nil:
		s := spec.Bitbucket
		b.Forge, b.Username = fact.BitbucketCloud, s.User
		b.require("user", s.User)
		b.requireToken("appPasswordRef", s.AppPasswordRef)
		p, owner, ownerField = SCM{AllBranches: s.AllBranches, organization: s.Owner}, s.Owner, "owner"
	default:
		return p, errNone
	}
	if b.Forge != fact.GitHub {
		p.Field = string(b.Forge)
		b.require(ownerField, owner)
	}
	p.List.Access, p.List.Org = b.Access, strings.ToLower(owner)
	return p, b.fault(p.Field)
}

// splitList reads names with commas between them, as GitLab does.
func splitList(text string) (names []string) {
	for name := range strings.SplitSeq(text, ",") {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// Rejects returns why the forge's own fields drop a repository, or "".
func (p SCM) Rejects(repo fact.Repository) string {
	switch {
	case repo.Archived && p.excludeArchived:
		return p.Field + ".excludeArchivedRepos: the repository is archived"
	case !repo.Archived && p.onlyArchived:
		return p.Field + ".includeArchivedRepos: as in Argo CD, it gives only archived projects; remove it to have all"
	case repo.DefaultBranch == "" && p.List.Access.Forge == fact.AzureDevOps:
		return p.Field + ": the repository has no default branch"
	}
	for _, topic := range p.topics {
		if !slices.ContainsFunc(repo.Topics, func(has string) bool { return strings.EqualFold(has, topic) }) {
			return fmt.Sprintf("%s.topic: the project lacks the topic %q", p.Field, topic)
		}
	}
	return ""
}

// TakesAnyProtocol reports whether cloneProtocol is ignored.
func (p SCM) TakesAnyProtocol() bool { return p.List.Access.Forge == fact.AzureDevOps }

// HasLabelsApart reports whether a repository's labels are a fact of their own, and not its topics.
func (p SCM) HasLabelsApart() bool { return p.List.Access.Forge == fact.Gitea }

// NeedsDefaultBranch reports whether it is an error that a repository lacks its default branch.
func (p SCM) NeedsDefaultBranch() bool {
	strict := []fact.Forge{fact.Gitea, fact.BitbucketCloud, fact.AzureDevOps}
	return !p.AllBranches && slices.Contains(strict, p.List.Access.Forge)
}

// Organization is that parameter of a repository.
func (p SCM) Organization(repo fact.Repository) string { return cmp.Or(p.organization, repo.Owner) }

// RepositoryID is that parameter. Azure DevOps's is no text in Argo CD, so a plain template leaves it unreplaced.
func (p SCM) RepositoryID(repo fact.Repository) any {
	if id, err := uuid.Parse(string(repo.ID)); err == nil && p.List.Access.Forge == fact.AzureDevOps {
		return id
	}
	return repo.ID.Value()
}
