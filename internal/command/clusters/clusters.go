// Package clusters prints what the cluster generator needs to know, for use where there is no connection to a cluster.
package clusters

import (
	"context"
	"fmt"
	"strings"

	"github.com/rs/zerolog"
	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/command"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/server/connect"
)

const heading = "---\n# Argo CD's clusters, without credentials. Written by `deltaset clusters`.\n"

// Run prints the clusters that Argo CD knows.
func Run(ctx context.Context, console command.Console, kube *connect.Kube) error {
	cluster, err := kube.Connect(zerolog.Nop())
	if err != nil {
		return err
	}
	store := inputs.NewStore(kube.Namespaces.Own, false)
	if err := cluster.Load(ctx, store); err != nil {
		return err
	}
	known, registry := store.ExportClusters(), store.Registry()
	if len(registry.Clusters)+len(registry.Projects) == 0 { // the file would say "only the local cluster"
		return fmt.Errorf("the namespace %s has no cluster Secret and no AppProject, so it is not Argo CD's; "+
			"give --namespace", store.Namespace)
	}
	for i, printed := range known.Clusters {
		left := printed.Omitted
		if whole := registry.Clusters[i]; printed.Server != whole.Server || printed.Name != whole.Name {
			left = append([]string{"the login and query of its URL"}, left...)
		}
		if len(left) > 0 {
			fmt.Fprintf(console.ErrOrStderr(), "note: left out of %s: %s\n", printed.Secret, strings.Join(left, ", "))
		}
	}
	text, err := yaml.Marshal(known)
	if err == nil {
		_, err = fmt.Fprintf(console.OutOrStdout(), "%s%s", heading, text)
	}
	return err
}
