package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/source/git"
	"github.com/deltaset/deltaset/internal/terminal"
	"github.com/deltaset/deltaset/queue"
	"github.com/deltaset/deltaset/render"
	"github.com/deltaset/deltaset/worker"
)

func explainCommand() *cobra.Command {
	var o evaluateOptions
	var policy policyOptions
	var history queue.Options
	cmd := &cobra.Command{
		Use:   "explain SUBJECT [FILE...]",
		Short: "Say why an Application exists, or why a pull request, repository or file has none",
		Long: `SUBJECT is an Application's name, owner/repo#12, owner/repo, or the path of a file or directory in a repository.
The sets are those in the files or, with none, those in the cluster; they are evaluated afresh.
With --data-dir or --nats-url, the delivery that last changed each Application is shown too.`,
		Example: "  deltaset explain shop-pr-12\n  deltaset explain acme/shop#12 sets/",
		Args:    needsArgument("name an Application, owner/repo#12, owner/repo or a path"),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			w, err := o.open(cmd, args[1:], false)
			settings, policyErr := policy.settings()
			if err = errors.Join(err, policyErr); err != nil {
				return err
			}
			if len(w.sets) == 0 {
				return errNoSets
			}
			o.render.Explain = true
			results, err := o.evaluate(ctx, w, o.repos, cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			e := explainer{out: cmd.OutOrStdout(), subject: parseSubject(args[0]), workspace: w, settings: settings}
			if namesQueue(cmd.Flags()) {
				if e.queue, err = visitQueue(ctx, history); err != nil {
					return err
				}
				defer e.queue.Close()
			}
			return e.explain(ctx, results)
		},
	}
	o.addFlags(cmd.Flags())
	policy.addFlags(cmd.Flags())
	addQueueFlags(cmd.Flags(), &history)
	return cmd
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
	listed := slices.ContainsFunc(origin.Listed, func(l desired.Listed) bool { return strings.EqualFold(l.Org+"/"+l.Name, s.repo) })
	ofRepo := origin.Pull.Repo.FullName() == s.repo
	if s.pull != 0 {
		return ofRepo && origin.Pull.Number == s.pull || listed && origin.Pull.Number == 0 && !hasApplication
	}
	return name.Name == s.text || ofRepo || listed || read == s.repo || origin.File != "" && (origin.File == s.text || strings.HasPrefix(s.text, origin.File+"/"))
}

type explainer struct {
	workspace
	out      io.Writer
	subject  subject
	settings plan.Settings
	queue    *queue.Queue
}

func (e explainer) line(label, text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintf(e.out, "  %-12s %s\n", label, strings.TrimRight(terminal.Line(line), " "))
		label = ""
	}
}

func (e explainer) explain(ctx context.Context, results []worker.Result) error {
	found := false
	for _, result := range results {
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
				e.row(result, render.Row{Key: record.Row, Origin: record.Origin, Application: record.Key, Frozen: e.whyLeft(ctx, result, record.Key)}, record)
				explained[record.Key] = true
			}
		}
		if name := (desired.Key{Name: e.subject.text}); len(explained) == 0 && (isHeld(result.Set, name) || e.owned(ctx, result.Set, name) != nil) {
			e.row(result, render.Row{Application: name, Frozen: e.whyLeft(ctx, result, name)}, stored[name])
			explained[name] = true
		}
		found = found || len(explained) > 0
	}
	if !found {
		e.nothing(results)
	}
	return nil
}

func (e explainer) row(result worker.Result, row render.Row, record desired.Record) {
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
		delivery = fmt.Sprintf("%s, received %s", record.Cause.Delivery, record.Cause.Received.Local().Format(time.DateTime))
	} else if record.State != "" {
		delivery = "none: a first evaluation, an edit or a periodic check last changed it"
	}
	for _, entry := range [][2]string{
		{"set", result.Set.Key()}, {"row", row.Key}, {"from", strings.Join(from, ", ")}, {"commit", cmp.Or(record.Origin.Commit, origin.Commit)},
		{"dropped by", row.Dropped}, {"frozen", row.Frozen}, {"delivery", delivery}, {"parameters", string(params)},
	} {
		e.line(entry[0], entry[1])
	}
}

// nothing says why no row is about the subject.
func (e explainer) nothing(results []worker.Result) {
	fmt.Fprintf(e.out, "No row is about %s\n", e.subject.text)
	owner, _, _ := strings.Cut(e.subject.repo, "/")
	var causes []string
	for _, result := range results {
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
