package fakeforge

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"
)

type gitea struct{ *Server }

const giteaHost = "gitea.example.com"

func (gitea) authorized(r *http.Request) bool { return r.Header.Get("Authorization") == "token "+Token }

func (gitea) refuse(status int, message string) answer {
	return answer{status, object{"message": message}}
}

// tellLimit is that of a proxy, since Gitea has no limit of its own.
func (gitea) tellLimit(h http.Header, _, _ int, _ time.Time, wait time.Duration) {
	setRetryAfter(h, wait)
}

// page gives fewer than are asked for, as a server with a lower MAX_RESPONSE_ITEMS does.
func (gitea) page(r *request, items []object) []object {
	size := min(r.number("limit", 30), 40)
	part, _ := window(items, (r.number("page", 1)-1)*size, size)
	r.reply.Set("X-Total-Count", strconv.Itoa(len(items)))
	return part
}

func (g gitea) notFound() answer { return g.refuse(http.StatusNotFound, "not found") }

func (g gitea) routes() map[string]handler {
	const at = "/api/v1/repos/{owner}/{name}"
	known := func(serve func(*request, *repository) answer) handler {
		return func(r *request) answer {
			if repo := g.find(r.PathValue("owner") + "/" + r.PathValue("name")); repo != nil && !repo.Hidden {
				return serve(r, repo)
			}
			return g.notFound()
		}
	}
	withCommits := func(serve func(*request, *repository) answer) handler {
		return known(func(r *request, repo *repository) answer {
			if len(repo.Branches) == 0 {
				return g.notFound()
			}
			return serve(r, repo)
		})
	}
	return map[string]handler{
		"GET /api/v1/version": func(*request) answer { return ok(object{"version": "1.25.5"}) },
		"GET /api/v1/user":    func(*request) answer { return ok(g.user(Username)) },
		"GET /api/v1/orgs/{owner}/repos": func(r *request) answer {
			if !g.hasOwner(r.PathValue("owner")) {
				return g.notFound()
			}
			return ok(g.page(r, each(g.ownedBy(r.PathValue("owner")), g.repository)))
		},
		"GET " + at: known(func(_ *request, repo *repository) answer { return ok(g.repository(repo)) }),
		"GET " + at + "/labels": known(func(r *request, repo *repository) answer {
			return ok(g.page(r, each(slices.Sorted(slices.Values(repo.Topics)), g.label)))
		}),
		"GET " + at + "/branches": known(func(r *request, repo *repository) answer {
			if len(repo.Branches) == 0 {
				return ok(nil)
			}
			return ok(g.page(r, each(repo.branchNames(), func(name string) object { return g.branch(repo, name) })))
		}),
		"GET " + at + "/branches/{branch...}": known(func(r *request, repo *repository) answer {
			if repo.head(r.PathValue("branch")) == noCommit {
				return g.notFound()
			}
			return ok(g.branch(repo, r.PathValue("branch")))
		}),
		"GET " + at + "/contents/{path...}": known(func(r *request, repo *repository) answer {
			switch repo.entryAt(r.query("ref"), r.PathValue("path")) {
			case file:
				return ok(object{"type": "file", "path": r.PathValue("path")})
			case directory:
				return ok([]object{{"type": "file"}})
			}
			return g.notFound()
		}),
		"GET " + at + "/commits/{sha}/status": known(func(r *request, repo *repository) answer {
			status := func(name string) object { return object{"context": name, "status": "success"} }
			return ok(object{"statuses": g.page(r, each(repo.checksOf(r.PathValue("sha")), status))})
		}),
		"GET " + at + "/pulls": withCommits(func(r *request, repo *repository) answer {
			return ok(g.page(r, each(reversedIf(r.query("sort") == "oldest", repo.pulls(isOpen)), g.pullRequest)))
		}),
		"GET " + at + "/pulls/{number}": withCommits(
			g.withPull(func(_ *request, p pull) answer { return ok(g.pullRequest(p)) }),
		),
		"GET " + at + "/pulls/{number}/files": known(g.withPull(func(r *request, p pull) answer {
			return ok(
				g.page(r, each(p.Files, func(f string) object { return object{"filename": f, "previous_filename": p.Renamed[f]} })),
			)
		})),
		"GET " + at + "/issues/{number}/comments": known(g.withPull(func(_ *request, p pull) answer {
			return ok(each(p.repo.comments[p.number], g.comment))
		})),
		"POST " + at + "/issues/{number}/comments": known(g.withPull(func(r *request, p pull) answer {
			return answer{http.StatusCreated, g.comment(g.addComment(p.repo, p.number, Username, r.text()))}
		})),
		"PATCH " + at + "/issues/comments/{comment}": known(
			func(r *request, repo *repository) answer { return g.editComment(r, repo, g.comment) },
		),
	}
}

