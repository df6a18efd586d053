package argo

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gobwas/glob"
)

// Project is the part of an AppProject's spec that bears on generators.
type Project struct {
	SignatureKeys []struct {
		KeyID string `json:"keyID"`
	} `json:"signatureKeys"`
	SourceIntegrity struct {
		Git *struct {
			Policies []gitPolicy `json:"policies"`
		} `json:"git"`
	} `json:"sourceIntegrity"`
}

type gitPolicy struct {
	Repos []repoPattern    `json:"repos"`
	GPG   *SignaturePolicy `json:"gpg"`
}

type repoPattern struct {
	URL string `json:"url"`
}

// A SignaturePolicy says which commits must be signed, and by whom.
type SignaturePolicy struct {
	Mode string `json:"mode"`
	// Keys are ids or fingerprints.
	Keys []string `json:"keys"`
}

// The modes of a SignaturePolicy.
const (
	VerifyNone    = "none"
	VerifyHead    = "head"
	VerifyHistory = "strict"
)

// gitPolicies takes signatureKeys for a policy on every repository, unless its successor is there.
func (p *Project) gitPolicies() []gitPolicy {
	if git := p.SourceIntegrity.Git; git != nil {
		return git.Policies
	}
	if len(p.SignatureKeys) == 0 {
		return nil
	}
	policy := &SignaturePolicy{Mode: VerifyHead}
	for _, key := range p.SignatureKeys {
		policy.Keys = append(policy.Keys, key.KeyID)
	}
	return []gitPolicy{{Repos: []repoPattern{{"*"}}, GPG: policy}}
}

// HasSignaturePolicy reports whether the project may want the commits of any repository verified.
func (p *Project) HasSignaturePolicy() bool { return len(p.gitPolicies()) > 0 }

// SignaturePolicy returns the policy for a repository, or nil if its commits need no signature.
func (p *Project) SignaturePolicy(repoURL string) (*SignaturePolicy, error) {
	var found []*SignaturePolicy
	for i, policy := range p.gitPolicies() {
		covers, err := policy.covers(repoURL)
		if err != nil {
			return nil, fmt.Errorf("spec.sourceIntegrity.git.policies[%d]: %w", i, err)
		}
		if covers {
			found = append(found, policy.GPG)
		}
	}
	switch {
	case len(found) > 1:
		return nil, errors.New("several of spec.sourceIntegrity.git.policies cover the repository; " +
			`exclude it from all but one with a url that starts with "!"`)
	case len(found) == 0 || found[0] == nil || found[0].Mode == VerifyNone:
		return nil, nil
	case found[0].Mode != VerifyHead && found[0].Mode != VerifyHistory:
		return nil, fmt.Errorf("spec.sourceIntegrity has the unknown mode %q; use none, head or strict", found[0].Mode)
	}
	return found[0], nil
}

func (p gitPolicy) covers(repoURL string) (covers bool, err error) {
	for _, repo := range p.Repos {
		text, excludes := strings.CutPrefix(repo.URL, "!")
		pattern, err := glob.Compile(text)
		if err != nil { // a slip of the pen must not switch verification off
			return false, fmt.Errorf("the url %q is no valid pattern; correct it", repo.URL)
		}
		if pattern.Match(repoURL) {
			if excludes {
				return false, nil
			}
			covers = true
		}
	}
	return covers, nil
}

// Allows reports whether the policy lists a key. As in Argo CD, only capitals count, and a key does not stand for
// its subkeys.
func (p *SignaturePolicy) Allows(keyID uint64) bool {
	const fingerprintDigits = 40
	id := fmt.Sprintf("%016X", keyID)
	return slices.ContainsFunc(p.Keys, func(key string) bool {
		return key == id || len(key) == fingerprintDigits && strings.HasSuffix(key, id)
	})
}
