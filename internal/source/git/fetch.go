package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"

	"github.com/deltaset/deltaset/internal/fact"
)

// smallBlobs leaves out exactly the files that are too large: git omits blobs of the limit's size or more.
var smallBlobs = packp.FilterBlobLimit(fact.MaxFileBytes+1, packp.BlobLimitPrefixNone)

// A session is one exchange with git-upload-pack: its refs, then at most one pack.
type session interface {
	AdvertisedReferencesContext(context.Context) (*packp.AdvRefs, error)
	UploadPack(context.Context, *packp.UploadPackRequest) (*packp.UploadPackResponse, error)
	Close() error
}

// A remote is a repository for the duration of one Read.
type remote struct {
	dial     func() (session, error)
	maxBytes int64
	session  session
	refs     *packp.AdvRefs
}

// A query says what a pack should hold.
type query struct {
	wants  []plumbing.Hash
	have   plumbing.Hash
	depth  int
	filter packp.Filter
}

func (r *remote) read(ctx context.Context, revision string, previous *fact.Snapshot) (*fact.Snapshot, error) {
	if err := r.open(ctx); err != nil {
		return nil, err
	}
	t, err := resolve(r.refs, revision)
	if errors.Is(err, errUnadvertised) {
		return r.readByID(ctx, revision, previous)
	}
	if err != nil {
		return nil, err
	}
	return r.readTarget(ctx, t, previous)
}

func (r *remote) readTarget(ctx context.Context, t target, previous *fact.Snapshot) (*fact.Snapshot, error) {
	wants := []plumbing.Hash{t.tip}
	if previous != nil {
		if previous.Commit == t.commit.String() {
			return previous, nil
		}
		// The server takes us to have all of previous's history, so this pack may lack anything older than previous.
		changes := query{wants: wants, have: plumbing.NewHash(previous.Commit), filter: smallBlobs}
		if snapshot, err := r.snapshot(ctx, changes, t, previous); err == nil {
			return snapshot, nil
		}
	}
	return r.snapshot(ctx, query{wants: wants, depth: 1, filter: smallBlobs}, t, previous)
}

// readByID reads a commit that no ref points at.
func (r *remote) readByID(ctx context.Context, id string, previous *fact.Snapshot) (*fact.Snapshot, error) {
	if previous != nil && hasPrefix(previous.Commit, id) {
		return previous, nil
	}
	commit := plumbing.NewHash(id)
	if !plumbing.IsHash(id) {
		history, err := r.fetch(ctx, query{wants: r.branchesAndTags(), filter: packp.FilterTreeDepth(0)})
		if err != nil {
			return nil, fmt.Errorf("cannot search the history for %s, so write the full commit id: %w", id, err)
		}
		if commit, err = history.findCommit(id); err != nil {
			return nil, err
		}
	}
	t := target{commit, commit}
	snapshot, err := r.readTarget(ctx, t, previous)
	if err != nil && !r.refs.Capabilities.Supports(capability.AllowReachableSHA1InWant) {
		// Such a server may hand out an older commit only as part of a ref's history.
		snapshot, err = r.snapshot(ctx, query{wants: r.branchesAndTags(), filter: smallBlobs}, t, previous)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot fetch commit %s, so check that it is pushed: %w", commit, err)
	}
	return snapshot, nil
}

func (r *remote) branchesAndTags() (tips []plumbing.Hash) {
	for ref, tip := range r.refs.References {
		if strings.HasPrefix(ref, "refs/heads/") || strings.HasPrefix(ref, tagPrefix) {
			tips = append(tips, tip)
		}
	}
	return tips
}

func (r *remote) snapshot(ctx context.Context, q query, t target, previous *fact.Snapshot) (*fact.Snapshot, error) {
	p, err := r.fetch(ctx, q)
	if err != nil {
		return nil, err
	}
	// Only in a pack that assumes nothing of us is the filter the one possible reason for a blob's absence.
	absentIsLarge := q.have.IsZero() && r.refs.Capabilities.Supports(capability.Filter)
	root, err := build(p, t.commit, previous, absentIsLarge)
	if err != nil {
		return nil, err
	}
	return &fact.Snapshot{Commit: t.commit.String(), Tip: t.tip.String(), Root: root}, nil
}

func (r *remote) fetch(ctx context.Context, q query) (*pack, error) {
	if err := r.open(ctx); err != nil {
		return nil, err
	}
	defer r.close()
	request := q.request(r.refs.Capabilities)
	response, err := r.session.UploadPack(ctx, request)
	if err != nil {
		return nil, err
	}
	defer response.Close()
	var stream io.Reader = response
	if request.Capabilities.Supports(capability.Sideband64k) {
		stream = sideband.NewDemuxer(sideband.Sideband64k, response)
	}
	p, err := readPack(stream, r.maxBytes)
	if err != nil {
		return nil, err
	}
	// Reading to the end lets the connection be used again. The pack is already verified.
	_, _ = io.Copy(io.Discard, response)
	return p, nil
}

func (q query) request(offered *capability.List) *packp.UploadPackRequest {
	request := packp.NewUploadPackRequest()
	ask := func(c capability.Capability) {
		_ = request.Capabilities.Set(c) // Fails only for capabilities that take arguments.
	}
	request.Wants = q.wants
	for _, c := range []capability.Capability{capability.OFSDelta, capability.Sideband64k, capability.NoProgress} {
		if offered.Supports(c) {
			ask(c)
		}
	}
	// Azure DevOps insists on multi_ack_detailed. go-git hides it over HTTP, where no-done implies it.
	if offered.Supports(capability.MultiACKDetailed) || offered.Supports(capability.NoDone) {
		ask(capability.MultiACKDetailed)
	}
	if offered.Supports(capability.Filter) {
		ask(capability.Filter)
		request.Filter = q.filter
	}
	if q.depth > 0 && offered.Supports(capability.Shallow) {
		ask(capability.Shallow)
		request.Depth = packp.DepthCommits(q.depth)
	}
	if !q.have.IsZero() {
		request.Haves = []plumbing.Hash{q.have}
		// go-git hides thin-pack too. A server that objects to it is asked again, at depth 1 and without.
		ask(capability.ThinPack)
	}
	return request
}

// open starts a session unless an unused one is at hand.
func (r *remote) open(ctx context.Context) error {
	if r.session != nil {
		return nil
	}
	s, err := r.dial()
	if err != nil {
		return err
	}
	refs, err := s.AdvertisedReferencesContext(ctx)
	if err != nil {
		_ = s.Close()
		return err
	}
	r.session, r.refs = s, refs
	return nil
}

func (r *remote) close() {
	if r.session != nil {
		_ = r.session.Close()
		r.session = nil
	}
}
