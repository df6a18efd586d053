// Package all registers the sources. Nothing else lists them.
package all

import (
	"net/http"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/source/azuredevops"
	"github.com/deltaset/deltaset/internal/source/bitbucketcloud"
	"github.com/deltaset/deltaset/internal/source/bitbucketserver"
	"github.com/deltaset/deltaset/internal/source/decision"
	"github.com/deltaset/deltaset/internal/source/forge"
	"github.com/deltaset/deltaset/internal/source/git"
	"github.com/deltaset/deltaset/internal/source/gitea"
	"github.com/deltaset/deltaset/internal/source/github"
	"github.com/deltaset/deltaset/internal/source/gitlab"
	"github.com/deltaset/deltaset/internal/source/plugin"
)

// Config is what the sources of one process share.
type Config struct {
	Inputs *inputs.Store
	Forges
	Transport *http.Transport
	Resources decision.Resources
	Checkouts map[string]string
}

// Sources returns one of each.
func Sources(c Config) []source.Source {
	if c.GitHub == nil {
		c.GitHub = github.NewPool(github.Options{Transport: c.Transport, Metrics: metrics.New(nil)}, c.Inputs)
	}
	if c.Others == nil {
		c.Others = OtherForges(forge.Options{Transport: c.Transport, Metrics: metrics.New(nil)}, c.Inputs)
	}
	return []source.Source{
		c.GitHub,
		c.Others,
		git.New(c.Inputs, c.Transport, c.GitHub, c.Checkouts),
		plugin.New(c.Inputs, c.Transport),
		decision.New(c.Inputs, c.Resources),
	}
}

// OtherForges returns the source for every forge but GitHub.
func OtherForges(options forge.Options, store *inputs.Store) *forge.Pool {
	return forge.NewPool(options, store,
		gitlab.Kind, gitea.Kind, bitbucketserver.Kind, bitbucketcloud.Kind, azuredevops.Kind)
}

// Webhooks are in the order in which a delivery is tested: Gitea also sends GitHub's headers, both Bitbuckets send
// X-Event-Key, and a proxy's login could be taken for that of Azure DevOps.
var Webhooks = []*forge.Webhook{
	&gitea.Kind.Webhook, &gitlab.Kind.Webhook, &bitbucketcloud.Kind.Webhook, &bitbucketserver.Kind.Webhook,
	&github.Webhook, &azuredevops.Kind.Webhook,
}

// WebhookOf returns that of the forge whose headers a delivery has. One that names none is taken for GitHub's.
func WebhookOf(header http.Header) *forge.Webhook {
	for _, webhook := range Webhooks {
		if webhook.Sent(header) {
			return webhook
		}
	}
	return &github.Webhook
}

// Forges are the credentials of all forges. In a Config, either may be nil for one with none of its own.
type Forges struct {
	GitHub *github.Pool
	Others *forge.Pool
}

// Credentials are those of one forge.
type Credentials interface {
	forge.Credentials
	Commenter(fact.Repo) (source.Commenter, error)
	// Viewer says who reads with an access when a person runs a command.
	Viewer(access fact.Access, account string) forge.Viewer
	// Variable names the person's token that can stand in for the credential of an access, and Cure says how to give it.
	Variable(fact.Access) string
	Cure(fact.Access) string
}

// Of returns the credentials of a forge.
func (f Forges) Of(kind fact.Forge) Credentials {
	if kind == fact.GitHub {
		return f.GitHub
	}
	return f.Others
}

// Commenter returns what writes on a repository's pull requests.
func (f Forges) Commenter(repo fact.Repo) (source.Commenter, error) {
	return f.Of(repo.Forge).Commenter(repo)
}
