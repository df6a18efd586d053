package github

import (
	"context"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
)

// A Viewer is who reads for a generator, where that need not be who reads for it in the controller.
type Viewer int

// The viewers.
const (
	// AsController sees what the controller sees.
	AsController Viewer = iota
	Anonymous
	// StandInToken is GITHUB_TOKEN. StandInApp is the App of the flags, in place of a Secret that is missing.
	StandInToken
	StandInApp
)

// Viewer says who reads with an access, under Personal.
func (p *Pool) Viewer(access fact.Access, account string) Viewer {
	_, viewer, _ := p.credentialFor(access, account) // a read reports the error
	return viewer
}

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
	found, _, err := get[reach](ctx, read{Client: client}.once(), "installation/repositories?per_page=1")
	return err == nil && found.Count == 1 && found.Selection != "all"
}
