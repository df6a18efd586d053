package fakeforge

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

type bitbucketCloud struct{ *Server }

// shortHash is how much of a commit's id a pull request gives.
const shortHash = 12

func (bitbucketCloud) authorized(r *http.Request) bool { return hasBearerOrBasic(r) }

func (bitbucketCloud) refuse(status int, message string) answer {
	return answer{status, object{"type": "error", "error": object{"message": message}}}
}

// tellLimit names no time.
func (bitbucketCloud) tellLimit(h http.Header, limit, left int, _ time.Time, _ time.Duration) {
	h.Set("X-RateLimit-Limit", strconv.Itoa(limit))
	h.Set("X-RateLimit-NearLimit", strconv.FormatBool(left < limit/5))
}

func (b bitbucketCloud) page(r *request, most int, items []object) answer {
	size, number := r.number("pagelen", 10), r.number("page", 1)
	if size > most {
		return b.refuse(http.StatusBadRequest, "Invalid pagelen")
	}
	part, hasMore := window(items, (number-1)*size, size)
	page := object{"values": part, "pagelen": size, "page": number, "size": len(items)}
	if hasMore {
		query, origin := r.URL.Query(), "http://"+r.Host
		if query.Set("page", strconv.Itoa(number+1)); r.Host == "api.bitbucket.org" {
			origin = "https://" + r.Host
		}
		page["next"] = origin + r.URL.EscapedPath() + "?" + query.Encode()
	}
	return ok(page)
}

func (b bitbucketCloud) notFound() answer { return b.refuse(http.StatusNotFound, "Resource not found") }

func (b bitbucketCloud) routes() map[string]handler {
	const at = "GET /2.0/repositories/{workspace}/{slug}"
	known := func(serve func(*request, *repository) answer) handler {
		return func(r *request) answer {
			if repo := b.find(r.PathValue("workspace") + "/" + r.PathValue("slug")); repo != nil && !repo.Hidden {
				return serve(r, repo)
			}
			return b.notFound()
		}
	}
	return map[string]handler{
		"GET /2.0/repositories/{workspace}": func(r *request) answer {
			if !b.hasOwner(r.PathValue("workspace")) {
				return b.notFound()
			}
			unwanted := func(repo *repository) bool { return r.query("q") != "" && r.query("q") != `slug="`+repo.slug+`"` }
			return b.page(r, 100, each(slices.DeleteFunc(b.ownedBy(r.PathValue("workspace")), unwanted), b.repository))
		},
		at: known(func(_ *request, repo *repository) answer { return ok(b.repository(repo)) }),
		at + "/refs/branches": known(func(r *request, repo *repository) answer {
			return b.page(r, 100, each(repo.branchNames(), func(name string) object { return b.branch(name, repo.head(name)) }))
		}),
		at + "/refs/branches/{branch...}": known(func(r *request, repo *repository) answer {
			if name := r.PathValue("branch"); repo.head(name) != noCommit {
				return ok(b.branch(name, repo.head(name)))
			}
			return b.notFound()
		}),
		at + "/src/{sha}/{path...}": known(func(r *request, repo *repository) answer {
			kinds := map[entry]string{file: "commit_file", directory: "commit_directory"}
			if kind := kinds[repo.entryAt(r.PathValue("sha"), r.PathValue("path"))]; kind != "" {
				return ok(object{"type": kind, "path": r.PathValue("path")})
			}
			return b.notFound()
		}),
		at + "/commit/{sha}/statuses": known(func(r *request, repo *repository) answer {
			return b.page(r, 100, each(repo.checksOf(r.PathValue("sha")), b.status))
		}),
		at + "/pullrequests": known(func(r *request, repo *repository) answer {
			return b.page(r, 50, each(reversedIf(r.query("sort") == "created_on", repo.pulls(isOpen)), b.pullRequest))
		}),
		at + "/pullrequests/{number}": known(b.withPull(func(_ *request, p pull) answer { return ok(b.pullRequest(p)) })),
		at + "/pullrequests/{number}/diffstat": known(b.withPull(func(r *request, p pull) answer {
			return b.page(r, 5000, each(p.Files, func(f string) object {
				return object{"new": object{"path": f}, "old": object{"path": cmp.Or(p.Renamed[f], f)}}
			}))
		})),
	}
}

