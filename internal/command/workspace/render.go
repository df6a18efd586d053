package main

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/worker"
)

func renderCommand() *cobra.Command {
	var o evaluateOptions
	cmd := &cobra.Command{
		Use:   "render FILE...",
		Short: "Print the Applications that sets give",
		Long: `Print the Applications that the sets in files, folders or standard input (-) give.
Clusters and Secrets come from the same files or, with --kubeconfig, from the cluster too.
GITHUB_TOKEN stands in for credentials that are not among them.`,
		Example: "  deltaset render sets/ --repo https://github.com/acme/fleet=.",
		Args:    needsArgument("name a file, a folder, or - for standard input"),
	}
	o.addFlags(cmd.Flags())
	output := addOutputFlag(cmd.Flags(), "yaml", "json")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		w, err := o.open(cmd, paths, false)
		if err != nil {
			return err
		}
		if len(w.sets) == 0 {
			return errNoSets
		}
		results, err := o.evaluate(cmd.Context(), w, o.repos, cmd.ErrOrStderr())
		if err == nil {
			err = printApplications(cmd.OutOrStdout(), results, output.value)
		}
		if err != nil {
			return err
		}
		for _, result := range results {
			if waiting := result.Summary.Waiting; waiting > 0 {
				cmd.PrintErrf("%s: Applications left out until waitForCheck passes: %d\n", result.Set.Name, waiting)
			}
			if len(result.Records) == 0 && result.Summary.Known {
				cmd.PrintErrf("%s: no Applications; `deltaset explain` says why a repository, pull request or file has none\n", result.Set.Name)
			}
		}
		return w.printProblems(cmd.ErrOrStderr(), results)
	}
	return cmd
}

func printApplications(out io.Writer, results []worker.Result, format string) error {
	type manifest struct {
		metav1.TypeMeta
		argo.Application
	}
	apps := []manifest{}
	for _, result := range results {
		for _, record := range result.Records {
			if record.State != desired.Apply {
				continue
			}
			app := manifest{TypeMeta: metav1.TypeMeta{APIVersion: argo.APIVersion, Kind: argo.KindApplication}}
			if err := json.Unmarshal(record.Application, &app.Application); err != nil {
				return err
			}
			apps = append(apps, app)
		}
	}
	if format == "json" {
		return printJSON(out, struct {
			metav1.TypeMeta
			Items []manifest `json:"items"`
		}{metav1.TypeMeta{APIVersion: "v1", Kind: "List"}, apps})
	}
	for _, app := range apps {
		text, err := yaml.Marshal(app)
		if err == nil {
			_, err = fmt.Fprintf(out, "---\n%s", text)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func printJSON[T any](out io.Writer, value T) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
