package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/plan"
)

func approveCommand() *cobra.Command {
	var kube kubeOptions
	var yes bool
	cmd := &cobra.Command{
		Use:   "approve SET",
		Short: "Show a set's held deletions, and release them",
		Long: `Show the deletions that are held for a set, given as NAME or NAMESPACE/NAME, and release them.
The approval is for exactly the Applications shown: if the list changes first, it is void.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, out := cmd.Context(), cmd.OutOrStdout()
			cluster, err := kube.connect(zerolog.Nop())
			if err != nil {
				return err
			}
			namespace, name, qualified := strings.Cut(args[0], "/")
			if !qualified {
				namespace, name = kube.namespaces.Own, args[0]
			}
			set, err := cluster.Set(ctx, namespace, name)
			if err != nil {
				return fmt.Errorf("in the namespace %s: %w", namespace, err)
			}
			hold := plan.HoldOf(set)
			if hold.Count == 0 {
				fmt.Fprintln(out, set.Key(), "has no held deletions")
				return nil
			}
			why, names := hold.Describe()
			fmt.Fprintf(out, "%s\n  %s\n", why, strings.Join(names, "\n  "))
			if !yes {
				fmt.Fprintf(out, "Delete these %d Applications, and their workloads unless those are preserved? Type yes: ", hold.Count)
				if answer, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n'); !strings.EqualFold(strings.TrimSpace(answer), "yes") {
					return errors.New("nothing was approved")
				}
			}
			sets, err := cluster.Sets(ctx)
			if err != nil {
				return err
			}
			patch, _ := json.Marshal(map[string]argo.Metadata{"metadata": {Annotations: map[string]string{argo.ApprovedAnnotation: hold.ID}}})
			if err := sets.Patch(ctx, set, patch); err != nil {
				return err
			}
			fmt.Fprintln(out, "deletions approved:", hold.Count)
			return nil
		},
	}
	kube.addFlags(cmd.Flags())
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "Ask nothing")
	return cmd
}
