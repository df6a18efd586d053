package git

import (
	"context"
	"errors"

	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
)

// A remote is a repository for the duration of one Read. It starts sessions as they are needed.
type remote struct {
	dial     func() (connection, error)
	hints    hints
	maxBytes int64
	// auditor, if there is one, is given the commits of every pack.
	auditor *auditor
	// conn is nil between sessions, and session is then the last one.
	conn    connection
	session session
	// isAssumed says that the session rests on hints, not on an advertisement.
	isAssumed bool
	prefetch  *prefetch
}

func (r *remote) listRefs(ctx context.Context, prefixes ...string) (*packp.AdvRefs, error) {
	if err := r.open(ctx); err != nil {
		return nil, err
	}
	refs, err := r.session.listRefs(ctx, prefixes)
	if err == nil {
		return refs, nil
	}
	r.hints.forgetFeatures()
	if !r.isAssumed {
		return nil, err
	}
	// The repository may have moved, or its server changed.
	if err := r.handshake(ctx); err != nil {
		return nil, err
	}
	return r.session.listRefs(ctx, prefixes)
}

// fetch returns a pack that holds the content of no blob that is larger than maxBlobBytes.
func (r *remote) fetch(ctx context.Context, q query, maxBlobBytes int64) (p *pack, err error) {
	if p = r.prefetched(q); p == nil {
		p, err = r.fetchNow(ctx, q, maxBlobBytes)
	}
	if err == nil && r.auditor != nil {
		r.auditor.collect(p)
	}
	return p, err
}

// fetchNow does without the filter if the server refuses it: the capability does not say which filters are allowed.
func (r *remote) fetchNow(ctx context.Context, q query, maxBlobBytes int64) (*pack, error) {
	if err := r.open(ctx); err != nil {
		return nil, err
	}
	q = r.withUsableFilter(r.session, q)
	p, err := r.fetchOnce(ctx, q, maxBlobBytes)
	refused, isRefusal := errors.AsType[*refusal](err)
	if !isRefusal || q.filter == "" {
		return p, err
	}
	if err := r.open(ctx); err != nil {
		return nil, err
	}
	filter := q.filter
	q.filter = ""
	p, err = r.fetchOnce(ctx, q, maxBlobBytes)
	if err == nil && !refused.isServerFault() {
		r.hints.rememberRefusal(filter)
	}
	return p, err
}

func (r *remote) withUsableFilter(s session, q query) query {
	if !s.offersFilter() || r.hints.refuses(q.filter) {
		q.filter = ""
	}
	return q
}

// fetchOnce uses up the open session.
func (r *remote) fetchOnce(ctx context.Context, q query, maxBlobBytes int64) (*pack, error) {
	defer r.close()
	p, err := r.receivePack(ctx, r.session, q, maxBlobBytes)
	if err != nil {
		r.hints.forgetFeatures()
	}
	return p, err
}

func (r *remote) receivePack(ctx context.Context, s session, q query, maxBlobBytes int64) (*pack, error) {
	stream, err := s.fetch(ctx, q)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	p, err := readPack(stream, r.maxBytes, maxBlobBytes)
	if err != nil {
		return nil, err
	}
	p.lacksLargeBlobs = p.lacksLargeBlobs || q.filter == smallBlobs
	return p, nil
}

// open starts a session unless one is at hand.
func (r *remote) open(ctx context.Context) error {
	if r.conn != nil {
		return nil
	}
	conn, err := r.dial()
	if err != nil {
		return err
	}
	r.conn = conn
	if features, known := r.hints.features(); known {
		r.session, r.isAssumed = protocol2{conn, features}, true
		return nil
	}
	return r.handshake(ctx)
}

func (r *remote) handshake(ctx context.Context) error {
	s, err := handshake(ctx, r.conn)
	if err != nil {
		r.close()
		return err
	}
	r.session, r.isAssumed = s, false
	// Without the advertisement, a push takes two HTTP requests in either protocol.
	if s, ok := s.(protocol2); ok && r.conn.canSkipAdvertisement() {
		r.hints.rememberFeatures(s.offers)
	}
	return nil
}

func (r *remote) close() {
	if r.conn != nil {
		r.conn.close()
		r.conn = nil
	}
}
