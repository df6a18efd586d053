package api

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/inspect"
	"github.com/deltaset/deltaset/internal/subject"
)

// Rows returns those of the set namespace/name.
func (s Service) Rows(
	ctx context.Context, set string, show inspect.Show, filter string, page Page,
) (inspect.Rows, error) {
	return s.rows(ctx, inspect.Question{Set: set, Show: show, Filter: filter}, page)
}

// Explain returns the rows of all sets that are about a subject, and then the Applications that have none any more.
func (s Service) Explain(ctx context.Context, about string, page Page) (inspect.Rows, error) {
	return s.rows(ctx, inspect.Question{Subject: about}, page)
}

func (s Service) rows(ctx context.Context, question inspect.Question, page Page) (found inspect.Rows, err error) {
	offset, err := page.offset()
	if err != nil {
		return found, err
	}
	// One worker has all of a set. The page of several can come from any of them.
	skipped := 0
	if question.Set != "" {
		skipped = offset
	}
	question.Topic, question.Offset, question.Limit = inspect.AboutRows, skipped, offset-skipped+page.Limit
	got := answers{allWorkers: true}
	if question.Show != inspect.ShowLeaving {
		if err := s.askWorkers(ctx, question, &got); err != nil {
			return found, err
		}
	}
	found.Rows = []inspect.Row{}
	for _, answer := range got.workers {
		found.Rows, found.Total = append(found.Rows, answer.Rows...), found.Total+answer.Total
		found.Because = append(found.Because, answer.Because...)
	}
	slices.SortFunc(found.Rows, func(a, b inspect.Row) int { return a.Compare(b.Place) })
	found.Rows = inspect.Page(found.Rows, offset-skipped, page.Limit)

	question.Offset, question.Limit = max(offset-found.Total, 0), page.Limit-len(found.Rows)
	if err := s.addApplications(ctx, question, &found, &got); err != nil {
		return found, err
	}
	found.Missing, found.Next = got.missing(), page.next(offset, found.Total)
	switch isUnknown := len(got.served()) == 0 && got.writer != nil && !got.writer.HasSets(); {
	case question.Set != "" && isUnknown:
		return found, fmt.Errorf("%w: deltaset serves no set %q", ErrNotFound, question.Set)
	case question.Subject == "" || found.Total > 0:
		found.Because = nil
	case len(found.Because) > 0 || !found.Missing.Any():
		found.Because = subject.Because(found.Because)
	}
	return found, got.silence()
}

// addApplications adds what the writer knows of the rows, and the Applications that have none.
func (s Service) addApplications(
	ctx context.Context, question inspect.Question, found *inspect.Rows, got *answers,
) error {
	var named []*inspect.Row
	for i, row := range found.Rows {
		if row.Name != "" {
			named = append(named, &found.Rows[i])
			question.Applications = append(question.Applications, inspect.Ref{Set: row.Set, Key: desired.ParseKey(row.Name)})
		}
	}
	if err := s.askWriter(ctx, question, got); err != nil {
		return err
	}
	for i, row := range named {
		app := inspect.Application{State: inspect.Unknown}
		if got.writer != nil && i < len(got.writer.Applications) {
			app = got.writer.Applications[i]
		}
		if app.State == inspect.Held || app.State == inspect.Leaving { // the writer has the last word on those
			row.State, row.Frozen = "", ""
		}
		app.State, app.Frozen = cmp.Or(row.State, app.State), cmp.Or(row.Frozen, app.Frozen)
		row.Application = app
	}
	if got.writer != nil {
		found.Rows, found.Total = append(found.Rows, got.writer.Rows...), found.Total+got.writer.Total
	}
	return nil
}
