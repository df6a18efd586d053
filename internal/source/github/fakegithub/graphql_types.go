package fakegithub

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// A node is an object of GitHub's schema.
type node interface{ typeName() string }

// A field gives a scalar, a node, a list of nodes, nil, or a graphQLError.
type field struct {
	typeName   string // of its objects; empty for a scalar
	parameters []string
	get        func(parent node, args arguments) any
}

func scalar[N node, V any](get func(N) V) field {
	return field{get: func(parent node, _ arguments) any { return get(parent.(N)) }}
}

func objectField[N node](typeName string, get func(N, arguments) any, parameters ...string) field {
	return field{typeName, parameters, func(parent node, args arguments) any { return get(parent.(N), args) }}
}

var login = scalar(func(a actor) string { return a.login })

// graphTypes is the part of GitHub's schema that is served. Any other field fails a query, as on an older GHES.
var graphTypes = map[string]map[string]field{
	"Query": {
		"nodes":      objectField("Node", queryRoot.nodes, "ids"),
		"repository": objectField("Repository", queryRoot.repository, "owner", "name"),
		"rateLimit":  objectField("RateLimit", func(q queryRoot, _ arguments) any { return rateLimit{q.call} }),
	},
	"RateLimit": {
		"cost":      scalar(func(r rateLimit) int { return r.entry.Points }),
		"limit":     scalar(func(r rateLimit) int { return r.quota.shownLimit() }),
		"remaining": scalar(func(r rateLimit) int { return r.quota.remaining() }),
	},
	"Node": {"id": scalar(repoNode.nodeID)},
	"Repository": {
		"id":                     scalar(repoNode.nodeID),
		"databaseId":             scalar(func(r repoNode) int64 { return r.id }),
		"hasPullRequestsEnabled": scalar(func(r repoNode) bool { return !r.spec.PullsOff }),
		"nameWithOwner":          scalar(repoNode.fullName),
		"isEmpty":                scalar(func(r repoNode) bool { return len(r.spec.Branches) == 0 }),
		"defaultBranchRef":       objectField("Ref", repoNode.defaultBranch),
		"pullRequests":           objectField("PullRequestConnection", repoNode.pullRequests, "first", "states"),
	},
	"Ref": {
		"name":   scalar(func(r refNode) string { return r.name }),
		"target": objectField("GitObject", func(r refNode, _ arguments) any { return r.target }),
	},
	"GitObject":             {"oid": scalar(commitNode.oid)},
	"Commit":                {"oid": scalar(commitNode.oid), "file": objectField("TreeEntry", commitNode.file, "path")},
	"TreeEntry":             {"type": scalar(func(e treeEntry) string { return string(e) })},
	"PullRequestConnection": connectionFields("PullRequest"),
	"PullRequest": {
		"number":            scalar(func(p pullNode) int { return p.number }),
		"title":             scalar(func(p pullNode) string { return p.Title }),
		"url":               scalar(pullNode.url),
		"isDraft":           scalar(func(p pullNode) bool { return p.Draft }),
		"updatedAt":         scalar(func(p pullNode) any { return stamp(p.updated) }),
		"headRefName":       scalar(func(p pullNode) string { return p.Branch }),
		"headRefOid":        scalar(func(p pullNode) string { return p.repo.git.head(p.ref()) }),
		"baseRefName":       scalar(func(p pullNode) string { return p.Base }),
		"isCrossRepository": scalar(func(p pullNode) bool { return p.Fork }),
		"headRepository":    objectField("Repository", pullNode.headRepository),
		"author":            objectField("Actor", pullNode.author),
		"labels":            objectField("LabelConnection", pullNode.labels, "first"),
	},
	"Actor":           {"login": login},
	"User":            {"login": login},
	"Bot":             {"login": login},
	"LabelConnection": connectionFields("Label"),
	"Label":           {"name": scalar(func(l labelNode) string { return string(l) })},
}

func connectionFields(itemType string) map[string]field {
	return map[string]field{
		"totalCount": scalar(func(c connection) int { return len(c.items) }),
		"nodes":      objectField(itemType, connection.nodes),
	}
}

