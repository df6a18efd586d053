package github

import (
	"context"
	"errors"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/budget"
)

// GitToken returns the password with which git reads an account's repositories as the App in a repository Secret.
func (p *Pool) GitToken(ctx context.Context, secret map[string]string, account string) (string, error) {
	cred, err := appCredential(secret, "", account)
	if err != nil {
		return "", err
	}
	return p.token(ctx, cred)
}

// OwnGitToken returns deltaset's own password for a repository on host, and the origin to send it to.
// Both are empty if that credential is not for this namespace, host or account.
func (p *Pool) OwnGitToken(ctx context.Context, namespace, host, account string) (token, origin string, err error) {
	base, err := BaseURL(p.options.API)
	if err != nil || !p.Serves(namespace) || host != fact.WebHost(p.options.API) {
		return "", "", err
	}
	cred, err := p.own(account)
	if err == nil {
		token, err = p.token(ctx, cred)
	}
	if errors.Is(err, errNotInstalled) {
		return "", "", nil // a public repository needs no token, and a private one gives an error
	}
	return token, base.Scheme + "://" + strings.TrimSuffix(host+":"+base.Port(), ":"), err
}

func (p *Pool) token(ctx context.Context, cred credential) (string, error) {
	c, err := p.client(cred)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, budget.RequestTimeout)
	defer cancel()
	return c.auth.currentToken(ctx)
}
