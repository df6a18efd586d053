package fakeforge

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

type gitLab struct{ *Server }

const gitLabHost = "gitlab.example.com"

// GroupID returns the id of a GitLab group.
func GroupID(path string) int { return int(crc32.ChecksumIEEE([]byte(path))%9000) + 1000 }

func (gitLab) authorized(r *http.Request) bool { return r.Header.Get("Private-Token") == Token }

func (gitLab) refuse(status int, message string) answer {
	return answer{status, object{"message": message}}
}

func (gitLab) tellLimit(h http.Header, limit, left int, reset time.Time, wait time.Duration) {
	h.Set("RateLimit-Limit", strconv.Itoa(limit))
	h.Set("RateLimit-Remaining", strconv.Itoa(left))
	h.Set("RateLimit-Reset", fmt.Sprint(reset.Unix()))
	setRetryAfter(h, wait)
}

func (g gitLab) page(r *request, items []object) answer {
	size, page := min(r.number("per_page", 20), 100), r.number("page", 1)
	part, hasMore := window(items, (page-1)*size, size)
	r.reply.Set("X-Page", strconv.Itoa(page))
	if r.reply.Set("X-Next-Page", ""); hasMore {
		r.reply.Set("X-Next-Page", strconv.Itoa(page+1))
	}
	if !g.HugeLists {
		r.reply.Set("X-Total-Pages", strconv.Itoa(max(1, (len(items)+size-1)/size)))
	}
	return ok(part)
}

func (g gitLab) routes() map[string]handler {
	const project, mergeRequest = "/api/v4/projects/{project}", "/api/v4/projects/{project}/merge_requests/{number}"
	known := func(serve func(*request, *repository) answer) handler {
		return func(r *request) answer {
			switch repo := g.find(r.PathValue("project")); {
			case repo == nil || repo.Hidden:
				return g.refuse(http.StatusNotFound, "404 Project Not Found")
			case repo.Guest && r.Pattern != "GET "+project:
				return g.refuse(http.StatusForbidden, "403 Forbidden")
			default:
				return serve(r, repo)
			}
		}
	}
	return map[string]handler{
		"GET /api/v4/user": func(*request) answer { return ok(object{"username": Username}) },
		"GET /api/v4/groups/{group}": g.withGroup(
			func(_ *request, path string) answer { return ok(object{"id": GroupID(path), "full_path": path}) },
		),
		"GET /api/v4/groups/{group}/projects": g.withGroup(g.projects),
		"GET " + project: known(
			func(_ *request, repo *repository) answer { return ok(g.project(repo)) },
		),
		"GET " + project + "/repository/branches": known(func(r *request, repo *repository) answer {
			return g.page(r, each(repo.branchNames(), func(name string) object { return g.branch(repo, name) }))
		}),
		"GET " + project + "/repository/branches/{branch}": known(func(r *request, repo *repository) answer {
			if repo.head(r.PathValue("branch")) == noCommit {
				return g.refuse(http.StatusNotFound, "404 Branch Not Found")
			}
			return ok(g.branch(repo, r.PathValue("branch")))
		}),
		"GET " + project + "/repository/files/{path}": known(g.file),
		"GET " + project + "/repository/tree":         known(g.tree),
		"GET " + project + "/repository/commits/{sha}/statuses": known(func(r *request, repo *repository) answer {
			names := slices.DeleteFunc(
				repo.checksOf(r.PathValue("sha")),
				func(name string) bool { return name != r.query("name") },
			)
			return g.page(r, each(names, func(name string) object { return object{"name": name, "status": "success"} }))
		}),
		"GET " + project + "/merge_requests": known(g.mergeRequests),
		"GET " + mergeRequest: known(
			g.withPull(func(_ *request, p pull) answer { return ok(g.mergeRequest(p)) }),
		),
		"GET " + mergeRequest + "/diffs": known(g.withPull(func(r *request, p pull) answer {
			return g.page(
				r,
				each(p.Files, func(f string) object { return object{"new_path": f, "old_path": cmp.Or(p.Renamed[f], f)} }),
			)
		})),
		"GET " + mergeRequest + "/notes": known(g.withPull(func(r *request, p pull) answer {
			return g.page(r, each(p.repo.comments[p.number], g.note))
		})),
		"POST " + mergeRequest + "/notes": known(g.withPull(func(r *request, p pull) answer {
			return answer{http.StatusCreated, g.note(g.addComment(p.repo, p.number, Username, r.text()))}
		})),
		"PUT " + mergeRequest + "/notes/{comment}": known(
			func(r *request, repo *repository) answer { return g.editComment(r, repo, g.note) },
		),
	}
}

