package git

import (
	"fmt"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
)

type auditedCommits = map[[20]byte]*fact.AuditedCommit

// judge returns the fault of the commit nearest to head, of those that a policy covers.
//
// Under strict, those are the commits that no seal vouches for, and their parents. So a seal must have an allowed key
// itself, and so must the old commit on which a branch began that was merged after the seal.
func judge(policy *argo.SignaturePolicy, head [20]byte, commits auditedCommits) error {
	if err := fault(policy, commits[head]); err != nil {
		return fmt.Errorf("commit %x %w", head, err)
	}
	if policy.Mode == argo.VerifyHead {
		return nil
	}
	var seals [][20]byte
	for id, commit := range commits {
		if commit.IsSeal {
			seals = append(seals, id)
		}
	}
	sealed := map[[20]byte]bool{}
	for _, id := range ancestry(commits, seals, nil) {
		sealed[id] = true
	}
	for _, id := range ancestry(commits, [][20]byte{head}, sealed) {
		if err := fault(policy, commits[id]); err != nil {
			return fmt.Errorf("commit %x, in the history of %x, %w. To accept the history as it is, "+
				"push a signed commit with the trailer %q", id, head, err, sealTrailer)
		}
	}
	return nil
}

// ancestry lists commits and their ancestors, the nearest first. It goes no further than a commit among ends.
func ancestry(commits auditedCommits, from [][20]byte, ends map[[20]byte]bool) (found [][20]byte) {
	seen := map[[20]byte]bool{}
	for ; len(from) > 0; from = from[1:] {
		if id := from[0]; !seen[id] {
			seen[id], found = true, append(found, id)
			if !ends[id] {
				from = append(from, commits[id].Parents...)
			}
		}
	}
	return found
}

func fault(policy *argo.SignaturePolicy, commit *fact.AuditedCommit) error {
	switch {
	case commit.Err != nil || policy.Allows(commit.KeyID):
		return commit.Err
	case commit.KeyID != commit.PrimaryKeyID:
		return fmt.Errorf("is signed by the subkey %016X of %016X, and the project does not list the subkey; "+
			"add the subkey's own id to the project's keys, or sign with one of those", commit.KeyID, commit.PrimaryKeyID)
	}
	return fmt.Errorf("is signed by the key %016X, which the project does not list; "+
		"add that id, in capitals, to the project's keys, or sign with one of those", commit.KeyID)
}
