// Package explain says why an Application exists, or why a pull request, repository or file has none.
package explain

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/command"
	"github.com/deltaset/deltaset/internal/command/workspace"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/git"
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
	if partial {
		fmt.Fprintf(o.ErrOrStderr(), "note: only %s was read, so rows that begin at another repository, and clashes "+
			"with their names, are not shown; to read everything, ask by the Application's name\n", e.subject.repo)
	}
	return err
}

// A subject may be read in several ways at once: apps/cart is a repository or a directory.
type subject struct {
	text, repo string
	pull       int
}

var pullSubject = regexp.MustCompile(`([^/]+/[^/#]+)(?:#|/pull/)(\d+)/?$`)

func parseSubject(text string) subject {
	if match := pullSubject.FindStringSubmatch(text); match != nil {
		number, _ := strconv.Atoi(match[2])
		return subject{text, strings.ToLower(match[1]), number}
	}
	_, repo := git.Locate(text)
	text = strings.Trim(strings.TrimPrefix(text, "./"), "/")
	return subject{text: text, repo: cmp.Or(repo, strings.ToLower(text))}
}

func (s subject) matches(name desired.Key, origin desired.Origin, hasApplication bool) bool {
	_, read := git.Locate(origin.Repo)
	isSubject := func(l desired.Listed) bool { return strings.EqualFold(l.Org+"/"+l.Name, s.repo) }
	listed := slices.ContainsFunc(origin.Listed, isSubject)
	ofRepo := origin.Pull.Repo.FullName() == s.repo
	if s.pull != 0 {
		return ofRepo && origin.Pull.Number == s.pull || listed && origin.Pull.Number == 0 && !hasApplication
	}
	ofPath := origin.File != "" && strings.HasPrefix(s.text+"/", origin.File+"/")
	return name.Name == s.text || ofRepo || listed || read == s.repo || ofPath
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
		if e.queue != nil {
			records, err := e.queue.Records(ctx, string(result.Set.UID))
			if err != nil {
				return err
			}
			for _, record := range records {
				stored[record.Key] = record
			}
		}
		explained := map[desired.Key]bool{}
		for _, row := range result.Rows {
			if e.subject.matches(row.Application, row.Origin, row.Application.Name != "") {
				if row.Frozen == "" && row.Application.Name != "" {
					row.Frozen = e.whyUnwritten(ctx, result, row.Application)
				}
				e.row(result, row, stored[row.Application])
				explained[row.Application] = true
			}
		}
		for _, record := range stored {
			if record.State.Wanted() && !explained[record.Key] && e.subject.matches(record.Key, record.Origin, true) {
				why := e.whyLeft(ctx, result, record.Key)
				e.row(result, render.Row{Key: record.Row, Origin: record.Origin, Application: record.Key, Frozen: why}, record)
				explained[record.Key] = true
			}
		}
		if name := (desired.Key{Name: e.subject.text}); len(explained) == 0 && e.ownsOrHolds(ctx, result.Set, name) {
			e.row(result, render.Row{Application: name, Frozen: e.whyLeft(ctx, result, name)}, stored[name])
			explained[name] = true
		}
		found = found || len(explained) > 0
	}
	if !found {
		e.nothing()
	}
	return nil
}

func (e *explainer) row(result worker.Result, row render.Row, record desired.Record) {
	origin := row.Origin
	var from []string
	for _, repo := range origin.Listed {
		from = append(from, "repository "+repo.Org+"/"+repo.Name)
	}
	if origin.Pull.Number != 0 {
		from = append(from, fmt.Sprintf("pull request %s#%d", origin.Pull.Repo.FullName(), origin.Pull.Number))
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
	if len(row.Params) > 0 && row.Application.Name == e.subject.text {
		params, _ = yaml.Marshal(row.Params) // they come from JSON or are plain Go values
	}
	var delivery string
	if record.Cause.Delivery != "" {
		delivery = record.Cause.Delivery + ", received " + record.Cause.Received.Local().Format(time.DateTime)
	} else if record.State != "" {
		delivery = "none: a first evaluation, an edit or a periodic check last changed it"
	}
	for _, entry := range [][2]string{
		{"set", result.Set.Key()}, {"row", row.Key}, {"from", strings.Join(from, ", ")},
		{"commit", cmp.Or(record.Origin.Commit, origin.Commit)}, {"dropped by", row.Dropped},
		{"frozen", row.Frozen}, {"delivery", delivery}, {"parameters", string(params)},
	} {
		e.line(entry[0], entry[1])
	}
}

// nothing says why no row is about the subject.
func (e *explainer) nothing() {
	fmt.Fprintf(e.out, "No row is about %s\n", e.subject.text)
	owner, _, _ := strings.Cut(e.subject.repo, "/")
	var causes []string
	for _, result := range e.Results {
		add := func(format string, args ...any) {
			causes = append(causes, result.Set.Key()+": "+fmt.Sprintf(format, args...))
		}
		if result.Summary.Unknown > 0 {
			add("its row may be among those that are unknown: %s", result.Summary.Problems[0].Message)
			continue
		}
		for _, key := range result.Read {
			switch key := key.(type) {
			case fact.Pulls:
				if key.Repo.FullName() == e.subject.repo {
					add("it reads %s, and finds no such pull request open", key)
				}
			case fact.Repos:
				listed := slices.ContainsFunc(result.Read, func(other fact.Key) bool {
					branches, isBranches := other.(fact.Branches)
					return isBranches && branches.Repo.FullName() == e.subject.repo
				})
				if key.Org == owner && !listed {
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
