package git

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	gitobject "github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
)

// sealTrailer may stand anywhere in a commit's message, in any letter case.
const sealTrailer = "Argocd-gpg-seal:"

var errCommitMissing = errors.New("the server left out a commit whose signature must be verified")

// An auditor holds the commit of one read to a policy.
type auditor struct {
	policy  *argo.SignaturePolicy
	now     time.Time
	digest  [32]byte
	keyring func() *keyring
	// fetched has the commits that this read has come by, in git's encoding. After a push, those are the new ones.
	fetched  map[plumbing.Hash][]byte
	hasAsked bool
}

func newAuditor(policy *argo.SignaturePolicy, keys map[string]string, now time.Time) *auditor {
	return &auditor{
		policy: policy, now: now, digest: digestOf(keys), fetched: map[plumbing.Hash][]byte{},
		keyring: sync.OnceValue(func() *keyring { return readKeyring(keys) }),
	}
}

func (a *auditor) collect(p *pack) {
	for id, object := range p.objects {
		if object.kind == plumbing.CommitObject {
			a.fetched[id] = object.data
		}
	}
}

// audit fetches and verifies only the commits for which the previous audit, which may be nil, has no valid answer.
// A commit that fails is a result and no error, since asking the server again would not change it.
func (a *auditor) audit(
	ctx context.Context, from *remote, snapshot *fact.Snapshot, previous *fact.Audit,
) (*fact.Audit, error) {
	head := plumbing.NewHash(snapshot.Commit)
	audit := &fact.Audit{Keyring: a.digest, Commits: map[[20]byte]*fact.AuditedCommit{}}
	var known map[[20]byte]*fact.AuditedCommit
	if previous != nil && previous.Keyring == a.digest && (previous.Expires.IsZero() || a.now.Before(previous.Expires)) {
		known, audit.Expires = previous.Commits, previous.Expires
	}
	for due := [][20]byte{head}; len(due) > 0 && ctx.Err() == nil; due = due[1:] {
		id := due[0]
		if audit.Commits[id] != nil {
			continue
		}
		commit := known[id]
		if commit == nil {
			var err error
			if commit, err = a.verify(ctx, from, plumbing.NewHash(snapshot.Tip), id, audit); err != nil {
				return nil, fmt.Errorf("commit %x: %w", id, err)
			}
		}
		audit.Commits[id] = commit
		if a.policy.Mode == argo.VerifyHistory {
			due = append(due, commit.Parents...)
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	audit.Err = judge(a.policy, head, audit.Commits)
	return audit, nil
}

// verify looks at the signature of one commit at or beneath tip, and notes its expiry in audit.
func (a *auditor) verify(
	ctx context.Context, from *remote, tip, id plumbing.Hash, audit *fact.Audit,
) (*fact.AuditedCommit, error) {
	if a.fetched[id] == nil && !a.hasAsked {
		a.hasAsked = true
		if err := a.fetchCommits(ctx, from, tip); err != nil {
			return nil, err
		}
	}
	if a.fetched[id] == nil {
		return nil, errCommitMissing
	}
	var encoded, signed plumbing.MemoryObject
	encoded.SetType(plumbing.CommitObject)
	_, _ = encoded.Write(a.fetched[id]) // memory does not fail
	var commit gitobject.Commit
	if err := errors.Join(commit.Decode(&encoded), commit.EncodeWithoutSignature(&signed)); err != nil {
		return nil, err
	}
	text, _ := signed.Reader()
	by, err := a.keyring().verify(text, commit.PGPSignature, a.now)
	audit.Expires = earlier(audit.Expires, by.expires)
	audited := &fact.AuditedCommit{KeyID: by.keyID, PrimaryKeyID: by.primaryKeyID, Err: err}
	audited.IsSeal = err == nil && strings.Contains(strings.ToLower(commit.Message), strings.ToLower(sealTrailer))
	for _, parent := range commit.ParentHashes {
		audited.Parents = append(audited.Parents, parent)
	}
	return audited, nil
}

// fetchCommits asks for all the commits that the policy covers, without their trees.
func (a *auditor) fetchCommits(ctx context.Context, from *remote, tip plumbing.Hash) error {
	q := query{wants: []plumbing.Hash{tip}, filter: packp.FilterTreeDepth(0)}
	if a.policy.Mode == argo.VerifyHead {
		q.depth = 1
	}
	_, err := from.fetch(ctx, q, fact.MaxFileBytes)
	if err == nil || !from.session.mayWithhold(err) {
		return err
	}
	refs, err := from.listRefs(ctx, branchPrefix, tagPrefix)
	if err == nil {
		_, err = from.fetch(ctx, query{wants: branchesAndTags(refs), filter: q.filter}, fact.MaxFileBytes)
	}
	return err
}
