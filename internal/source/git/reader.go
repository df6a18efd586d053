// Package git reads commits into immutable snapshots in memory, with no checkout and no git binary.
package git

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/go-git/go-git/v5/plumbing/transport"
	"golang.org/x/sync/semaphore"
	"k8s.io/apimachinery/pkg/util/cache"

	"github.com/deltaset/deltaset/internal/fact"
)

const (
	maxConcurrentReads = 16
	maxUnpackedBytes   = 512 << 20
	maxTreeDepth       = 256
	// readTimeout keeps a server that stalls from holding one of the concurrent reads for good.
	readTimeout = 5 * time.Minute
)

// Auth is how to reach a repository and prove who is asking. It is comparable.
type Auth struct {
	Username, Password, BearerToken string
	// SSHKey is PEM. KnownHosts is the text of Argo CD's ssh_known_hosts.
	SSHKey, KnownHosts string
	// CA, ClientCert and ClientKey are PEM. CA is trusted in addition to the system's roots.
	CA, ClientCert, ClientKey string
	// Insecure skips the verification of TLS certificates and SSH host keys.
	Insecure bool
	// Proxy and NoProxy override the environment's.
	Proxy, NoProxy string
}

// A Reader reads remote repositories. It keeps no content, so nothing passes from one caller to another.
type Reader struct {
	transports *transports
	hints      *cache.LRUExpireCache
	slots      *semaphore.Weighted
	maxBytes   int64
}

// NewReader returns a Reader that sends HTTP through base, or through a clone of it where an Auth needs one.
func NewReader(base *http.Transport) *Reader {
	return &Reader{
		transports: &transports{base: base, clones: map[Auth]*http.Transport{}},
		hints:      cache.NewLRUExpireCache(maxHints),
		slots:      semaphore.NewWeighted(maxConcurrentReads),
		maxBytes:   maxUnpackedBytes,
	}
}

// Read returns the commit that revision names. It is safe for concurrent use.
//
// previous is nil or the result of an earlier Read of the same repository. It is returned itself if the revision still
// names its commit, and otherwise shares its unchanged objects with the result. Either way the server must accept auth.
// A tree's Data holds its encoding in git, against which the next fetch's deltas are resolved.
// With an auditor, the result is always a new Snapshot, and has an Audit.
// announced are the commits that pushes have named since. They bear on how long the read takes, and on nothing else.
func (r *Reader) Read(
	ctx context.Context, url, revision string, auth Auth, previous *fact.Snapshot, auditor *auditor, announced ...string,
) (*fact.Snapshot, error) {
	address, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	if err := r.slots.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer r.slots.Release(1)
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()

	remote := &remote{
		dial:     func() (connection, error) { return r.dial(ctx, address, auth) },
		hints:    hints{r.hints, location{withoutUser(address), auth.Proxy}},
		maxBytes: r.maxBytes,
		auditor:  auditor,
	}
	defer remote.close()
	if len(announced) > 0 {
		defer remote.startPrefetch(ctx, announced[len(announced)-1], previous)()
	}
	snapshot, err := remote.read(ctx, revision, previous)
	if err == nil {
		snapshot, err = remote.withAudit(ctx, snapshot, previous)
	}
	if err != nil {
		if ctx.Err() != nil {
			err = ctx.Err()
		}
		return nil, fmt.Errorf("reading %s: %w", withoutUser(address), explain(err))
	}
	return snapshot, nil
}

func (r *Reader) dial(ctx context.Context, address *url.URL, auth Auth) (connection, error) {
	if address.Scheme == "ssh" {
		return dialSSH(ctx, address, auth)
	}
	roundTripper, err := r.transports.get(auth)
	if err != nil {
		return nil, err
	}
	return &httpConnection{transport: roundTripper, auth: auth, address: address, current: withoutUser(address)}, nil
}

// explain says what to do.
func explain(err error) error {
	for _, denial := range []error{
		transport.ErrRepositoryNotFound, transport.ErrAuthenticationRequired, transport.ErrAuthorizationFailed,
	} {
		if errors.Is(err, denial) {
			return fmt.Errorf("%w: check the URL, and that a repository Secret holds credentials that can read it", denial)
		}
	}
	if errors.Is(err, transport.ErrEmptyRemoteRepository) {
		return fmt.Errorf("%w: push a commit to it", err)
	}
	return err
}
