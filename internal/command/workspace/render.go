package workspace

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/command"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/worker"
)

// Render prints the Applications that the sets in some files give, as yaml or json.
func Render(ctx context.Context, o *Options, paths []string, format string) error {
	w, err := OpenWithSets(ctx, o, paths)
	if err == nil {
		err = w.Evaluate(ctx)
	}
	if err != nil {
		return err
	}
	if err := printApplications(o.OutOrStdout(), w.Results, format); err != nil {
		return err
	}
	for _, result := range w.Results {
		stderr, name := o.ErrOrStderr(), result.Set.Name
		if waiting := result.Summary.Waiting; waiting > 0 {
			fmt.Fprintf(stderr, "%s: Applications left out until waitForCheck passes: %d\n", name, waiting)
		}
		if len(result.Records) == 0 && result.Summary.Known {
			fmt.Fprintln(stderr, name+": no Applications; "+
				"`deltaset explain` says why a repository, pull request or file has none")
		}
	}
	return w.PrintProblems()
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
		return command.PrintJSON(out, struct {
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
