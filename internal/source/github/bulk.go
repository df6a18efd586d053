package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/source/budget"
	"github.com/deltaset/deltaset/internal/source/forge"
)

const (
	// GitHub ends a query after 10 s, and a repository is reported to take about 0.1 s.
	reposPerQuery = 25
	// gatherTime lets the reads that one evaluation or one check asks for share a query.
	gatherTime = 20 * time.Millisecond
	// After this, queries that were made smaller or given up are tried at their full size again.
	sizePeriod = 10 * time.Minute
)

// A bulkReader answers the reads that wait at one time with GraphQL queries, one query at a time.
//
// It keeps no answer. Each comes from a query that left after its read began, so none is older than what was known.
type bulkReader struct {
	client *Client
	limits *limits

	mu      sync.Mutex
	waiting budget.WaitingList[repoName]
	reads   map[repoName][]*bulkRead
	running bool
	// size is how many repositories a query may name before sizeUntil.
	size      int
	sizeUntil time.Time

	// These belong to the goroutine that runs the queries.
	oldSchema bool
	logins    map[actor]string
}

type repoName struct{ owner, name string }

// A bulkRead waits for the value of a fact, or for nil.
type bulkRead struct {
	ctx   context.Context //nolint:containedctx // the query is shared, and ends when all of its reads have
	key   fact.Key
	last  fact.Value
	value chan fact.Value
}

// A repoReads is all the reads of one repository that a query answers.
type repoReads struct {
	repoName
	reads []*bulkRead
}

func newBulkReader(client *Client, limits *limits) *bulkReader {
	return &bulkReader{client: client, limits: limits, reads: map[repoName][]*bulkRead{}, logins: map[actor]string{}}
}

// read returns nil for what is better read over REST, and for whatever GraphQL does not answer whole.
func (b *bulkReader) read(ctx context.Context, repo fact.Repo, key fact.Key, last fact.Value) fact.Value {
	if pulls, _ := last.(fact.PullList); len(pulls.Open) > pullsPerRepo || pulls.Missing || b.currentSize() < 2 {
		return nil
	}
	read := &bulkRead{ctx, key, last, make(chan fact.Value, 1)}
	b.add(repoReads{repoName{repo.Owner, repo.Name}, []*bulkRead{read}})
	select {
	case value := <-read.value:
		return value
	case <-ctx.Done():
		return nil
	}
}

func (b *bulkReader) add(repo repoReads) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, read := range repo.reads {
		b.waiting.Add(source.TurnOf(read.ctx), repo.repoName)
	}
	b.reads[repo.repoName] = append(b.reads[repo.repoName], repo.reads...)
	if !b.running {
		b.running = true
		go b.run()
	}
}

func (b *bulkReader) run() {
	for {
		size := b.currentSize()
		if b.waitingRepos() < size {
			clock.Sleep(context.Background(), nil, gatherTime) // it is this machine's work that it waits for
		}
		turn, batch := b.take(size)
		if len(batch) == 0 {
			return
		}
		// One repository is as cheap over REST, which gives an ETag for the next time.
		if len(batch) == 1 || !b.limits.ReservedUntil(graphQLPoints, turn.Priority).IsZero() {
			leaveToREST(batch)
			continue
		}
		b.answer(turn, batch)
	}
}

func (b *bulkReader) waitingRepos() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.reads)
}

// take returns the repositories whose turn it is, and the first of those turns. With none, the reader has stopped.
func (b *bulkReader) take(size int) (first source.Turn, batch []repoReads) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for len(b.waiting) > 0 && len(batch) < size {
		turn, repo := b.waiting.First()
		b.waiting.DropFirst()
		reads := slices.DeleteFunc(b.reads[repo], func(read *bulkRead) bool { return read.ctx.Err() != nil })
		delete(b.reads, repo)
		if len(batch) == 0 {
			first = turn
		}
		if len(reads) > 0 {
			batch = append(batch, repoReads{repo, reads})
		}
	}
	b.running = len(batch) > 0
	return first, batch
}

func (b *bulkReader) currentSize() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.limits.clock.Now().Before(b.sizeUntil) {
		return b.size
	}
	return reposPerQuery
}

func (b *bulkReader) limitSize(size int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.size, b.sizeUntil = max(size, 1), b.limits.clock.Now().Add(sizePeriod)
}

