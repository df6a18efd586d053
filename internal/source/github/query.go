package github

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
)

// A query costs a point for each 100 lists that it could open: each repository's pull requests, and the labels of
// each of those. So a full query costs 3. A repository with more than this is read over REST.
const pullsPerRepo, labelsPerPull = 12, 20

var pullsSelection = fmt.Sprintf(`pullRequests(states: OPEN, first: %d) { totalCount nodes {
  number title url isDraft updatedAt headRefName headRefOid baseRefName isCrossRepository
  headRepository { nameWithOwner } author { __typename login } labels(first: %d) { totalCount nodes { name } } } }`,
	pullsPerRepo, labelsPerPull)

// A query is the body of a GraphQL request. Names and paths go in its variables, never in its text.
type query struct {
	Text      string            `json:"query"`
	Variables map[string]string `json:"variables"`
}

func repoAlias(index int) string { return fmt.Sprint("repo", index) }
func pathAlias(index int) string { return fmt.Sprint("path", index) }

// newQuery asks of each repository just what its reads need. oldSchema is that of a host where pull requests
// cannot be turned off.
func newQuery(batch []repoReads, oldSchema bool) query {
	q := query{Variables: map[string]string{}}
	var declared, selections []string
	variable := func(value string) string {
		name := fmt.Sprint("v", len(declared))
		q.Variables[name], declared = value, append(declared, "$"+name+": String!")
		return "$" + name
	}
	for i, repo := range batch {
		fields, files := "databaseId nameWithOwner", ""
		for j, path := range repo.paths() {
			files += fmt.Sprintf(" ... on Commit { %s: file(path: %s) { type } }", pathAlias(j), variable(path))
		}
		if files != "" || asksFor[fact.Branches](repo) {
			fields += " isEmpty defaultBranchRef { name target { oid" + files + " } }"
		}
		if asksFor[fact.Pulls](repo) {
			fields += " " + pullsSelection
			if !oldSchema {
				fields += " hasPullRequestsEnabled"
			}
		}
		selections = append(selections, fmt.Sprintf("%s: repository(owner: %s, name: %s) { %s }",
			repoAlias(i), variable(repo.owner), variable(repo.name), fields))
	}
	q.Text = fmt.Sprintf("query(%s) {\nrateLimit { cost }\n%s\n}",
		strings.Join(declared, ", "), strings.Join(selections, "\n"))
	return q
}

func asksFor[K fact.Key](repo repoReads) bool {
	return slices.ContainsFunc(repo.reads, func(read *bulkRead) bool {
		_, asks := read.key.(K)
		return asks
	})
}

func (r repoReads) paths() (paths []string) {
	for _, read := range r.reads {
		if key, isPath := read.key.(fact.Path); isPath && !slices.Contains(paths, key.Path) {
			paths = append(paths, key.Path)
		}
	}
	return paths
}

// isPlainPath is false for the spellings that GraphQL may take otherwise than REST does.
func isPlainPath(name string) bool {
	return name != "" && path.Clean("/"+name) == "/"+name && !strings.Contains(name, "..")
}
