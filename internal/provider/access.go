// Package provider turns the forge that an scmProvider or pullRequest generator names into what is read, and has
// each forge's own rules for which rows there are.
package provider

import (
	"errors"
	"fmt"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
)

// A builder fills in an access, and keeps the first fault of the fields that it is given.
type builder struct {
	fact.Access
	err error
}

func (b *builder) require(field, value string) {
	if value == "" && b.err == nil {
		b.err = fmt.Errorf("%s is empty; fill it in", field)
	}
}

func (b *builder) token(ref *argo.SecretRef) {
	if ref != nil {
		b.TokenSecret, b.TokenKey = ref.SecretName, ref.Key
	}
}

// requireToken is for where Argo CD fails without one, or would read anonymously by mistake.
func (b *builder) requireToken(field string, ref *argo.SecretRef) {
	b.token(ref)
	b.require(field+".secretName", b.TokenSecret)
}

func (b *builder) server(forge fact.Forge, spec argo.TokenAccess) {
	b.Forge, b.API = forge, spec.API
	b.token(spec.TokenRef)
	if forge == fact.Gitea || forge == fact.BitbucketServer {
		b.require("api", spec.API)
	}
}

func (b *builder) github(spec argo.GitHubAccess) {
	if b.API, b.AppSecret = spec.API, spec.AppSecretName; b.AppSecret == "" {
		b.token(spec.TokenRef)
	}
}

func (b *builder) bitbucket(forge fact.Forge, spec argo.BitbucketAccess) {
	b.server(forge, argo.TokenAccess{API: spec.API})
	if spec.BearerToken != nil {
		b.requireToken("bearerToken.tokenRef", spec.BearerToken.TokenRef)
	} else if spec.BasicAuth != nil {
		b.Username = spec.BasicAuth.Username
		b.require("basicAuth.username", b.Username)
		b.requireToken("basicAuth.passwordRef", spec.BasicAuth.PasswordRef)
	}
}

func (b *builder) azure(spec argo.TokenAccess, organization string) {
	b.server(fact.AzureDevOps, spec)
	b.Organization = organization
	b.require("organization", organization)
}

func (b *builder) trust(spec argo.Trust) {
	if b.Insecure = spec.Insecure; spec.CARef != nil {
		b.CAMap, b.CAKey = spec.CARef.ConfigMapName, spec.CARef.Key
	}
}

func (b *builder) fault(field string) error {
	if b.err == nil {
		return nil
	}
	return fmt.Errorf("%s.%w", field, b.err)
}

var errNone = errors.New("no provider is named; add github, gitlab, gitea or another")