func (gitea) user(name string) object  { return object{"login": name, "username": name} }
func (gitea) label(name string) object { return object{"name": name} }

func (g gitea) comment(c *Comment) object {
	return object{"id": c.ID, "body": c.Body, "user": g.user(c.Author)}
}

func (gitea) branch(r *repository, name string) object {
	return object{"name": name, "commit": object{"id": r.head(name)}}
}

func (g gitea) repository(r *repository) object {
	page := "https://" + giteaHost + "/" + r.fullName()
	return object{
		"id": r.id, "name": r.slug, "full_name": r.fullName(), "owner": g.user(r.owner), "default_branch": r.defaultBranch(),
		"html_url": page, "clone_url": page + ".git", "ssh_url": "git@" + giteaHost + ":" + r.fullName() + ".git",
		"archived": r.Archived, "empty": len(r.Branches) == 0, "has_pull_requests": true,
	}
}

func (g gitea) pullRequest(p pull) object {
	state := "closed"
	if isOpen(p) {
		state = "open"
	}
	return object{
		"number":     p.number,
		"state":      state,
		"title":      p.Title,
		"draft":      p.Draft,
		"user":       g.user(p.Author),
		"updated_at": p.updated,
		"labels": each(
			p.sortedLabels(),
			g.label,
		),
		"html_url": fmt.Sprintf("https://%s/%s/pulls/%d", giteaHost, p.repo.fullName(), p.number),
		"head":     object{"ref": p.Branch, "sha": p.head, "repo": g.repository(p.source())},
		"base":     object{"ref": p.Base, "repo": g.repository(p.repo)},
	}
}

func (g gitea) announce(c *change) (all []Delivery) {
	repo := c.repo()
	send := func(event string, payload object) {
		id := newID()
		payload["repository"] = g.repository(repo)
		all = append(all, g.delivery(
			event,
			payload,
			"X-Gitea-Event",
			event,
			"X-Gogs-Event",
			event,
			"X-GitHub-Event",
			event,
			"X-Gitea-Delivery",
			id,
			"X-GitHub-Delivery",
			id,
		))
	}
	c.silent = c.renamed() || c.edited() || c.created() && len(repo.Topics) > 0
	if c.created() {
		send("repository", object{"action": "created"})
	} else if c.deleted() {
		send("repository", object{"action": "deleted"})
	}
	for _, branch := range c.branches {
		if repo.head(branch) == noCommit {
			send("delete", object{"ref": branch, "ref_type": "branch"})
			continue
		}
		if c.formerHead(branch) == noCommit {
			send("create", object{"ref": branch, "ref_type": "branch"})
		}
		send("push", object{"ref": "refs/heads/" + branch, "before": c.formerHead(branch), "after": repo.head(branch)})
	}
	for _, p := range c.pulls {
		send("pull_request", object{"action": "edited", "number": p.number, "pull_request": g.pullRequest(p)})
	}
	for _, p := range c.passed {
		for _, name := range p.Passed {
			send("status", object{"sha": p.head, "context": name, "state": "success"})
		}
	}
	return all
}
