// Package approve shows a set's held deletions, and releases them.
package approve

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/rs/zerolog"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/command"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/server/connect"
)

// Run takes a set as NAME or NAMESPACE/NAME. With yes, it asks nothing.
func Run(ctx context.Context, console command.Console, kube *connect.Kube, named string, yes bool) error {
	cluster, err := kube.Connect(zerolog.Nop())
	if err != nil {
		return err
	}
	namespace, name, qualified := strings.Cut(named, "/")
	if !qualified {
		namespace, name = kube.Namespaces.Own, named
	}
	set, err := cluster.Set(ctx, namespace, name)
	if err != nil {
		return fmt.Errorf("in the namespace %s: %w", namespace, err)
	}
	out, hold := console.OutOrStdout(), plan.HoldOf(set)
	if hold.Count == 0 {
		fmt.Fprintln(out, set.Key(), "has no held deletions")
		return nil
	}
	fmt.Fprintf(out, "%s\n  %s\n", hold.Why, strings.Join(hold.Names(), "\n  "))
	if !yes {
		fmt.Fprintf(out, "Delete these %d Applications, and their workloads unless those are preserved? Type yes: ",
			hold.Count)
		answer, _ := bufio.NewReader(console.InOrStdin()).ReadString('\n')
		if !strings.EqualFold(strings.TrimSpace(answer), "yes") {
			return errors.New("nothing was approved")
		}
	}
	sets, err := cluster.Sets(ctx)
	if err != nil {
		return err
	}
	approval := argo.Metadata{Annotations: map[string]string{argo.ApprovedAnnotation: hold.ID}}
	patch, _ := json.Marshal(map[string]argo.Metadata{"metadata": approval})
	if err := sets.Patch(ctx, set, patch); err != nil {
		return err
	}
	fmt.Fprintln(out, "deletions approved:", hold.Count)
	return nil
}
