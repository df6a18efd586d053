package forge

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
)

// token returns what a generator reads with: its Secret's token, the environment's, or none.
func (p *Pool) token(kind *Kind, access fact.Access) (string, Viewer, error) {
	o := p.options
	token, err := o.Token(p.inputs, access)
	isMissing := o.Personal && errors.Is(err, ErrNoSecret)
	if kind.Variable == "" || !isMissing && (err != nil || token != "") {
		return token, AsController, err
	}
	own := strings.TrimSpace(o.Getenv(kind.Variable + "_TOKEN"))
	switch {
	case !isMissing && o.ReadsAnonymously != nil && o.ReadsAnonymously(access.Namespace):
		return "", AsController, nil
	case o.Personal && own != "" && p.isOwnServer(kind, access):
		return own, StandInToken, nil
	case isMissing:
		return "", AsController, fmt.Errorf("%w, or %s", err, p.Cure(access))
	case o.Personal || own == "":
		return "", Anonymous, nil
	case access.Namespace != p.inputs.Namespace:
		// Argo CD would use the token here. Reading without it would make the private repositories vanish.
		return "", AsController, fmt.Errorf("%s_TOKEN serves only the namespace %s; add a tokenRef",
			kind.Variable, p.inputs.Namespace)
	}
	return own, AsController, nil
}

// isOwnServer reports whether a person's token is for the server of an access. A set in a file could name any.
func (p *Pool) isOwnServer(kind *Kind, access fact.Access) bool {
	named := cmp.Or(strings.TrimSpace(p.options.Getenv(kind.Variable+"_HOST")), kind.DefaultAPI)
	if !strings.Contains(named, "://") {
		named = "https://" + named
	}
	own, ownErr := url.Parse(named)
	base, err := kind.base(access)
	return ownErr == nil && err == nil && own.Scheme == base.Scheme && strings.EqualFold(own.Host, base.Host)
}

// Viewer says who reads with an access, under Personal.
func (p *Pool) Viewer(access fact.Access, _ string) Viewer {
	_, viewer, _ := p.token(p.kinds[access.Forge], access) // a read reports the error
	return viewer
}

// Variable returns the name of the variable whose token may stand in for the credential of an access.
func (p *Pool) Variable(access fact.Access) string { return p.kinds[access.Forge].Variable + "_TOKEN" }

// Cure says how a person gives a command that token.
func (p *Pool) Cure(access fact.Access) string {
	kind := p.kinds[access.Forge]
	base, err := kind.base(access)
	if err != nil || p.isOwnServer(kind, access) {
		return "set " + p.Variable(access)
	}
	return fmt.Sprintf("set %s, with %s_HOST=%s://%s", p.Variable(access), kind.Variable, base.Scheme, base.Host)
}

// A Viewer is who reads for a generator, where that need not be who reads for it in the controller.
type Viewer int

// The viewers.
const (
	// AsController sees what the controller sees.
	AsController Viewer = iota
	Anonymous
	// StandInToken is one from the environment. StandInApp is the App of the flags, in place of a Secret that is missing.
	StandInToken
	StandInApp
)
