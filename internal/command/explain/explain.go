// Package explain says why an Application exists, or why a pull request, repository or file has none.
package explain

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/command"
	"github.com/deltaset/deltaset/internal/command/workspace"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/terminal"
	"github.com/deltaset/deltaset/queue"
	"github.com/deltaset/deltaset/render"
	"github.com/deltaset/deltaset/worker"
)

// Run explains a subject. history, if set, names a queue that knows the deliveries.
func Run(ctx context.Context, o *workspace.Options, history *queue.Options, about string, paths []string) error {
	o.Render.Explain = true
	w, err := workspace.OpenWithSets(ctx, o, paths)
	if err != nil {
		return err
	}
	e := &explainer{Workspace: w, subject: parseSubject(about)}
	if history != nil {
		if e.queue, err = command.VisitQueue(ctx, *history); err != nil {
			return err
		}
		defer e.queue.Close()
		w.Stored = func(ctx context.Context, set *argo.Set) ([]desired.Record, error) {
			return e.queue.Records(ctx, string(set.UID))
		}
	}
	narrowed := narrowingFor(e.subject, w.Sets)
	if narrowed != nil {
		w.WrapSource = narrowed.apply
	}
	err = e.explain(ctx)
	partial := err == nil && narrowed != nil && narrowed.hid.Load()
	if partial && (e.needsEveryRow || !e.subject.isRepository(w.Results)) {
		w.WrapSource, partial = nil, false
		err = e.explain(ctx)
	}
	fmt.Fprint(o.OutOrStdout(), e.out)
	if err == nil {
		err = w.PrintWarnings()
	}
	if partial {
		fmt.Fprintf(o.ErrOrStderr(), "note: only %s was read, so rows that begin at another repository, and clashes "+
			"with their names, are not shown; to read everything, ask by the Application's name\n", e.subject.repo)
	}
	return err
}

type explainer struct {
	*workspace.Workspace
	out     *strings.Builder
	subject subject
	queue   *queue.Queue
	// needsEveryRow says that the answer depends on what whole sets give, as the brake and a move do.
	needsEveryRow bool
}

func (e *explainer) line(label, text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintf(e.out, "  %-12s %s\n", label, strings.TrimRight(terminal.Line(line), " "))
		label = ""
	}
}

func (e *explainer) explain(ctx context.Context) error {
	e.out = &strings.Builder{}
	if err := e.Evaluate(ctx); err != nil {
		return err
	}
	found := false
	for _, result := range e.Results {
		stored := map[desired.Key]desired.Record{}
		if e.Stored != nil {
			records, err := e.Stored(ctx, result.Set)
			if err != nil {
				return err
			}
			for _, record := range records {
				stored[record.Key] = record
			}
		}
		explained := map[desired.Key]bool{}
		for _, row := range result.Rows {
			if e.subject.matches(result.Set, row.Application, row.Origin, row.Application.Name != "") {
				if row.Frozen == "" && row.Application.Name != "" {
					row.Frozen = e.whyUnwritten(ctx, result, row.Application)
				}
				e.row(ctx, result, row, stored[row.Application])
				explained[row.Application] = true
			}
		}
		for _, record := range stored {
			isLeft := record.State.Wanted() && !explained[record.Key]
			if isLeft && e.subject.matches(result.Set, record.Key, record.Origin, true) {
				row := render.Row{Key: record.Row, Origin: record.Origin, Application: record.Key}
				row.Frozen = e.whyLeft(ctx, result, record.Key)
				e.row(ctx, result, row, record)
				explained[record.Key] = true
			}
		}
		name := e.subject.application
		if len(explained) == 0 && e.subject.names(result.Set, name) && e.ownsOrHolds(ctx, result.Set, name) {
			e.row(ctx, result, render.Row{Application: name, Frozen: e.whyLeft(ctx, result, name)}, stored[name])
			explained[name] = true
		}
		found = found || len(explained) > 0
	}
	if !found {
		e.nothing()
	}
	return nil
}

func (e *explainer) row(ctx context.Context, result worker.Result, row render.Row, record desired.Record) {
	origin := row.Origin
	var from []string
	for _, repo := range origin.Listed {
		from = append(from, "repository "+repo.FullName())
	}
	if origin.Pull.Number != 0 {
		from = append(from, fmt.Sprintf("pull request %s#%d", origin.Pull.RepoName(), origin.Pull.Number))
	}
	if origin.File != "" {
		from = append(from, origin.File+" in "+origin.Repo)
	}
	if row.Application.Name != "" {
		fmt.Fprintln(e.out, "Application", row.Application)
	} else {
		fmt.Fprintln(e.out, "No Application")
	}
	var params []byte
	if len(row.Params) > 0 && e.subject.names(result.Set, row.Application) {
		params, _ = yaml.Marshal(row.Params) // they come from JSON or are plain Go values
	}
	var delivery string
	if record.Cause.Delivery != "" {
		delivery = record.Cause.Delivery + ", received " + record.Cause.Received.Local().Format(time.DateTime)
	} else if record.State != "" {
		delivery = "none: a first evaluation, an edit or a periodic check last changed it"
	}
	commit, waiting := e.commits(ctx, result.Set, row, record)
	for _, entry := range [][2]string{
		{"set", result.Set.Key()}, {"row", row.Key}, {"from", strings.Join(from, ", ")},
		{"commit", commit}, {"waiting", waiting}, {"dropped by", row.Dropped},
		{"frozen", row.Frozen}, {"rollout", e.rollout(result, row.Application)},
		{"delivery", delivery}, {"parameters", string(params)},
	} {
		e.line(entry[0], entry[1])
	}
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
	return commit, newest + ", until its check passes"
}

// nothing says why no row is about the subject.
func (e *explainer) nothing() {
	fmt.Fprintf(e.out, "No row is about %s\n", e.subject.text)
	owner := cmp.Or(strings.TrimSuffix(path.Dir(e.subject.repo), "."), e.subject.repo)
	var causes []string
	for _, result := range e.Results {
		add := func(format string, args ...any) {
			causes = append(causes, result.Set.Key()+": "+fmt.Sprintf(format, args...))
		}
		if result.Summary.Unknown > 0 {
			add("its row may be among those that are unknown: %s", result.Summary.Problems[0].Message)
			continue
		}
		if result.Set.Namespace == e.subject.namespace {
			add("it gives no Application %s", e.subject.application)
		}
		for _, key := range result.Read {
			switch key := key.(type) {
			case fact.Pulls:
				if name := e.NameOf(key.Repo); strings.EqualFold(name, e.subject.repo) {
					add("it reads %s, and finds no such pull request open", key)
				} else if name == "" && e.subject.pull != 0 {
					add("it reads %s by that id, and finds none; whether that is %s, nothing says", key, e.subject.repo)
				}
			case fact.Repos:
				listed := slices.ContainsFunc(result.Read, func(other fact.Key) bool {
					branches, isBranches := other.(fact.Branches)
					return isBranches && branches.Repo.FullName() == e.subject.repo
				})
				if (key.Covers(owner) || key.IsID()) && !listed {
					add("%s is not among %s that its credential can see", e.subject.repo, key)
				}
			case fact.Git:
				if e.subject.pull == 0 && strings.ContainsAny(e.subject.text, "/.") {
					add("in %s, that path is absent, matches no pattern, or is an empty list", key)
				}
			}
		}
	}
	if len(causes) == 0 {
		causes = []string{"no set gives an Application of that name, or reads that repository"}
	}
	for _, cause := range slices.Compact(slices.Sorted(slices.Values(causes))) {
		e.line("because", cause)
	}
}
