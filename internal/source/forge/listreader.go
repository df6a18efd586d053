package forge

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source"
)

// listTopic is that of the lists which may have an owner's repositories: those of its whole tree of groups.
func listTopic(host, owner string) source.Topic {
	root, _, _ := strings.Cut(strings.ToLower(owner), "/")
	return source.Topic{Host: host, List: root}
}

// everyList is a topic of all lists of a forge other than GitHub, since one may be named by an id, and have others'
// repositories.
func everyList(host string) source.Topic { return source.Topic{Host: host, List: "/"} }

func (of readers) repos(key fact.Repos) *source.Reader {
	r := newReader(of, ReadRepos)
	r.Topics = []source.Topic{r.List, {Host: of.host, Account: key.Org}}
	r.ReadEntry = func(ctx context.Context, repo string) (fact.Repository, error) {
		api, getter, err := of.from.Open(key.Access, key.Org)
		if err != nil {
			return fact.Repository{}, err
		}
		return readEntry(ctx, api, NewRead(getter), key, repo)
	}
	r.Lags = func(value fact.Value, event *fact.Event) bool {
		_, listed := value.(fact.RepoList).Find(event.ID())
		return event.Kind == "repository" && (event.DeletesRepo() && listed || event.Action == "created" && !listed)
	}
	if key.Access.Forge == fact.GitHub {
		r.ChangedBy = func(event *fact.Event, _ fact.Value) (string, bool) {
			// That a repository has left, only the whole list can say.
			if !strings.EqualFold(path.Dir(event.Repo), key.Org) {
				return "", event.Repo == "" || source.ChangesAll(event)
			}
			return itemIf(source.ChangesAll(event), event)
		}
		return r
	}
	r.Topics = append(r.Topics, everyList(of.host))
	r.Serves = func(event *fact.Event) bool { return key.Covers(path.Dir(event.Repo)) || key.IsID() }
	r.TopicOf = func(value fact.Value) source.Topic {
		if repos := value.(fact.RepoList); len(repos) > 0 {
			return listTopic(of.host, repos[0].Owner)
		}
		return source.Topic{}
	}
	r.ChangedBy = func(event *fact.Event, last fact.Value) (string, bool) {
		return itemIf(changesList(event, key, last), event)
	}
	return r
}

// itemIf makes no item for the events that change nothing, which are nearly all.
func itemIf(changed bool, event *fact.Event) (string, bool) {
	if !changed {
		return "", false
	}
	return ListItem(event), true
}

// changesList is for the forges that do not announce every change of a repository. Any event may then be the news.
func changesList(event *fact.Event, key fact.Repos, last fact.Value) bool {
	repos, known := last.(fact.RepoList)
	if i, listed := repos.Find(event.ID()); listed {
		repo := repos[i]
		isOtherDefault := event.IsDefaultBranch && event.Ref != "refs/heads/"+repo.DefaultBranch
		mayBeFirstBranch := event.Ref != "" && repo.DefaultBranch == ""
		isRenamed := !strings.EqualFold(repo.FullName(), event.Repo)
		return source.ChangesAll(event) || isRenamed || isOtherDefault || mayBeFirstBranch
	}
	owner := path.Dir(event.Repo)
	sharesOwner := func(repo fact.Repository) bool { return strings.EqualFold(repo.Owner, owner) }
	mayBelong := key.Covers(owner) || key.IsID() && (source.ChangesAll(event) || slices.ContainsFunc(repos, sharesOwner))
	return mayBelong && (known || source.ChangesAll(event))
}
