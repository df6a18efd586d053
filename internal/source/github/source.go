package github

import (
	"context"
	"path"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/source/forge"
)

// Reader implements source.Source.
func (p *Pool) Reader(key fact.Key) *source.Reader {
	repo, isOfForge := forge.RepoOf(key)
	if !isOfForge || repo.Forge != fact.GitHub {
		return nil
	}
	r := forge.NewReader(p, key, fact.WebHost(repo.API))
	if canBeReadInBulk(key) {
		r.ReadInBulk = p.inBulk(key)
	}
	return r
}

func canBeReadInBulk(key fact.Key) bool {
	switch key := key.(type) {
	case fact.Branches:
		return key.Default != ""
	case fact.Path:
		return isPlainPath(key.Path)
	case fact.Pulls:
		return true
	}
	return false
}

// Open implements forge.Credentials.
func (p *Pool) Open(access fact.Access, account string) (forge.API, forge.Getter, error) {
	client, err := p.Client(access, account)
	return client, client, err
}

// Uses implements forge.Credentials.
func (p *Pool) Uses(access fact.Access, change inputs.Change) bool {
	isToken := change.Namespace == access.Namespace && change.Name == access.TokenSecret
	isApp := change.Namespace == p.inputs.Namespace && change.Name == access.AppSecret
	return change.Kind == inputs.KindSecret && (isToken || isApp)
}

// Topics implements source.Source.
func (p *Pool) Topics(event *fact.Event) []source.Topic {
	if event.Forge != fact.GitHub {
		return nil
	}
	if event.Repo == "" && event.Repos == "" {
		p.forgetTokens(event.Account)
	}
	topics := topicsOf(event)
	// A key is filed under the host that its set names, which is github.com where the set leaves that to a Secret.
	if _, inSecret := p.secretHosts.Load(event.Host); inSecret {
		asNamed := *event
		asNamed.Host = fact.WebHost("")
		topics = append(topics, topicsOf(&asNamed)...)
	}
	return topics
}

func topicsOf(event *fact.Event) []source.Topic {
	topics := source.EventTopics(event.Host, event)
	for _, name := range []string{event.Repo, event.FormerRepo} {
		if name != "" {
			topics = append(topics, source.Topic{Host: event.Host, List: path.Dir(strings.ToLower(name))})
		}
	}
	return topics
}

func (p *Pool) inBulk(key fact.Key) func(context.Context, fact.Value) fact.Value {
	return func(ctx context.Context, last fact.Value) fact.Value {
		repo, _ := forge.RepoOf(key)
		client, err := p.Client(repo.Access, repo.Owner)
		if err != nil {
			return nil
		}
		// GraphQL takes no anonymous query. A token keeps its ETags, so its checks are free over REST.
		isCheck := source.TurnOf(ctx).Priority == source.Background
		if client.auth.appID == 0 && (client.auth.token == "" || isCheck) {
			return nil
		}
		return client.bulk.read(ctx, repo, key, last)
	}
}