func (g gitLab) withGroup(serve func(r *request, path string) answer) handler {
	return func(r *request) answer {
		for _, repo := range g.repos {
			named := r.PathValue("group")
			if strings.EqualFold(named, repo.owner) || named == strconv.Itoa(GroupID(repo.owner)) {
				return serve(r, repo.owner)
			}
		}
		return g.refuse(http.StatusNotFound, "404 Group Not Found")
	}
}

func (g gitLab) projects(r *request, group string) answer {
	repos := g.visible(func(repo *repository) bool {
		lacks := func(topic string) bool { return !slices.Contains(slices.Concat(repo.Topics, repo.Tags), topic) }
		isOwn := repo.owner == group || r.query("include_subgroups") == "true" && strings.HasPrefix(repo.owner, group+"/")
		return (isOwn || r.query("with_shared") != "false" && repo.SharedWith == group) &&
			(r.query("archived") == "" || r.query("archived") == strconv.FormatBool(repo.Archived)) &&
			!slices.ContainsFunc(commaList(r.query("topic")), lacks)
	})
	return g.page(r, each(reversedIf(r.query("sort") != "asc", repos), g.project))
}

func commaList(text string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(text, ", ", ","), func(r rune) bool { return r == ',' })
}

func (gitLab) project(r *repository) object {
	project := object{
		"id":                  r.id,
		"name":                strings.ToUpper(r.slug),
		"path":                r.slug,
		"path_with_namespace": r.fullName(),
		"namespace":           object{"id": GroupID(r.owner), "full_path": r.owner},
		"archived":            r.Archived,
		"web_url":             "https://" + gitLabHost + "/" + r.fullName(),
		"http_url_to_repo":    "https://" + gitLabHost + "/" + r.fullName() + ".git",
		"ssh_url_to_repo":     "git@" + gitLabHost + ":" + r.fullName() + ".git",
		"default_branch":      nil,
		"topics":              append([]string{}, r.Topics...),
		"tag_list":            append([]string{}, slices.Concat(r.Topics, r.Tags)...),
		"shared_with_groups": each(
			commaList(r.SharedWith),
			func(group string) object { return object{"group_full_path": group} },
		),
	}
	if r.defaultBranch() != "" && !r.Guest {
		project["default_branch"] = r.defaultBranch()
	}
	return project
}

func (gitLab) branch(r *repository, name string) object {
	return object{"name": name, "commit": object{"id": r.head(name)}}
}

func (g gitLab) file(r *request, repo *repository) answer {
	switch repo.entryAt(r.query("ref"), r.PathValue("path")) {
	case file:
		return ok(object{"file_path": r.PathValue("path")})
	case noSuchRef:
		return g.refuse(http.StatusNotFound, "404 Commit Not Found")
	}
	return g.refuse(http.StatusNotFound, "404 File Not Found")
}

func (g gitLab) tree(r *request, repo *repository) answer {
	switch {
	case repo.entryAt(r.query("ref"), r.query("path")) == directory:
		return ok([]object{{"type": "blob"}})
	case g.OldTrees:
		return ok([]object{})
	}
	return g.refuse(http.StatusNotFound, "404 Tree Not Found")
}

func gitLabState(p pull) string { return cmp.Or(p.State, "opened") }

