package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/transport"

	"github.com/deltaset/deltaset/internal/fact"
)

// smallBlobs leaves out exactly the files that are too large: git omits blobs of the limit's size or more.
var smallBlobs = packp.FilterBlobLimit(fact.MaxFileBytes+1, packp.BlobLimitPrefixNone)

func (r *remote) read(ctx context.Context, revision string, previous *fact.Snapshot) (*fact.Snapshot, error) {
	refs, err := r.listRefs(ctx, refPrefixes(revision)...)
	if err != nil {
		return nil, err
	}
	if refs.IsEmpty() {
		if err := r.checkNotEmpty(ctx); err != nil {
			return nil, err
		}
	}
	t, err := resolve(refs, revision)
	if errors.Is(err, errIsID) {
		return r.readByID(ctx, revision, previous)
	}
	if err != nil {
		return nil, err
	}
	return r.readTarget(ctx, t, previous)
}

func (r *remote) checkNotEmpty(ctx context.Context) error {
	refs, err := r.listRefs(ctx, branchPrefix, tagPrefix)
	if err == nil && refs.IsEmpty() {
		return transport.ErrEmptyRemoteRepository
	}
	return err
}

func (r *remote) readTarget(ctx context.Context, t target, previous *fact.Snapshot) (*fact.Snapshot, error) {
	if previous != nil {
		if previous.Commit == t.commit.String() {
			return previous, nil
		}
		// The server takes us to have all of previous's history, so this pack may lack anything older than previous.
		if snapshot, err := r.snapshot(ctx, changesSince(previous, t.tip), t, previous); err == nil {
			return snapshot, nil
		}
	}
	return r.snapshot(ctx, query{wants: []plumbing.Hash{t.tip}, depth: 1, filter: smallBlobs}, t, previous)
}

func changesSince(previous *fact.Snapshot, tip plumbing.Hash) query {
	return query{wants: []plumbing.Hash{tip}, have: plumbing.NewHash(previous.Commit), filter: smallBlobs}
}

// readByID reads a commit or an annotated tag by its full or abbreviated id.
func (r *remote) readByID(ctx context.Context, id string, previous *fact.Snapshot) (*fact.Snapshot, error) {
	if previous != nil && (hasPrefix(previous.Commit, id) || hasPrefix(previous.Tip, id)) {
		return previous, nil
	}
	prefixes := []string{branchPrefix, tagPrefix}
	if !plumbing.IsHash(id) {
		prefixes = []string{"refs/"} // Only its ref can complete the id of a pull request's head.
	}
	refs, err := r.listRefs(ctx, prefixes...)
	if err != nil {
		return nil, err
	}
	t, err := resolveID(refs, id)
	if errors.Is(err, errUnadvertised) {
		return r.readFromHistory(ctx, id, branchesAndTags(refs), previous)
	}
	if err != nil {
		return nil, err
	}
	return r.readTarget(ctx, t, previous)
}

// readFromHistory reads a commit that no listed ref points at.
func (r *remote) readFromHistory(
	ctx context.Context, id string, tips []plumbing.Hash, previous *fact.Snapshot,
) (*fact.Snapshot, error) {
	commit := plumbing.NewHash(id)
	if !plumbing.IsHash(id) {
		history, err := r.fetch(ctx, query{wants: tips, filter: packp.FilterTreeDepth(0)}, fact.MaxFileBytes)
		if err != nil {
			return nil, fmt.Errorf("cannot search the history for %s, so write the full commit id: %w", id, err)
		}
		if commit, err = history.findCommit(id); err != nil {
			return nil, err
		}
	}
	t := target{commit, commit}
	snapshot, err := r.readTarget(ctx, t, previous)
	if err != nil && r.session.mayWithhold(err) {
		// Such a server may hand out an older commit only as part of a ref's history.
		snapshot, err = r.snapshot(ctx, query{wants: tips, filter: smallBlobs}, t, previous)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot fetch commit %s, so check that it is pushed: %w", commit, err)
	}
	return snapshot, nil
}

func branchesAndTags(refs *packp.AdvRefs) (tips []plumbing.Hash) {
	for ref, tip := range refs.References {
		if strings.HasPrefix(ref, branchPrefix) || strings.HasPrefix(ref, tagPrefix) {
			tips = append(tips, tip)
		}
	}
	return tips
}

func (r *remote) snapshot(ctx context.Context, q query, t target, previous *fact.Snapshot) (*fact.Snapshot, error) {
	p, err := r.fetch(ctx, q, fact.MaxFileBytes)
	if err != nil {
		return nil, err
	}
	// Only in a pack that assumes nothing of us is a blob's size the one possible reason for its absence.
	isWhole := q.have.IsZero()
	if isWhole && p.lacksSmallObject() {
		// A small file came as a delta of a large one, which was dropped.
		if p, err = r.fetch(ctx, q, p.largestMissingBase()); err != nil {
			return nil, err
		}
	}
	root, err := build(p, t.commit, previous, isWhole && p.lacksLargeBlobs && !p.lacksSmallObject())
	if err != nil {
		return nil, err
	}
	return &fact.Snapshot{Commit: t.commit.String(), Tip: t.tip.String(), Root: root, Modules: modulesOf(root)}, nil
}

func (r *remote) withAudit(ctx context.Context, snapshot, previous *fact.Snapshot) (_ *fact.Snapshot, err error) {
	if r.auditor == nil && snapshot.Audit == nil {
		return snapshot, nil
	}
	audited := *snapshot
	audited.Audit = nil // the policy may have been lifted
	if r.auditor != nil {
		audited.Audit, err = r.auditor.audit(ctx, r, snapshot, cmp.Or(previous, snapshot).Audit)
	}
	return &audited, err
}