func leaveToREST(batch []repoReads) {
	for _, repo := range batch {
		for _, read := range repo.reads {
			read.value <- nil
		}
	}
}

// answer sends one query, and answers its reads or has them wait for a query that may do better.
func (b *bulkReader) answer(turn source.Turn, batch []repoReads) {
	ctx, cancel := contextOf(turn, batch)
	defer cancel()
	result, err := b.send(ctx, newQuery(batch, b.oldSchema))
	switch {
	case errors.Is(err, errInvalidQuery) && !b.oldSchema:
		b.oldSchema = true
	case forge.HasStatus(err, http.StatusForbidden) && b.client.auth.isYoung():
		clock.Sleep(ctx, b.limits.clock, youngTokenRetry)
	case errors.Is(err, errInvalidQuery), errors.Is(err, source.ErrLasting),
		forge.HasStatus(err, http.StatusNotImplemented):
		b.limitSize(1)
	case errors.Is(err, errTooCostly),
		forge.HasStatus(err, http.StatusBadGateway), forge.HasStatus(err, http.StatusGatewayTimeout):
		b.limitSize(b.currentSize() / 2)
	case err != nil:
		leaveToREST(batch) // which meets the same trouble, and reports it
		return
	default:
		if result.tooCostly() > 1 {
			b.limitSize(b.currentSize() / 2)
		}
		for i, repo := range batch {
			found := result.repo(i, repo)
			for _, read := range repo.reads {
				read.value <- found.valueOf(read, func(pull bulkPull) string { return b.login(ctx, repo.repoName, pull) })
			}
		}
		return
	}
	for _, repo := range batch {
		b.add(repo)
	}
}

// contextOf returns a context that ends once no read of a batch waits any more.
func contextOf(turn source.Turn, batch []repoReads) (context.Context, context.CancelFunc) {
	var reads []*bulkRead
	for _, repo := range batch {
		reads = append(reads, repo.reads...)
	}
	shared := source.Spender{Trigger: source.SpenderOf(reads[0].ctx).Trigger}
	for _, read := range reads {
		shared.Sets = append(shared.Sets, source.SpenderOf(read.ctx).Sets...)
	}
	ctx, cancel := context.WithCancel(source.WithSpender(source.WithTurn(context.Background(), turn), shared))
	var ended atomic.Int64
	for _, read := range reads {
		context.AfterFunc(read.ctx, func() {
			if ended.Add(1) == int64(len(reads)) {
				cancel()
			}
		})
	}
	return ctx, cancel
}

func (b *bulkReader) send(ctx context.Context, q query) (*queryResult, error) {
	// On an Enterprise Server it is /api/graphql, beside /api/v3.
	address := strings.TrimSuffix(b.client.auth.base.String(), "v3/") + "graphql"
	req, err := b.client.rest.NewRequest(http.MethodPost, address, q)
	if err != nil {
		return nil, err
	}
	var result queryResult
	resp, err := b.client.rest.Do(ctx, req, &result)
	switch {
	case err != nil && statusOf(resp) == http.StatusOK:
		return nil, errInvalidQuery // something else answers at that address
	case err != nil:
		return nil, failureOf(resp, err)
	case result.isLimited():
		return nil, b.limits.limited(graphQLPoints, resp.Header)
	}
	b.limits.spent(ctx, graphQLPoints, result.cost())
	return &result, result.failure()
}

// login returns the name that REST gives a pull request's author, or "". A bot's differs from GraphQL's, by no rule.
func (b *bulkReader) login(ctx context.Context, repo repoName, pull bulkPull) string {
	author := pull.Author
	if author.Type == "User" || author.Login == "" {
		return author.Login
	}
	if b.logins[author] == "" {
		// This must not wait for the REST quota, since every query would wait with it.
		ctx = source.WithTurn(ctx, source.Turn{Priority: source.Initial, Number: source.TurnOf(ctx).Number})
		path := fmt.Sprintf("repos/%s/pulls/%d", forge.Escape(repo.owner, repo.name), pull.Number)
		if found, _, err := forge.Get[wirePull](ctx, forge.NewRead(b.client), path); err == nil && found.URL == pull.URL {
			b.logins[author] = found.Author
		}
	}
	return b.logins[author]
}