type (
	queryRoot struct{ *execution }
	rateLimit struct{ *call }
	repoNode  struct {
		*repository
		server *Server
	}
	refNode struct {
		name   string
		target commitNode
	}
	commitNode struct {
		id    plumbing.Hash
		files Files
	}
	treeEntry string // its type
	pullNode  struct {
		*pullRequest
		repo repoNode
	}
	actor      struct{ kind, login string }
	labelNode  string
	connection struct {
		itemType string
		items    []any
		first    int
	}
)

func (queryRoot) typeName() string    { return "Query" }
func (rateLimit) typeName() string    { return "RateLimit" }
func (repoNode) typeName() string     { return "Repository" }
func (refNode) typeName() string      { return "Ref" }
func (commitNode) typeName() string   { return "Commit" }
func (treeEntry) typeName() string    { return "TreeEntry" }
func (pullNode) typeName() string     { return "PullRequest" }
func (a actor) typeName() string      { return a.kind }
func (labelNode) typeName() string    { return "Label" }
func (c connection) typeName() string { return c.itemType + "Connection" }

// nodes cuts the list off without an error.
func (c connection) nodes(arguments) any { return c.items[:min(c.first, len(c.items))] }

func notFound(format string, args ...any) graphQLError {
	return graphQLError{Type: "NOT_FOUND", Message: fmt.Sprintf(format, args...)}
}

func (q queryRoot) nodes(args arguments) any {
	var nodes []any
	for _, id := range args.list("ids") {
		nodes = append(nodes, q.resolve(q.server.byNodeID[fmt.Sprint(id)]))
	}
	return nodes
}

func (q queryRoot) repository(args arguments) any {
	at := address{host: q.call.host, owner: fmt.Sprint(args["owner"]), name: fmt.Sprint(args["name"])}
	return q.resolve(q.server.visible(at, q.call.who))
}

func (q queryRoot) resolve(r *repository) any {
	q.repositories++
	switch nullEvery := q.server.limits.NullEvery; {
	case r == nil || r.host != q.call.host || !r.readableBy(q.call.who):
		return notFound("Could not resolve to a Repository.")
	case nullEvery > 0 && q.repositories%nullEvery == 0:
		return graphQLError{Type: "RESOURCE_LIMITS_EXCEEDED", Message: "Resource limits exceeded"}
	}
	return repoNode{r, q.server}
}

func (r repoNode) defaultBranch(arguments) any {
	commit, exists := r.git.refs[heads+r.spec.DefaultBranch]
	if !exists {
		return nil
	}
	return refNode{r.spec.DefaultBranch, commitNode{commit, r.git.snapshots[commit]}}
}

func (c commitNode) oid() string { return c.id.String() }

// file takes a path as it is written: GitHub does not say that it cleans one.
func (c commitNode) file(args arguments) any {
	path := fmt.Sprint(args["path"])
	if _, isFile := c.files[path]; isFile {
		return treeEntry("blob")
	}
	for file := range c.files {
		if strings.HasPrefix(file, path+"/") {
			return treeEntry("tree")
		}
	}
	return notFound("Could not resolve file for path '%s'.", path)
}

func (r repoNode) pullRequests(args arguments) any {
	pulls, states := connection{itemType: "PullRequest", first: args.first()}, args.list("states")
	if r.spec.PullsOff {
		return pulls
	}
	for _, number := range sortedKeys(r.pulls) {
		if p := r.pulls[number]; states == nil || slices.Contains(states, any(strings.ToUpper(p.state()))) {
			pulls.items = append(pulls.items, pullNode{p, r})
		}
	}
	return pulls
}

func (p pullNode) url() string { return p.repo.server.pullURL(p.repo.repository, p.number) }

func (p pullNode) headRepository(arguments) any {
	if head := p.headRepo(p.repo.repository); head != nil {
		return repoNode{head, p.repo.server}
	}
	return nil
}

func (p pullNode) author(arguments) any {
	switch p.Author {
	case Ghost:
		return nil
	case Copilot:
		return actor{"Bot", "copilot-swe-agent"}
	}
	return actor{user(p.Author).GetType(), strings.TrimSuffix(p.Author, botSuffix)}
}

// labels come in another order than in REST, since GitHub does not promise the same.
func (p pullNode) labels(args arguments) any {
	labels := connection{itemType: "Label", first: args.first()}
	for _, name := range slices.Backward(p.Labels) {
		labels.items = append(labels.items, labelNode(name))
	}
	return labels
}
