package render

import (
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/tmpl"
)

// withPullParams returns a row that lacks the parameters of its pull request with them, and any other as it is.
func (r *row) withPullParams(goTemplate bool) *row {
	if !r.lacksPullParams {
		return r
	}
	whole, p, head := *r, r.pull, r.origin.Commit
	whole.params = map[string]any{
		"number": strconv.Itoa(p.Number), "title": p.Title, "author": p.Author,
		"branch": p.Branch, "branch_slug": tmpl.Slug(p.Branch, 50),
		"target_branch": p.Base, "target_branch_slug": tmpl.Slug(p.Base, 50),
		"head_sha": head, "head_short_sha": prefix(head, 8), "head_short_sha_7": prefix(head, 7),
	}
	if goTemplate {
		whole.params["labels"] = p.Labels
	}
	whole.pr, whole.lacksPullParams = whole.params, false
	return &whole
}

// pullExtras are the parameters that Argo CD lacks. They exist only under .pr.
func pullExtras(p *fact.Pull) map[string]any {
	id := sha256.Sum256(fmt.Append(nil, p.RepoID, "#", p.Number))
	name := strings.TrimSuffix(fmt.Sprintf("pr-%d-%s", p.Number, tmpl.Slug(p.Branch, 24)), "-")
	return map[string]any{
		"draft": p.Draft, "fork": p.Fork, "head_repository": p.HeadRepository, "url": p.URL,
		"name": fmt.Sprintf("%s-%x", name, id[:4]),
	}
}
