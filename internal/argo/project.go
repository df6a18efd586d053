package argo

import (
	"regexp"
	"strings"
)

// Project is the part of an AppProject's spec that bears on generators.
type Project struct {
	SignatureKeys   []struct{} `json:"signatureKeys"`
	SourceIntegrity struct {
		Git struct {
			Policies []struct {
				Repos []struct {
					URL string `json:"url"`
				} `json:"repos"`
				GPG struct {
					Mode string `json:"mode"`
				} `json:"gpg"`
			} `json:"policies"`
		} `json:"git"`
	} `json:"sourceIntegrity"`
}

// DemandsSignatures reports whether the project wants the commits of a repository verified.
func (p *Project) DemandsSignatures(repoURL string) bool {
	demands := len(p.SignatureKeys) > 0
	for _, policy := range p.SourceIntegrity.Git.Policies {
		included, excluded := false, false
		for _, repo := range policy.Repos {
			if pattern, negated := strings.CutPrefix(repo.URL, "!"); negated {
				excluded = excluded || matchWildcards(pattern, repoURL)
			} else {
				// A pattern that we cannot read must not switch verification off.
				included = included || matchWildcards(pattern, repoURL) || strings.ContainsAny(pattern, `[{\`)
			}
		}
		demands = demands || included && !excluded && policy.GPG.Mode != "none"
	}
	return demands
}

// matchWildcards matches text against a pattern in which * and ? also match slashes.
func matchWildcards(pattern, text string) bool {
	expression := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern))
	matched, _ := regexp.MatchString("^"+expression+"$", text)
	return matched
}
