package forge

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/source"
)

// Credentials are a source's ways to its forges.
type Credentials interface {
	// Open returns the forge of an access, and what asks it about an account's repositories.
	Open(access fact.Access, account string) (API, Getter, error)
	// Uses reports whether Open may give something else after a change.
	Uses(fact.Access, inputs.Change) bool
}

// RepoOf returns the repository that a key of a forge is about. That of a list has no Name.
func RepoOf(key fact.Key) (repo fact.Repo, isOfForge bool) {
	switch key := key.(type) {
	case fact.Repos:
		return fact.Repo{Access: key.Access, Owner: key.Org}, true
	case fact.Labels:
		return key.Repo, true
	case fact.Branches:
		return key.Repo, true
	case fact.Path:
		return key.Repo, true
	case fact.Pulls:
		return key.Repo, true
	case fact.PullFiles:
		return key.Repo, true
	case fact.Check:
		return key.Repo, true
	}
	return repo, false
}

// readers makes the Reader of one key, whose topics have host. Keys are large, and there are several for each
// repository, so the Reader's functions share the caller's.
type readers struct {
	from Credentials
	key  fact.Key
	host string
}

func (of readers) repo() fact.Repo {
	repo, _ := RepoOf(of.key)
	return repo
}

// NewReader returns the Reader of a key that RepoOf takes.
func NewReader(from Credentials, key fact.Key, host string) (reader *source.Reader) {
	of := readers{from, key, host}
	switch key := key.(type) {
	case fact.Repos:
		reader = of.repos(key)
	case fact.Labels:
		reader = newReader(of, readLabels)
	case fact.Branches:
		reader = of.branches(key.Default)
	case fact.Path:
		reader = final(newReader(of, ReadPath))
	case fact.Pulls:
		reader = of.pulls()
	case fact.PullFiles:
		number := key.Number
		reader = final(newReader(of, readPullFiles))
		reader.Serves = func(event *fact.Event) bool { return event.Pull == number }
	case fact.Check:
		reader = of.check(key.Commit, key.Name)
	}
	// Topics are shared with git, whose events may be any forge's. One forge's secret must not speak for another.
	changedBy, forge := reader.ChangedBy, of.repo().Forge
	reader.ChangedBy = func(event *fact.Event, last fact.Value) (string, bool) {
		item, changed := changedBy(event, last)
		return item, changed && event.Forge == forge
	}
	return reader
}

// newReader returns the Reader of a fact that changes only with its whole repository.
func newReader[K fact.Key, V fact.Value](
	of readers, read func(context.Context, API, Read, K) (V, error),
) *source.Reader {
	repo := of.repo()
	answers, topics := map[string]answer{}, source.RepoTopics(of.host, repo.FullName())
	if repo.IsID() {
		topics = []source.Topic{{Host: of.host, RepoID: fact.RepoID(repo.Name)}}
	}
	return &source.Reader{
		Read: func(ctx context.Context, last fact.Value, items []string) (fact.Value, error) {
			repo := of.repo()
			api, getter, err := of.from.Open(repo.Access, repo.Owner)
			if err != nil {
				return nil, err
			}
			return read(ctx, api, Read{Getter: getter, answers: answers, Last: last, Items: items}, of.key.(K))
		},
		Paced:  true,
		Uses:   func(change inputs.Change) bool { return of.from.Uses(of.repo().Access, change) },
		Topics: topics, List: listTopic(of.host, repo.Owner),
		ChangedBy: func(event *fact.Event, _ fact.Value) (string, bool) { return "", source.ChangesAll(event) },
	}
}

func final(r *source.Reader) *source.Reader {
	r.Final = func(fact.Value) bool { return true }
	return r
}

func (of readers) branches(defaultBranch string) *source.Reader {
	r := newReader(of, ReadBranches)
	r.ChangedBy = func(event *fact.Event, last fact.Value) (string, bool) {
		known, _ := last.(fact.BranchList)
		branch, isBranch := strings.CutPrefix(event.Ref, "refs/heads/")
		mayBeDefault := defaultBranch == fact.AnyDefault && (len(known) == 0 || known[branch] != "")
		isRead := defaultBranch == "" || defaultBranch == branch || mayBeDefault
		return branch, isBranch && isRead || source.ChangesAll(event)
	}
	r.Lags = func(value fact.Value, event *fact.Event) bool {
		commit, exists := value.(fact.BranchList)[strings.TrimPrefix(event.Ref, "refs/heads/")]
		return event.Ref != "" && (exists == event.Gone || event.Commit != "" && commit != event.Commit)
	}
	return r
}

func (of readers) pulls() *source.Reader {
	r := newReader(of, ReadPulls)
	r.TopicOf = func(value fact.Value) source.Topic { // so that events find it after a rename
		if open := value.(fact.PullList).Open; len(open) > 0 {
			return source.Topic{Host: of.host, RepoID: open[0].RepoID}
		}
		return source.Topic{}
	}
	r.ChangedBy = func(event *fact.Event, _ fact.Value) (string, bool) {
		if event.Pull != 0 {
			return strconv.Itoa(event.Pull), true
		}
		return "", event.Kind == "label" || source.ChangesAll(event)
	}
	r.Lags = func(value fact.Value, event *fact.Event) bool {
		list := value.(fact.PullList)
		i, listed := list.Find(event.Pull)
		if !listed {
			return event.Pull != 0 && !event.Gone && of.repo().ListsOpenPulls()
		}
		pull := list.Open[i]
		differs := event.Gone != pull.Closed || pull.Head != event.Commit
		updated, announced := pull.Updated.Truncate(time.Second), event.Updated.Truncate(time.Second)
		return updated.Before(announced) || updated.Equal(announced) && differs
	}
	return r
}

func (of readers) check(commit, name string) *source.Reader {
	r := newReader(of, func(ctx context.Context, api API, r Read, key fact.Check) (fact.CheckResult, error) {
		return api.Check(ctx, r, key)
	})
	// Bitbucket Cloud gives a pull request's commit in short.
	r.Serves = func(event *fact.Event) bool { return strings.HasPrefix(event.Commit, commit) }
	r.ChangedBy = func(event *fact.Event, _ fact.Value) (string, bool) {
		mayBeIt := event.Check == name || (event.Passed || event.Failed) && event.Check == ""
		return "", mayBeIt && r.Serves(event) || source.ChangesAll(event)
	}
	r.Lags = func(value fact.Value, event *fact.Event) bool {
		result := value.(fact.CheckResult)
		return event.Check != "" && !result.Passed && (event.Passed || event.Failed && !result.Failed)
	}
	return r
}

// Try makes the first request of a key that lists repositories or pull requests, and returns its error.
func Try(ctx context.Context, from Credentials, key fact.Key) error {
	repo, _ := RepoOf(key)
	api, getter, err := from.Open(repo.Access, repo.Owner)
	if err != nil {
		return err
	}
	r := NewRead(getter)
	r.firstPage = true
	ctx = source.WithTurn(ctx, source.Turn{Priority: source.Live})
	if list, isList := key.(fact.Repos); isList {
		_, err = api.Repos(ctx, r, list)
	} else {
		_, err = api.Pulls(ctx, r, repo)
	}
	return err
}