func (g gitLab) mergeRequests(r *request, repo *repository) answer {
	state, labels := cmp.Or(r.query("state"), "all"), commaList(r.query("labels"))
	if !slices.Contains([]string{"all", "opened", "closed", "locked", "merged"}, state) {
		return g.refuse(http.StatusBadRequest, "state does not have a valid value")
	}
	pulls := repo.pulls(func(p pull) bool {
		hasLabels := !slices.ContainsFunc(labels, func(label string) bool { return !slices.Contains(p.Labels, label) })
		if lower := commaList(strings.ToLower(r.query("labels"))); slices.Contains(lower, "none") {
			hasLabels = len(p.Labels) == 0
		} else if slices.Contains(lower, "any") {
			hasLabels = len(p.Labels) > 0
		}
		return hasLabels && (state == "all" || state == gitLabState(p))
	})
	return g.page(r, each(reversedIf(r.query("sort") == "asc", pulls), g.mergeRequest))
}

func (gitLab) mergeRequest(p pull) object {
	m := object{
		"id":                100*p.repo.id + p.number,
		"iid":               p.number,
		"project_id":        p.repo.id,
		"source_project_id": p.source().id,
		"title":             p.Title,
		"state":             gitLabState(p),
		"source_branch":     p.Branch,
		"target_branch":     p.Base,
		"sha":               p.head,
		"author": object{
			"username": p.Author,
			"name":     strings.ToUpper(p.Author),
		},
		"labels": p.sortedLabels(),
		"draft":  p.Draft,
		"references": object{
			"full": fmt.Sprint(p.repo.fullName(), "!", p.number),
		},
		"updated_at": p.updated.Add(time.Millisecond),
		"web_url":    fmt.Sprintf("https://%s/%s/-/merge_requests/%d", gitLabHost, p.repo.fullName(), p.number),
	}
	if p.NoCommit {
		m["sha"] = nil
	}
	return m
}

func (gitLab) note(c *Comment) object {
	return object{"id": c.ID, "body": c.Body, "author": object{"username": c.Author}}
}

// announce is that of an instance with a system hook.
func (g gitLab) announce(c *change) (all []Delivery) {
	repo := c.repo()
	send := func(hook, event string, payload object) {
		all = append(all, g.delivery(event, payload,
			"X-Gitlab-Event", hook, "Idempotency-Key", newID(), "X-Gitlab-Instance", "https://"+gitLabHost))
	}
	for name, happened := range map[string]bool{
		"project_create": c.created(), "project_destroy": c.deleted(),
		"project_rename": c.renamed(), "project_update": c.edited(),
	} {
		payload := object{"event_name": name, "project_id": repo.id, "path_with_namespace": repo.fullName()}
		if happened && c.renamed() {
			payload["old_path_with_namespace"] = c.before.fullName()
		}
		if happened {
			send("System Hook", "project", payload)
		}
	}
	listed := g.project(repo)
	project := object{
		"id":                  repo.id,
		"path_with_namespace": repo.fullName(),
		"web_url":             listed["web_url"],
		"default_branch":      listed["default_branch"],
		"git_http_url":        listed["http_url_to_repo"],
		"git_ssh_url":         listed["ssh_url_to_repo"],
	}
	if c.silent = len(c.branches) > 3; c.silent {
		c.branches = nil
	}
	for _, branch := range c.branches {
		send("Push Hook", "push", object{
			"object_kind": "push", "project_id": repo.id, "project": project,
			"ref": "refs/heads/" + branch, "before": c.formerHead(branch), "after": repo.head(branch),
		})
	}
	for _, p := range c.pulls {
		send(
			"Merge Request Hook",
			"merge_request",
			object{"object_kind": "merge_request", "project": project, "object_attributes": object{
				"iid": p.number, "state": gitLabState(p), "action": "update", "target_project_id": repo.id,
				"updated_at": p.updated.Format("2006-01-02 15:04:05 UTC"), "last_commit": object{"id": p.head},
			}},
		)
	}
	for _, p := range c.passed {
		for _, name := range p.Passed {
			send("Job Hook", "build", object{
				"object_kind": "build", "project_id": repo.id, "sha": p.head, "build_name": name, "build_status": "success",
				"repository": object{"homepage": listed["web_url"]},
			})
		}
	}
	return all
}
