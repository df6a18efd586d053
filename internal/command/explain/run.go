// Package explain says why an Application exists, or why a pull request, repository or file has none.
package explain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/command"
	"github.com/deltaset/deltaset/internal/command/running"
	"github.com/deltaset/deltaset/internal/command/workspace"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/history"
	"github.com/deltaset/deltaset/internal/inspect"
	"github.com/deltaset/deltaset/internal/subject"
	"github.com/deltaset/deltaset/internal/terminal"
	"github.com/deltaset/deltaset/internal/web/api"
	"github.com/deltaset/deltaset/queue"
)

// Options are the flags of `deltaset explain`.
type Options struct {
	workspace.Options
	Way running.Way
	// History, if set, names a queue that knows the deliveries, for a fresh evaluation.
	History     *queue.Options
	Fresh, JSON bool
}

// Run asks the running deltaset, unless the sets are to be evaluated afresh or there is none.
func Run(ctx context.Context, o *Options, text string, paths []string) error {
	text = strings.TrimSpace(text)
	about := subject.Parse(text)
	if o.Fresh || len(paths)+len(o.Repos) > 0 {
		return afresh(ctx, o, about, paths)
	}
	found, err := running.Ask(ctx, o.Way, func(c api.Client) (inspect.Rows, error) { return c.Explain(ctx, text) })
	switch isAbsent := errors.Is(err, api.ErrUnreachable) || errors.Is(err, api.ErrSilent); {
	case isAbsent && o.Way.URL == "" && o.Way.Pod == "":
		fmt.Fprintf(o.ErrOrStderr(), "note: evaluating afresh, at a cost in API calls, since %v\n", err)
		return afresh(ctx, o, about, paths)
	case err != nil:
		return err
	case found.Missing.Any():
		err = errors.New("this is incomplete: " + strings.Join(found.Missing.Sentences(), "; "))
	}
	return cmp.Or(o.print(found, about), err)
}

func (o *Options) print(found inspect.Rows, about subject.Subject) error {
	out := o.OutOrStdout()
	if o.JSON {
		return command.PrintJSON(out, found)
	}
	for _, row := range found.Rows {
		printRow(out, row)
	}
	if len(found.Rows) == 0 && !found.Missing.Any() {
		fmt.Fprintln(out, "No row is about", terminal.Line(about.Text))
	}
	for _, cause := range found.Because {
		command.PrintField(out, "because", cause)
	}
	return nil
}

func printRow(out io.Writer, row inspect.Row) {
	if row.Name != "" {
		fmt.Fprintln(out, "Application", terminal.Line(row.Name))
	} else {
		fmt.Fprintln(out, "No Application")
	}
	var params []byte
	if len(row.Parameters) > 0 {
		params, _ = yaml.Marshal(row.Parameters) // they come from JSON or are plain Go values
	}
	for _, entry := range [][2]string{
		{"set", row.Set}, {"row", row.Key}, {"from", strings.Join(row.From, ", ")},
		{"commit", row.Commit}, {"waiting", row.Waiting}, {"dropped by", row.DroppedBy},
		{"frozen", row.Frozen}, {"in Argo CD", strings.TrimSpace(row.Sync + " " + row.Health)}, {"rollout", row.Rollout},
		{"delivery", delivery(row.Cause)}, {"parameters", string(params)},
	} {
		command.PrintField(out, entry[0], entry[1])
	}
}

func delivery(cause history.Cause) string {
	switch {
	case cause.Delivery != "":
		return cause.Delivery + ", received " + command.LocalTime(cause.Received)
	case cause.Trigger == desired.Unrecorded:
		return "none: a first evaluation, an edit or a periodic check last changed it"
	case cause.Trigger == desired.ByDelivery:
		return "one of several that were evaluated together"
	case cause.Trigger != "":
		return "none: " + cause.Trigger.Words() + " last changed it"
	}
	return ""
}