func (bitbucketCloud) status(name string) object {
	return object{"key": name, "name": "Build", "state": "SUCCESSFUL"}
}

// brief is a repository as pull requests and webhooks have it.
func (bitbucketCloud) brief(r *repository) object {
	return object{
		"uuid": "{" + r.uuid() + "}", "name": strings.ToUpper(r.slug), "full_name": r.fullName(),
		"links": object{"html": object{"href": "https://bitbucket.org/" + r.fullName()}},
	}
}

func (b bitbucketCloud) repository(r *repository) object {
	repo := b.brief(r)
	repo["type"], repo["slug"], repo["mainbranch"] = "repository", r.slug, nil
	if r.defaultBranch() != "" {
		repo["mainbranch"] = object{"type": "branch", "name": r.defaultBranch()}
	}
	repo["links"].(object)["clone"] = []object{
		{"name": "https", "href": "https://" + Username + "@bitbucket.org/" + r.fullName() + ".git"},
		{"name": "ssh", "href": "git@bitbucket.org:" + r.fullName() + ".git"},
	}
	return repo
}

func (bitbucketCloud) branch(name, commit string) object {
	if commit == noCommit {
		return nil
	}
	return object{"type": "branch", "name": name, "target": object{"hash": commit}}
}

func (b bitbucketCloud) pullRequest(p pull) object {
	return object{
		"id":         p.number,
		"title":      p.Title,
		"state":      bitbucketStates[p.State],
		"draft":      p.Draft,
		"updated_on": p.updated,
		"author":     object{"nickname": p.Author, "display_name": strings.ToUpper(p.Author)},
		"links": object{
			"html": object{"href": fmt.Sprintf("https://bitbucket.org/%s/pull-requests/%d", p.repo.fullName(), p.number)},
		},
		"source": object{
			"branch":     object{"name": p.Branch},
			"commit":     object{"hash": p.head[:shortHash]},
			"repository": b.brief(p.source()),
		},
		"destination": object{"branch": object{"name": p.Base}, "repository": b.brief(p.repo)},
	}
}

func (b bitbucketCloud) announce(c *change) (all []Delivery) {
	repo := c.repo()
	send := func(key string, payload object) {
		payload["repository"] = b.brief(repo)
		all = append(all, b.delivery(key, payload, "X-Event-Key", key, "X-Request-UUID", newID()))
	}
	switch {
	case c.created():
		send("repo:created", object{})
	case c.deleted():
		send("repo:deleted", object{})
	case c.renamed():
		send(
			"repo:updated",
			object{"changes": object{"full_name": object{"old": c.before.fullName(), "new": repo.fullName()}}},
		)
	case c.edited():
		send("repo:updated", object{})
	}
	if len(c.branches) > 0 {
		send("repo:push", object{"push": object{"changes": each(c.branches, func(name string) object {
			return object{"old": b.branch(name, c.formerHead(name)), "new": b.branch(name, repo.head(name))}
		})}})
	}
	for _, p := range c.pulls {
		action := map[string]string{"": "updated", "closed": "rejected", "merged": "fulfilled"}[p.State]
		send("pullrequest:"+action, object{"pullrequest": b.pullRequest(p)})
	}
	for _, p := range c.passed {
		for _, status := range each(p.Passed, b.status) {
			status["links"] = object{
				"commit": object{"href": "https://api.bitbucket.org/2.0/repositories/" + repo.fullName() + "/commit/" + p.head},
			}
			send("repo:commit_status_updated", object{"commit_status": status})
		}
	}
	return all
}
