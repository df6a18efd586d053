package github

import (
	"context"
	"path"
	"strconv"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/source"
)

// Reader implements source.Source.
func (p *Pool) Reader(key fact.Key) *source.Reader {
	switch key := key.(type) {
	case fact.Repos:
		return p.reposReader(key)
	case fact.Branches:
		return p.branchesReader(key)
	case fact.Pulls:
		return p.pullsReader(key)
	case fact.Check:
		return p.checkReader(key)
	case fact.Path:
		r := final(newReader(p, key.Repo, key, read.hasPath))
		if isPlainPath(key.Path) {
			r.ReadInBulk = p.inBulk(key.Repo, key)
		}
		return r
	case fact.PullFiles:
		r := final(newReader(p, key.Repo, key, read.pullFiles))
		r.Serves = func(event *fact.Event) bool { return event.Pull == key.Number }
		return r
	}
	return nil
}

// Topics implements source.Source.
func (p *Pool) Topics(event *fact.Event) []source.Topic {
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
	topics := source.EventTopics(event)
	for _, name := range []string{event.Repo, event.FormerRepo} {
		if name != "" {
			topics = append(topics, source.Topic{Host: event.Host, List: path.Dir(strings.ToLower(name))})
		}
	}
	return topics
}

// newReader returns the Reader of a fact that changes only with its whole repository.
func newReader[K fact.Key, V fact.Value](
	p *Pool, repo fact.Repo, key K, do func(read, context.Context, K) (V, error),
) *source.Reader {
	host, answers := fact.WebHost(repo.API), map[string]answer{}
	return &source.Reader{
		Read: func(ctx context.Context, last fact.Value, items []string) (fact.Value, error) {
			client, err := p.Client(repo.Access, repo.Owner)
			if err != nil {
				return nil, err
			}
			return do(read{client, answers, last, items}, ctx, key)
		},
		Paced: true,
		Uses: func(change inputs.Change) bool {
			isToken := change.Namespace == repo.Namespace && change.Name == repo.TokenSecret
			isApp := change.Namespace == p.inputs.Namespace && change.Name == repo.AppSecret
			return change.Kind == inputs.KindSecret && (isToken || isApp)
		},
		Topics: source.RepoTopics(host, repo.FullName()), List: source.Topic{Host: host, List: repo.Owner},
		ChangedBy: func(event *fact.Event) (string, bool) { return "", source.ChangesAll(event) },
	}
}

func (p *Pool) inBulk(repo fact.Repo, key fact.Key) func(context.Context, fact.Value) fact.Value {
	return func(ctx context.Context, last fact.Value) fact.Value {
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

func final(r *source.Reader) *source.Reader {
	r.Final = func(fact.Value) bool { return true }
	return r
}

func (p *Pool) reposReader(key fact.Repos) *source.Reader {
	r := newReader(p, fact.Repo{Access: key.Access, Owner: key.Org}, key, read.repos)
	r.Topics = []source.Topic{r.List, {Host: r.List.Host, Account: key.Org}}
	r.ReadEntry = func(ctx context.Context, repo string) (fact.Repository, error) {
		client, err := p.Client(key.Access, key.Org)
		if err != nil {
			return fact.Repository{}, err
		}
		return read{Client: client}.entry(ctx, key.Org, path.Base(repo))
	}
	r.ChangedBy = func(event *fact.Event) (string, bool) {
		// That a repository has left, only the whole list can say.
		if !strings.EqualFold(path.Dir(event.Repo), key.Org) {
			return "", event.Repo == "" || source.ChangesAll(event)
		}
		return listItem(event), source.ChangesAll(event)
	}
	r.Lags = func(value fact.Value, event *fact.Event) bool {
		_, listed := value.(fact.RepoList).Find(event.ID())
		return event.Kind == "repository" && (event.DeletesRepo() && listed || event.Action == "created" && !listed)
	}
	return r
}

func (p *Pool) branchesReader(key fact.Branches) *source.Reader {
	r := newReader(p, key.Repo, key, read.branches)
	if key.Default != "" {
		r.ReadInBulk = p.inBulk(key.Repo, key)
	}
	r.ChangedBy = func(event *fact.Event) (string, bool) {
		branch, isBranch := strings.CutPrefix(event.Ref, "refs/heads/")
		return branch, isBranch && (key.Default == "" || key.Default == branch) || source.ChangesAll(event)
	}
	r.Lags = func(value fact.Value, event *fact.Event) bool {
		commit, exists := value.(fact.BranchList)[strings.TrimPrefix(event.Ref, "refs/heads/")]
		return event.Ref != "" && (exists == event.Gone || event.Commit != "" && commit != event.Commit)
	}
	return r
}

func (p *Pool) pullsReader(key fact.Pulls) *source.Reader {
	r := newReader(p, key.Repo, key, read.pulls)
	r.ReadInBulk = p.inBulk(key.Repo, key)
	r.TopicOf = func(value fact.Value) source.Topic { // so that events find it after a rename
		if open := value.(fact.PullList).Open; len(open) > 0 {
			return source.Topic{Host: r.List.Host, RepoID: open[0].RepoID}
		}
		return source.Topic{}
	}
	r.ChangedBy = func(event *fact.Event) (string, bool) {
		if event.Pull != 0 {
			return strconv.Itoa(event.Pull), true
		}
		return "", event.Kind == "label" || source.ChangesAll(event)
	}
	r.Lags = func(value fact.Value, event *fact.Event) bool {
		list := value.(fact.PullList)
		i, open := list.Find(event.Pull)
		if !open {
			return event.Pull != 0 && !event.Gone
		}
		pull := list.Open[i]
		differs := event.Gone || pull.Head != event.Commit
		return pull.Updated.Before(event.Updated) || pull.Updated.Equal(event.Updated) && differs
	}
	return r
}

func (p *Pool) checkReader(key fact.Check) *source.Reader {
	r := newReader(p, key.Repo, key, read.check)
	r.Serves = func(event *fact.Event) bool { return event.Commit == key.Commit }
	r.ChangedBy = func(event *fact.Event) (string, bool) {
		return "", event.Check == key.Name && event.Commit == key.Commit || source.ChangesAll(event)
	}
	r.Lags = func(value fact.Value, event *fact.Event) bool {
		return event.Passed && !value.(fact.CheckResult).Passed
	}
	return r
}
