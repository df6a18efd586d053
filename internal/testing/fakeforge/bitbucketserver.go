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

type bitbucketServer struct{ *Server }

const bitbucketHost = "bitbucket.example.com"

func hasBearerOrBasic(r *http.Request) bool {
	username, password, _ := r.BasicAuth()
	return username == Username && password == Token || r.Header.Get("Authorization") == "Bearer "+Token
}

func (bitbucketServer) authorized(r *http.Request) bool { return hasBearerOrBasic(r) }

func (bitbucketServer) refuse(status int, message string) answer {
	return answer{status, object{"errors": []object{{"message": message}}}}
}

func (bitbucketServer) tellLimit(h http.Header, limit, left int, _ time.Time, wait time.Duration) {
	h.Set("X-RateLimit-Limit", strconv.Itoa(limit))
	h.Set("X-RateLimit-Remaining", strconv.Itoa(left))
	h.Set("Retry-After", strconv.Itoa(int(wait.Seconds())))
}

func (bitbucketServer) page(r *request, items []object) answer {
	start, size := r.number("start", 0), min(r.number("limit", 25), 1000)
	part, hasMore := window(items, start, size)
	page := object{"values": part, "start": start, "limit": size, "size": len(part), "isLastPage": !hasMore}
	if hasMore {
		page["nextPageStart"] = start + len(part)
	}
	return ok(page)
}

func (b bitbucketServer) notFound() answer {
	return b.refuse(http.StatusNotFound, "It does not exist.")
}

func (b bitbucketServer) routes() map[string]handler {
	const at = "GET /rest/api/1.0/projects/{project}/repos/{slug}"
	known := func(serve func(*request, *repository) answer) handler {
		return func(r *request) answer {
			switch repo := b.find(r.PathValue("project") + "/" + r.PathValue("slug")); {
			case repo == nil:
				return b.notFound()
			case repo.Hidden:
				return b.refuse(http.StatusUnauthorized, "You are not permitted to access this resource")
			default:
				return serve(r, repo)
			}
		}
	}
	return map[string]handler{
		"GET /rest/api/1.0/projects/{project}/repos": func(r *request) answer {
			if !b.hasOwner(r.PathValue("project")) {
				return b.notFound()
			}
			return b.page(r, each(b.ownedBy(r.PathValue("project")), b.repository))
		},
		at: known(func(_ *request, repo *repository) answer { return ok(b.repository(repo)) }),
		at + "/branches": known(func(r *request, repo *repository) answer {
			names := slices.DeleteFunc(
				repo.branchNames(),
				func(name string) bool { return !strings.Contains(name, r.query("filterText")) },
			)
			return b.page(r, each(names, func(name string) object { return b.branch(repo, name) }))
		}),
		at + "/branches/default": known(func(_ *request, repo *repository) answer {
			switch {
			case len(repo.Branches) == 0:
				return answer{status: http.StatusNoContent}
			case repo.head(repo.defaultBranch()) == noCommit:
				return b.notFound()
			}
			return ok(b.branch(repo, repo.defaultBranch()))
		}),
		at + "/browse/{path...}": known(func(r *request, repo *repository) answer {
			kinds := map[entry]string{file: "FILE", directory: "DIRECTORY"}
			if kind := kinds[repo.entryAt(r.query("at"), r.PathValue("path"))]; kind != "" {
				return ok(object{"type": kind})
			}
			return b.notFound()
		}),
		at + "/pull-requests": known(func(r *request, repo *repository) answer {
			return b.page(r, each(reversedIf(r.query("order") == "OLDEST", repo.pulls(isOpen)), b.pullRequest))
		}),
		at + "/pull-requests/{number}": known(b.withPull(func(_ *request, p pull) answer { return ok(b.pullRequest(p)) })),
		at + "/pull-requests/{number}/changes": known(b.withPull(func(r *request, p pull) answer {
			return b.page(r, each(p.Files, func(f string) object {
				return object{"path": object{"toString": f}, "srcPath": object{"toString": cmp.Or(p.Renamed[f], f)}}
			}))
		})),
		"GET /rest/build-status/1.0/commits/{sha}": func(r *request) answer {
			var names []string
			for _, repo := range b.repos {
				names = append(names, repo.checksOf(r.PathValue("sha"))...)
			}
			return b.page(
				r,
				each(names, func(name string) object { return object{"key": name, "name": "Build", "state": "SUCCESSFUL"} }),
			)
		},
	}
}

func (bitbucketServer) repository(r *repository) object {
	path := strings.ToLower(r.fullName())
	return object{
		"id": r.id, "slug": r.slug, "name": cmp.Or(r.DisplayName, r.slug), "project": object{"key": strings.ToUpper(r.owner)},
		"links": object{
			"self": []object{
				{"href": fmt.Sprintf("https://%s/projects/%s/repos/%s/browse", bitbucketHost, strings.ToUpper(r.owner), r.slug)},
			},
			"clone": []object{
				{"name": "http", "href": "https://" + bitbucketHost + "/scm/" + path + ".git"},
				{"name": "ssh", "href": "ssh://git@" + bitbucketHost + ":7999/" + path + ".git"},
			},
		},
	}
}

func (bitbucketServer) branch(r *repository, name string) object {
	return object{
		"id":           "refs/heads/" + name,
		"displayId":    name,
		"latestCommit": r.head(name),
		"isDefault":    name == r.defaultBranch(),
	}
}

func (b bitbucketServer) pullRequest(p pull) object {
	page := fmt.Sprintf(
		"https://%s/projects/%s/repos/%s/pull-requests/%d",
		bitbucketHost,
		strings.ToUpper(p.repo.owner),
		p.repo.slug,
		p.number,
	)
	return object{
		"id":          p.number,
		"title":       p.Title,
		"state":       bitbucketStates[p.State],
		"draft":       p.Draft,
		"updatedDate": p.updated.UnixMilli(),
		"author": object{
			"user": object{"name": p.Author, "slug": p.Author + "_"},
		},
		"links": object{"self": []object{{"href": page}}},
		"fromRef": object{
			"id":           "refs/heads/" + p.Branch,
			"displayId":    p.Branch,
			"latestCommit": p.head,
			"repository":   b.repository(p.source()),
		},
		"toRef": object{"id": "refs/heads/" + p.Base, "displayId": p.Base, "repository": b.repository(p.repo)},
	}
}

var bitbucketStates = map[string]string{"": "OPEN", "closed": "DECLINED", "merged": "MERGED"}

func (b bitbucketServer) announce(c *change) (all []Delivery) {
	repo := c.repo()
	send := func(key string, payload object) {
		payload["eventKey"] = key
		all = append(all, b.delivery(key, payload, "X-Event-Key", key, "X-Request-Id", newID()))
	}
	c.silent = c.created() && len(c.branches) == 0 || c.deleted() || c.edited() || len(c.passed) > 0
	if c.renamed() {
		send("repo:modified", object{"old": b.repository(c.before), "new": b.repository(repo)})
	}
	if len(c.branches) > 0 {
		send(
			"repo:refs_changed",
			object{"repository": b.repository(repo), "changes": each(c.branches, func(branch string) object {
				return object{"refId": "refs/heads/" + branch, "fromHash": c.formerHead(branch), "toHash": repo.head(branch)}
			})},
		)
	}
	for _, p := range c.pulls {
		key := map[string]string{"": "pr:modified", "closed": "pr:declined", "merged": "pr:merged"}[p.State]
		send(key, object{"pullRequest": b.pullRequest(p)})
	}
	return all
}
