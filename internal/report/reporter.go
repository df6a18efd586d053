package report

import (
	"context"
	"errors"
	"math"
	"sync"
	"time"

	"github.com/rs/zerolog"
	"k8s.io/client-go/util/workqueue"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/nested"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/tmpl"
)

const (
	maxBackoff = 5 * time.Minute
	// maxFailures ends the retries for a pull request that its set no longer has, as when the repository is gone.
	maxFailures = 20
)

// A Reporter writes the comments. It is safe for concurrent use.
type Reporter struct {
	commenterOf func(fact.Repo) (source.Commenter, error)
	clock       clock.Clock
	log         zerolog.Logger
	// queue hands each repository to one goroutine at a time.
	queue             workqueue.TypedDelayingInterface[fact.Repo]
	writeGap, backoff time.Duration

	mu       sync.Mutex
	sets     nested.Map[string, Pull, *comment]
	backlogs map[fact.Repo]*backlog
	authors  map[source.Commenter]*author
}

// A comment belongs to one set and pull request.
type comment struct {
	set  string
	pull Pull

	// These are guarded by the Reporter.
	want         draft
	proof        string
	live, queued bool

	// These belong to the goroutine that has the repository.
	posted   *source.Comment
	failures int
}

// A backlog is one repository's comments that may differ from their drafts. Retries share one backoff, so that
// a failing repository costs little however many pull requests it has. First attempts do not wait for it.
type backlog struct {
	fresh, failed []*comment
	backoff       time.Duration
	retryAt       time.Time
}

// New returns a Reporter that writes with the credential that reads each pull request.
func New(commenterOf func(fact.Repo) (source.Commenter, error), c clock.Clock, log zerolog.Logger) *Reporter {
	return &Reporter{
		commenterOf: commenterOf, clock: clock.OrReal(c), log: log, writeGap: time.Second, backoff: time.Second,
		queue: workqueue.NewTypedDelayingQueueWithConfig(workqueue.TypedDelayingQueueConfig[fact.Repo]{Clock: c}),
		sets:  map[string]map[Pull]*comment{}, backlogs: map[fact.Repo]*backlog{}, authors: map[source.Commenter]*author{},
	}
}

// Update gives the whole current picture of a set, and never waits for GitHub.
// The comment of a pull request that is absent is left as it is, once a pending write is done.
func (r *Reporter) Update(set *argo.Set, pulls map[Pull]State) {
	key, idleFor := set.Key(), tmpl.PolicyText(set, "idleFor")
	drafts := make(map[Pull]draft, len(pulls))
	for pull, state := range pulls {
		drafts[pull] = compose(key, idleFor, state, r.clock.Now())
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for pull, want := range drafts {
		if r.sets[key][pull] == nil {
			r.sets.Put(key, pull, &comment{set: key, pull: pull})
		}
		if c := r.sets[key][pull]; c.want != want {
			c.want, c.proof = want, proofOf(set, pull)
			r.enqueue(c)
		}
	}
	for pull, c := range r.sets[key] {
		c.live = drafts[pull].creates
		if !c.live && !c.queued {
			r.sets.Delete(key, pull)
		}
	}
}

// Forget has the comments of a set say that it was deleted or, if it no longer asks for them, that it has stopped.
func (r *Reporter) Forget(set *argo.Set) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, c := range r.sets[set.Key()] {
		if c.live {
			c.want, c.live = finalDraft(set), false
			r.enqueue(c)
		}
	}
}

// Run writes comments until ctx ends. A Reporter runs only once.
func (r *Reporter) Run(ctx context.Context) {
	context.AfterFunc(ctx, r.queue.ShutDown)
	// Unlike the default, this priority fails under a rate limit, so paced writes never pile up and leave together.
	// Comments have a slow pace of their own, so they need not wait for a start.
	ctx = source.WithTurn(ctx, source.Turn{Priority: source.Initial, Number: math.MaxUint64})
	var running sync.WaitGroup
	defer running.Wait()
	for {
		repo, stopped := r.queue.Get()
		if stopped {
			return
		}
		running.Go(func() {
			defer r.queue.Done(repo)
			for c := r.next(repo); c != nil; c = r.next(repo) {
				shown, err := r.publish(ctx, c)
				if ctx.Err() != nil {
					return
				}
				if err != nil {
					r.log.Warn().Err(err).Str("set", c.set).Str("repo", repo.FullName()).Int("pull", c.pull.Number).
						Msg("could not comment on the pull request")
				}
				r.finish(c, shown, err)
			}
		})
	}
}

func (r *Reporter) enqueue(c *comment) {
	if c.queued {
		return
	}
	repo := c.pull.Repo
	if r.backlogs[repo] == nil {
		r.backlogs[repo] = &backlog{}
	}
	c.queued, r.backlogs[repo].fresh = true, append(r.backlogs[repo].fresh, c)
	r.queue.Add(repo)
}

// next takes a comment that is due, if the repository has one.
func (r *Reporter) next(repo fact.Repo) (c *comment) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch b := r.backlogs[repo]; {
	case b == nil:
	case len(b.fresh) > 0:
		c, b.fresh = b.fresh[0], b.fresh[1:]
	case len(b.failed) == 0:
		delete(r.backlogs, repo)
	case r.clock.Now().Before(b.retryAt):
		r.queue.AddAfter(repo, -r.clock.Since(b.retryAt))
	default:
		c, b.failed = b.failed[0], b.failed[1:]
	}
	return c
}

func (r *Reporter) finish(c *comment, shown draft, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	b := r.backlogs[c.pull.Repo]
	if err != nil && (c.live || c.failures < maxFailures) {
		if now := r.clock.Now(); !now.Before(b.retryAt) {
			b.backoff = min(max(2*b.backoff, r.backoff), maxBackoff)
			b.retryAt = now.Add(b.backoff)
		}
		if limit, limited := errors.AsType[*source.LimitError](err); limited {
			b.retryAt = limit.Until
		}
		c.failures++
		b.failed = append(b.failed, c)
		return
	}
	if err == nil && c.failures > 0 {
		c.failures, b.backoff = 0, 0
	}
	c.queued = false
	switch {
	case err == nil && c.want != shown:
		r.enqueue(c)
	case !c.live && r.sets[c.set][c.pull] == c:
		r.sets.Delete(c.set, c.pull)
	}
}

// wanted returns a comment's latest draft, and how its text is to begin.
func (r *Reporter) wanted(c *comment) (draft, source.Marks) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return c.want, source.Marks{Marker: marker(c.set), Proof: c.proof}
}

func (r *Reporter) isLive(set string, pull Pull) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	c := r.sets[set][pull]
	return c != nil && c.live
}
