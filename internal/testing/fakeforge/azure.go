package fakeforge

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

type azure struct{ *Server }

func (azure) authorized(r *http.Request) bool {
	_, password, _ := r.BasicAuth()
	return password == Token
}

func (azure) refuse(status int, message string) answer {
	return answer{status, object{"message": message}}
}

func (azure) exception(name, message string) answer {
	return answer{http.StatusNotFound, object{"typeKey": name + "Exception", "message": message}}
}

// tellLimit says nothing until the limit is reached. The last answer that is served asks for a pause.
func (a azure) tellLimit(h http.Header, _, left int, reset time.Time, _ time.Duration) {
	if left == 0 {
		setRetryAfter(h, reset.Sub(a.Clock.Now())+time.Second)
	}
}

func collection(items []object) answer { return ok(object{"count": len(items), "value": items}) }

// locations are what Microsoft's client asks for before any call.
func (azure) locations(*request) answer {
	const git = "{project}/_apis/git/"
	return collection(each([][2]string{
		{"e81700f7-3be2-46de-8624-2eb35882fcaa", "_apis/ResourceAreas"},
		{"225f7195-f9c7-4d14-ab28-a83f7ff77e1f", git + "repositories/{repositoryId}"},
		{"d5b216de-d8d5-4d32-ae76-51df755b16d3", git + "repositories/{repositoryId}/stats/branches"},
		{"fb93c0db-47ed-4a31-8c20-47552878fb44", git + "repositories/{repositoryId}/items"},
		{"a5d28130-9cd2-40fa-9f08-902e7daa9efb", git + "pullrequests"},
	}, func(location [2]string) object {
		return object{
			"id": location[0], "routeTemplate": location[1], "area": "git", "resourceName": "any",
			"resourceVersion": 1, "minVersion": "1.0", "maxVersion": "7.1", "releasedVersion": "7.0",
		}
	}))
}

func (a azure) routes() map[string]handler {
	const git = "GET /" + Organization + "/{project}/_apis/git"
	const at = git + "/repositories/{name}"
	inProject := func(serve handler) handler {
		return func(r *request) answer {
			if !a.hasOwner(r.PathValue("project")) {
				return a.exception(
					"ProjectDoesNotExistWithName",
					"TF200016: The following project does not exist: "+r.PathValue("project"),
				)
			}
			return serve(r)
		}
	}
	known := func(serve func(*request, *repository) answer) handler {
		return inProject(func(r *request) answer {
			repo := a.find(r.PathValue("project") + "/" + r.PathValue("name"))
			if repo != nil && !repo.Hidden && !repo.Disabled {
				return serve(r, repo)
			}
			return a.exception(
				"GitRepositoryNotFound",
				"TF401019: The Git repository does not exist or you do not have permissions.",
			)
		})
	}
	return map[string]handler{
		"OPTIONS /" + Organization + "/_apis":           a.locations,
		"GET /" + Organization + "/_apis/ResourceAreas": func(*request) answer { return collection([]object{}) },
		git + "/repositories": inProject(
			func(r *request) answer { return collection(each(a.ownedBy(r.PathValue("project")), a.repository)) },
		),
		git + "/pullrequests": inProject(func(r *request) answer {
			var pulls []pull
			for _, repo := range a.ownedBy(r.PathValue("project")) {
				pulls = append(pulls, repo.pulls(func(p pull) bool { return isOpen(p) && !repo.Disabled })...)
			}
			slices.SortStableFunc(pulls, func(a, b pull) int { return b.number - a.number })
			return a.pullRequests(r, pulls)
		}),
		at:                     known(func(_ *request, repo *repository) answer { return ok(a.repository(repo)) }),
		at + "/refs":           known(a.refs),
		at + "/stats/branches": known(a.stats),
		at + "/items":          known(a.item),
		at + "/commits/{sha}/statuses": known(func(r *request, repo *repository) answer {
			return collection(each(repo.checksOf(r.PathValue("sha")), func(name string) object {
				return object{"state": "succeeded", "context": object{"genre": "ci", "name": name}}
			}))
		}),
		at + "/pullrequests": known(
			func(r *request, repo *repository) answer { return a.pullRequests(r, repo.pulls(isOpen)) },
		),
		at + "/pullrequests/{number}": known(
			a.withPull(func(_ *request, p pull) answer { return ok(a.pullRequest(p)) }),
		),
		at + "/pullrequests/{number}/labels": known(
			a.withPull(func(_ *request, p pull) answer { return collection(a.labels(p)) }),
		),
		at + "/pullrequests/{number}/iterations": known(
			a.withPull(func(*request, pull) answer { return collection([]object{{"id": 1}, {"id": 2}}) }),
		),
		at + "/pullrequests/{number}/iterations/2/changes": known(a.withPull(a.changes)),
	}
}

func (azure) repository(r *repository) object {
	repo := object{
		"id":         r.uuid(),
		"name":       r.slug,
		"project":    object{"name": r.owner},
		"isDisabled": r.Disabled,
		"remoteUrl": fmt.Sprintf(
			"https://%s@dev.azure.com/%[1]s/%s/_git/%s",
			Organization,
			url.PathEscape(r.owner),
			url.PathEscape(r.slug),
		),
	}
	if r.defaultBranch() != "" {
		repo["defaultBranch"] = "refs/heads/" + r.defaultBranch()
	}
	return repo
}

