package explain

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/command"
	"github.com/deltaset/deltaset/internal/command/workspace"
	"github.com/deltaset/deltaset/internal/describe"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/history"
	"github.com/deltaset/deltaset/internal/inspect"
	"github.com/deltaset/deltaset/internal/subject"
	"github.com/deltaset/deltaset/queue"
	"github.com/deltaset/deltaset/render"
	"github.com/deltaset/deltaset/worker"
)

func afresh(ctx context.Context, o *Options, about subject.Subject, paths []string) error {
	o.Render.Explain = true
	w, err := workspace.OpenWithSets(ctx, &o.Options, paths)
	if err != nil {
		return err
	}
	e := &explainer{Workspace: w, subject: about}
	if o.History != nil {
		if e.queue, err = command.VisitQueue(ctx, *o.History); err != nil {
			return err
		}
		defer e.queue.Close()
		w.Stored = func(ctx context.Context, set *argo.Set) ([]desired.Record, error) {
			return e.queue.Records(ctx, string(set.UID))
		}
	}
	narrowed := narrowingFor(about, w.Sets)
	if narrowed != nil {
		w.WrapSource = narrowed.apply
	}
	found, err := e.explain(ctx)
	partial := err == nil && narrowed != nil && narrowed.hid.Load()
	isRepository := func(result worker.Result) bool { return about.IsRepository(result.Read) }
	if partial && (e.needsEveryRow || !slices.ContainsFunc(w.Results, isRepository)) {
		w.WrapSource, partial = nil, false
		found, err = e.explain(ctx)
	}
	if err == nil {
		err = cmp.Or(o.print(found, about), w.PrintWarnings())
	}
	if partial {
		fmt.Fprintf(o.ErrOrStderr(), "note: only %s was read, so rows that begin at another repository, and clashes "+
			"with their names, are not shown; to read everything, ask by the Application's name\n", about.Repo)
	}
	return err
}

type explainer struct {
	*workspace.Workspace
	subject subject.Subject
	queue   *queue.Queue
	// needsEveryRow says that the answer depends on what whole sets give, as the brake and a move do.
	needsEveryRow bool
}

func (e *explainer) explain(ctx context.Context) (found inspect.Rows, err error) {
	if err := e.Evaluate(ctx); err != nil {
		return found, err
	}
	found.Rows = []inspect.Row{}
	for _, result := range e.Results {
		stored := map[desired.Key]desired.Record{}
		if e.Stored != nil {
			records, err := e.Stored(ctx, result.Set)
			if err != nil {
				return found, err
			}
			for _, record := range records {
				stored[record.Key] = record
			}
		}
		found.Rows = append(found.Rows, e.rowsOf(ctx, result, stored)...)
	}
	if found.Total = len(found.Rows); found.Total == 0 {
		for _, result := range e.Results {
			found.Because = append(found.Because, e.subject.WhyAbsent(result.Set, result.Summary, result.Read, e.NameOf)...)
		}
		found.Because = subject.Because(found.Because)
	}
	return found, nil
}

func (e *explainer) rowsOf(
	ctx context.Context, result worker.Result, stored map[desired.Key]desired.Record,
) (rows []inspect.Row) {
	explained := map[desired.Key]bool{}
	add := func(row render.Row) {
		record, described := stored[row.Application], describe.Row(result.Set, row, e.subject)
		described.Commit, described.Waiting = e.commits(ctx, result.Set, row, record)
		described.Rollout, described.State = e.rollout(result, row.Application), "" // only a writer knows that
		if record.State != "" {
			described.Cause = history.CauseOf(&record)
		}
		rows, explained[row.Application] = append(rows, described), true
	}
	for _, row := range result.Rows {
		if e.subject.Matches(result.Set, row.Application, row.Origin) {
			if row.Frozen == "" && row.Application.Name != "" {
				row.Frozen = e.whyUnwritten(ctx, result, row.Application)
			}
			add(row)
		}
	}
	for key, record := range stored {
		if record.State.Wanted() && !explained[key] && e.subject.Matches(result.Set, key, record.Origin) {
			add(render.Row{Key: record.Row, Origin: record.Origin, Application: key, Frozen: e.whyLeft(ctx, result, key)})
		}
	}
	name := e.subject.Application
	if len(rows) == 0 && e.subject.Names(result.Set, name) && e.ownsOrHolds(ctx, result.Set, name) {
		add(render.Row{Application: name, Frozen: e.whyLeft(ctx, result, name)})
	}
	return rows
}

// commits returns the commit that an Application has and, under waitForCheck, the newer one that has not passed.
func (e *explainer) commits(
	ctx context.Context, set *argo.Set, row render.Row, record desired.Record,
) (commit, waiting string) {
	pull := row.Origin.Pull
	commit = cmp.Or(record.Origin.Commit, row.Origin.Commit)
	newest := e.NewestCommit(pull)
	if row.Params == nil && workspace.Waits(record.Origin) {
		return "", "" // the row is gone, and its record has only the commit that waited
	}
	if row.Params == nil || row.Application.Name == "" || newest == "" || newest == pull.Head {
		return commit, ""
	}
	switch {
	case !workspace.Waits(row.Origin):
		commit = pull.Head
	case e.HasNoApplication(ctx, set, row.Application):
		commit = "none: the Application does not exist yet"
	default:
		commit = "not known: if the Application exists, it stays at the last one that passed"
		if e.queue == nil {
			commit += ", which --data-dir or --nats-url shows"
		}
	}
	note, _ := row.Note()
	return commit, inspect.Check{Commit: newest, Failed: note.Check.Failed}.String()
}
