package worker

import (
	"context"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/describe"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/inspect"
	"github.com/deltaset/deltaset/internal/subject"
	"github.com/deltaset/deltaset/render"
)

// A snapshot is a set as of one evaluation. Its runner takes it between two events, and the rest is done elsewhere.
type snapshot struct {
	set     *argo.Set
	summary desired.Summary
	rows    iter.Seq[render.Row]
}

// evaluationWait is how long a question waits for a set that is being evaluated.
const evaluationWait = 5 * time.Second

// snapshot returns nil for a set that is too busy, or has gone.
func (r *runner) snapshot(ctx context.Context) *snapshot {
	ctx, cancel := context.WithTimeout(ctx, evaluationWait)
	defer cancel()
	taken := make(chan *snapshot, 1)
	select {
	case r.snapshots <- taken:
		return <-taken
	case <-r.stopped:
	case <-ctx.Done():
	}
	return nil
}

func (w *worker) answer(ctx context.Context, question inspect.Question) (answer inspect.Answer) {
	if question.Topic == inspect.AboutQuota {
		return w.Metrics.Spending.Answer(w.clock.Now())
	}
	w.mu.Lock()
	runners := slices.Collect(maps.Values(w.runners))
	w.mu.Unlock()
	var found []labelledRow
	about := subject.Parse(question.Subject)
	for _, r := range runners {
		name := r.set.Load().Key()
		if question.Set != "" && question.Set != name {
			continue
		}
		var s *snapshot
		if question.Topic != inspect.AboutSets {
			if s = r.snapshot(ctx); s == nil {
				continue // whoever asks says that it is missing
			}
		}
		answer.Sets = append(answer.Sets, inspect.Set{Name: name})
		switch before := len(found); {
		case question.Topic == inspect.AboutSets:
		case question.Topic == inspect.AboutPulls:
			answer.Notes = s.notes(ctx)
		case question.Subject == "":
			found = s.appendRows(ctx, found, question.Filter, func(row render.Row) bool { return shows(question.Show, row) })
		default:
			matches := func(row render.Row) bool { return about.Matches(s.set, row.Application, row.Origin) }
			if found = s.appendRows(ctx, found, "", matches); len(found) == before {
				answer.Because = append(answer.Because, about.WhyAbsent(s.set, s.summary, r.view.Keys(), r.view.NameOf)...)
			}
		}
	}
	slices.SortFunc(found, func(a, b labelledRow) int { return a.order.Compare(b.order) })
	answer.Total = len(found)
	for _, row := range inspect.Page(found, question.Offset, question.Limit) {
		answer.Rows = append(answer.Rows, describe.Row(row.set, *row.Row, about))
	}
	if ctx.Err() != nil {
		return inspect.Answer{Error: "the worker is too busy to go through the rows; ask again shortly"}
	}
	return answer
}

func shows(chosen inspect.Show, row render.Row) bool {
	switch chosen {
	case inspect.ShowDropped:
		return row.Dropped != ""
	case inspect.ShowFailed:
		return describe.State(row) == inspect.Failed
	}
	return !row.IsUnconcerned()
}

type labelledRow struct {
	*render.Row
	set   *argo.Set
	order inspect.Place
}

// each takes turns with long evaluations, so that a core is always free for events.
func (s *snapshot) each(ctx context.Context, do func(render.Row)) {
	ctx, done := context.WithCancel(ctx)
	defer done()
	checkpoint := busyCores.takeTurns(ctx)
	for row := range s.rows {
		if checkpoint() != nil {
			return
		}
		do(row)
	}
}

func (s *snapshot) appendRows(
	ctx context.Context, found []labelledRow, filter string, keep func(render.Row) bool,
) []labelledRow {
	set, filter := s.set.Key(), strings.ToLower(filter)
	s.each(ctx, func(row render.Row) {
		if !keep(row) {
			return
		}
		order := inspect.Place{Set: set, Key: row.Key, Labels: row.Labels(), Name: row.Application.String()}
		if filter == "" || strings.Contains(strings.ToLower(strings.Join(order.Labels, " ")+" "+order.Name), filter) {
			found = append(found, labelledRow{new(row), s.set, order})
		}
	})
	return found
}

func (s *snapshot) notes(ctx context.Context) (notes []inspect.PullNote) {
	seen := map[inspect.PullNote]bool{} // in a matrix, many rows say the same of one pull request
	s.each(ctx, func(row render.Row) {
		if note, exists := row.Note(); exists && !seen[note] {
			notes, seen[note] = append(notes, note), true
		}
	})
	return notes
}
