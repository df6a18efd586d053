package github

import (
	"context"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/forge"
)

// Viewer says who reads with an access, under Personal.
func (p *Pool) Viewer(access fact.Access, account string) forge.Viewer {
	_, viewer, _ := p.credentialFor(access, account) // a read reports the error
	return viewer
}

// Variable returns the name of the variable whose token may stand in for a credential.
func (*Pool) Variable(fact.Access) string { return "GITHUB_TOKEN" }

// TokenHasOneRepository reports whether the Token is known to be an installation's that was issued for a single
// repository, as the one that GitHub Actions gives to a workflow is.
func (p *Pool) TokenHasOneRepository(ctx context.Context) bool {
	if !strings.HasPrefix(p.options.Token, "ghs_") {
		return false
	}
	client, err := p.client(p.ownToken())
	if err != nil {
		return false
	}
	type reach struct {
		Count     int    `json:"total_count"`
		Selection string `json:"repository_selection"`
	}
	found, _, err := forge.Get[reach](ctx, forge.NewRead(client), "installation/repositories?per_page=1")
	return err == nil && found.Count == 1 && found.Selection != "all"
}
