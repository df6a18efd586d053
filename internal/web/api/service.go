// Package api puts together the answers of the stages and what the queue stores, serves them as JSON, and fetches them.
package api

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/deltaset/deltaset/internal/history"
	"github.com/deltaset/deltaset/internal/inspect"
	"github.com/deltaset/deltaset/queue"
)

// Limits on the length of a page.
const (
	DefaultLimit = 100
	MaxLimit     = 1000
)

// A Page is the part of a list that is wanted.
type Page struct {
	// Cursor is the Next of the page before.
	Cursor string
	Limit  int
}

// offset is for the lists that are put together anew for each page.
func (p Page) offset() (int, error) {
	offset, err := strconv.Atoi(cmp.Or(p.Cursor, "0"))
	if err != nil || offset < 0 || offset > 1<<30 {
		return 0, queue.ErrCursor
	}
	return offset, nil
}

func (p Page) next(offset, total int) string {
	if offset+p.Limit >= total {
		return ""
	}
	return strconv.Itoa(offset + p.Limit)
}

var (
	// ErrNotFound says that every stage has answered, and none knows what was named.
	ErrNotFound = errors.New("not found")
	// ErrSilent says that no stage has answered.
	ErrSilent = errors.New("neither the writer nor a worker answers; check that deltaset is running")
)

// A Service answers from a queue. It makes no call to a forge or a cluster.
type Service struct{ Queue *queue.Queue }

// answers are those of all stages to one question.
type answers struct {
	writer     *inspect.Answer
	workers    []inspect.Answer
	allWorkers bool
	// ofSets says that the workers were asked about sets, so that each must have been spoken of.
	ofSets bool
}

func (s Service) askWorkers(ctx context.Context, question inspect.Question, into *answers) (err error) {
	var isEnough func(inspect.Answer) bool
	if question.Set != "" {
		isEnough = inspect.Answer.HasSets
	}
	into.ofSets = question.Topic != inspect.AboutQuota
	into.workers, into.allWorkers, err = s.Queue.Ask(ctx, inspect.Workers, question, isEnough)
	return err
}

func (s Service) askWriter(ctx context.Context, question inspect.Question, into *answers) error {
	got, _, err := s.Queue.Ask(ctx, inspect.Writer, question, nil)
	if len(got) > 0 {
		into.writer = &got[0]
	}
	return err
}

func (s Service) askAll(ctx context.Context, question inspect.Question) (got answers, err error) {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.askWorkers(ctx, question, &got) })
	group.Go(func() error { return s.askWriter(ctx, question, &got) })
	err = group.Wait()
	return got, cmp.Or(err, got.silence())
}

func (a answers) silence() error {
	if a.writer == nil && len(a.workers) == 0 {
		return ErrSilent
	}
	return nil
}

// served returns the sets of which a worker has spoken.
func (a answers) served() map[string]bool {
	served := map[string]bool{}
	for _, answer := range a.workers {
		for _, set := range answer.Sets {
			served[set.Name] = true
		}
	}
	return served
}

func (a answers) missing() inspect.Missing {
	missing := inspect.Missing{Writer: a.writer == nil, Workers: !a.allWorkers}
	if served := a.served(); a.writer != nil && a.ofSets {
		for _, set := range a.writer.Sets {
			if !served[set.Name] {
				missing.Sets = append(missing.Sets, set.Name)
			}
		}
	}
	slices.Sort(missing.Sets)
	return missing
}

// History needs no stage to answer.
func (s Service) History(ctx context.Context, chosen history.Query, page Page) (inspect.History, error) {
	entries, next, err := s.Queue.History(ctx, chosen, page.Cursor, page.Limit)
	return inspect.History{Entries: append([]history.Entry{}, entries...), Next: next}, err
}