func (azure) refs(r *request, repo *repository) answer {
	names := slices.DeleteFunc(
		repo.branchNames(),
		func(name string) bool { return !strings.HasPrefix("heads/"+name, r.query("filter")) },
	)
	start := r.number("continuationToken", 0)
	names, hasMore := window(names, start, min(r.number("$top", 1000), 1000))
	if hasMore {
		r.reply.Set("X-Ms-Continuationtoken", strconv.Itoa(start+len(names)))
	}
	return collection(
		each(names, func(name string) object { return object{"name": "refs/heads/" + name, "objectId": repo.head(name)} }),
	)
}

func (a azure) stats(r *request, repo *repository) answer {
	stats := func(name string) object { return object{"name": name, "commit": object{"commitId": repo.head(name)}} }
	switch name := r.query("name"); {
	case name == "":
		return collection(each(repo.branchNames(), stats))
	case repo.head(name) != noCommit:
		return ok(stats(name))
	}
	return a.unresolvable()
}

func (a azure) unresolvable() answer {
	return a.exception("GitUnresolvableToCommit", "TF401175: The version descriptor could not be resolved.")
}

func (a azure) item(r *request, repo *repository) answer {
	switch repo.entryAt(r.query("versionDescriptor.version"), r.query("path")) {
	case noSuchRef:
		return a.unresolvable()
	case absent:
		return a.exception("GitItemNotFound", "TF401174: The item could not be found.")
	}
	return ok(object{"path": "/" + r.query("path")})
}

func (azure) changes(r *request, p pull) answer {
	files, hasMore := window(p.Files, 0, min(r.number("$top", 100), 2000))
	changes := object{"changeEntries": each(files, func(f string) object {
		return object{"item": object{"path": "/" + f}, "originalPath": "/" + cmp.Or(p.Renamed[f], f)}
	})}
	if hasMore {
		changes["nextSkip"] = len(files)
	}
	return ok(changes)
}

func (azure) labels(p pull) []object {
	return each(p.Labels, func(name string) object { return object{"name": name} })
}

func (a azure) pullRequests(r *request, pulls []pull) answer {
	pulls, _ = window(pulls, r.number("$skip", 0), min(r.number("$top", 101), 1000))
	return collection(each(pulls, func(p pull) object {
		listed := a.pullRequest(p)
		if len(p.Labels) > 0 {
			listed["labels"] = a.labels(p)
		}
		return listed
	}))
}

func (a azure) pullRequest(p pull) object {
	pr := object{
		"pullRequestId": p.number,
		"title":         p.Title,
		"isDraft":       p.Draft,
		"repository":    a.repository(p.repo),
		"status":        map[string]string{"": "active", "closed": "abandoned", "merged": "completed"}[p.State],
		"sourceRefName": "refs/heads/" + p.Branch,
		"targetRefName": "refs/heads/" + p.Base,
		"createdBy":     object{"uniqueName": p.Author + "@example.com"},
		"url": fmt.Sprintf(
			"https://dev.azure.com/%s/%s/_apis/git/repositories/%s/pullRequests/%d",
			Organization,
			url.PathEscape(p.repo.owner),
			p.repo.uuid(),
			p.number,
		),
	}
	if !p.NoCommit {
		pr["lastMergeSourceCommit"] = object{"commitId": p.head}
	}
	if p.Fork {
		pr["forkSource"] = object{"repository": a.repository(p.source())}
	}
	return pr
}

func (a azure) announce(c *change) (all []Delivery) {
	repo := c.repo()
	send := func(event string, resource object) {
		payload := object{"id": newID(), "eventType": event, "publisherId": "tfs", "resource": resource}
		all = append(all, a.delivery(event, payload, "X-Vss-Activityid", newID()))
	}
	c.silent = c.edited() || len(c.passed) > 0
	switch {
	case c.created():
		send("git.repo.created", object{"repository": a.repository(repo)})
	case c.deleted():
		send(
			"git.repo.deleted",
			object{"repositoryId": repo.uuid(), "repositoryName": repo.slug, "project": object{"name": repo.owner}},
		)
	case c.renamed():
		send("git.repo.renamed", object{"repository": a.repository(repo), "oldName": c.before.slug})
	case c.before.Disabled != repo.Disabled:
		send("git.repo.statuschanged", object{"repository": a.repository(repo)})
	}
	if len(c.branches) > 0 {
		send("git.push", object{"repository": a.repository(repo), "refUpdates": each(c.branches, func(branch string) object {
			return object{"name": "refs/heads/" + branch, "oldObjectId": c.formerHead(branch), "newObjectId": repo.head(branch)}
		})})
	}
	for _, p := range c.pulls {
		if former, existed := c.formerPull(p); existed && former.head == p.head && former.State == p.State {
			c.silent = true // its labels or its title
		} else {
			send("git.pullrequest.updated", a.pullRequest(p))
		}
	}
	return all
}
