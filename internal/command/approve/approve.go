// Package approve shows a set's held deletions, and releases them.
package approve

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rs/zerolog"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/retry"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/command"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/server/connect"
	"github.com/deltaset/deltaset/internal/terminal"
	"github.com/deltaset/deltaset/k8s"
)

// Options are the flags of `deltaset approve`.
type Options struct {
	command.Console
	Kube               connect.Kube
	Yes, KeepWorkloads bool
}

// Run takes a set as NAME or NAMESPACE/NAME, and releases the named Applications or, for none, all.
func Run(ctx context.Context, o *Options, named string, applications []string) error {
	cluster, err := o.Kube.Connect(zerolog.Nop())
	if err != nil {
		return err
	}
	namespace, name, qualified := strings.Cut(named, "/")
	if !qualified {
		namespace, name = o.Kube.Namespaces.Own, named
	}
	set, err := cluster.Set(ctx, namespace, name)
	if err != nil {
		return fmt.Errorf("in the namespace %s: %w", namespace, err)
	}
	out, hold := o.OutOrStdout(), plan.HoldOf(set)
	if hold.Count == 0 && len(applications) == 0 {
		fmt.Fprintln(out, set.Key(), "has no held deletions")
		return nil
	}
	chosen, err := choose(set, hold, applications)
	if err != nil {
		return err
	}
	shown := hold
	if len(chosen) > 0 {
		shown.Applications, shown.Count = chosen, len(chosen)
	}
	if err := o.confirm(shown); err != nil {
		return err
	}
	if err := o.annotate(ctx, cluster, set, chosen); err != nil {
		return err
	}
	fmt.Fprintln(out, "deletions approved:", shown.Count)
	return nil
}

// choose takes names as NAME, TARGET:NAME, or either after the set's namespace, as diff prints them.
func choose(set *argo.Set, hold plan.Hold, names []string) (chosen []plan.HeldApplication, err error) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		name = strings.TrimPrefix(name, set.Namespace+"/")
		i := slices.IndexFunc(hold.Applications, func(app plan.HeldApplication) bool { return app.String() == name })
		if i < 0 {
			return nil, fmt.Errorf("%q is not among the held deletions that %s lists, so nothing was approved; "+
				"`deltaset approve %[2]s` shows them, with TARGET:NAME for those in targets", name, set.Key())
		}
		chosen = append(chosen, hold.Applications[i])
	}
	return chosen, nil
}

func (o *Options) confirm(shown plan.Hold) error {
	out := o.OutOrStdout()
	fmt.Fprintln(out, terminal.Line(shown.Why))
	for i, line := range shown.Names() {
		if i < len(shown.Applications) {
			app := shown.Applications[i]
			line += " (" + strings.TrimSuffix(string(app.Reason)+": "+app.Detail(), ": ") + ")"
		}
		fmt.Fprintln(out, " ", terminal.Line(line))
	}
	if i := slices.IndexFunc(shown.Applications, func(app plan.HeldApplication) bool { return app.AwaitsCopy }); i >= 0 {
		return fmt.Errorf("%s is the only copy, so nothing was approved; check the name of its new target and the "+
			"set's errors, or name the Applications to release", shown.Applications[i].Key)
	}
	if o.Yes {
		return nil
	}
	workloads := "and their workloads unless those are preserved"
	if o.KeepWorkloads {
		workloads = "and leave their workloads running"
	}
	fmt.Fprintf(out, "Delete these %d Applications, %s? Type yes: ", shown.Count, workloads)
	answer, _ := bufio.NewReader(o.InOrStdin()).ReadString('\n')
	if !strings.EqualFold(strings.TrimSpace(answer), "yes") {
		return errors.New("nothing was approved")
	}
	return nil
}

// annotate approves what was shown of a set, beside whatever else has been approved meanwhile.
func (o *Options) annotate(
	ctx context.Context, cluster *k8s.Cluster, shown *argo.Set, chosen []plan.HeldApplication,
) error {
	sets, err := cluster.Sets(ctx)
	if err != nil {
		return err
	}
	return retry.OnError(retry.DefaultRetry, apierrors.IsConflict, func() error {
		set, err := cluster.Set(ctx, shown.Namespace, shown.Name)
		if err != nil {
			return err
		}
		if len(chosen) == 0 && plan.HoldOf(set).ID != plan.HoldOf(shown).ID {
			return errors.New("the list has changed meanwhile, so nothing was approved; run the command again")
		}
		approval := map[string]string{argo.ApprovedAnnotation: plan.Approval(set, chosen, o.KeepWorkloads)}
		return sets.Patch(ctx, set, plan.MetadataPatch(&set.ObjectMeta, "annotations", approval))
	})
}
