package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source/all"
	"github.com/deltaset/deltaset/internal/source/forge"
	"github.com/deltaset/deltaset/internal/testing/fakeforge"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
	"github.com/deltaset/deltaset/internal/testing/proctest"
	"github.com/deltaset/deltaset/worker"
)

var argoProgram = flag.String("argocd", "", "record the forges' expected Applications with this argocd program, of release 3.5.1")

func TestEachForgeGivesWhatArgoCDGives(t *testing.T) {
	for _, kind := range fakeforge.Forges {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			s, file := newForgeSuite(t, kind), "testdata/forges/"+string(kind)+".want.yaml"
			if *argoProgram != "" {
				recorded, err := yaml.Marshal(s.record())
				require.NoError(t, err)
				const head = "# Recorded from Argo CD 3.5.1's controller; see CONTRIBUTING.md.\n"
				require.NoError(t, os.WriteFile(file, append([]byte(head), recorded...), 0o600))
			}
			wants, results := readYAML[map[string]outcome](t, file), s.evaluate()
			require.ElementsMatch(t, slices.Collect(maps.Keys(wants)), slices.Collect(maps.Keys(s.rows)), "record the cases again")
			for _, result := range results {
				name := result.Set.Name
				want, got := wants[name], outcomeOf(t, result)
				switch {
				case want.Error || got.Error: // beside an error, deltaset still gives the rows that are known
					assert.Equal(t, want.Error, got.Error, "%s: %+v", name, result.Summary.Problems)
				case s.rows[name] > 0:
					assert.Len(t, got.Applications, s.rows[name], name)
					assert.NotEmpty(t, want.Applications, name)
					assert.Subset(t, got.Applications, want.Applications, name)
				default:
					assert.Equal(t, want, got, name)
				}
			}
		})
	}
}

func outcomeOf(t *testing.T, result worker.Result) (got outcome) {
	got.Error = result.Summary.ProblemCount > 0
	for _, record := range result.Records {
		var app argo.Application
		require.NoError(t, json.Unmarshal(record.Application, &app))
		got.add(record.Name, app.Metadata.Annotations)
	}
	return got
}

func (s *forgeSuite) evaluate() []worker.Result {
	store := inputs.NewStore("argocd", true)
	for _, object := range s.objects {
		u := &unstructured.Unstructured{Object: object}
		u = u.DeepCopy()
		u.SetNamespace(store.Namespace)
		require.NoError(s, store.Put(u))
	}
	transport := &http.Transport{}
	if s.forge == fact.BitbucketCloud {
		transport = s.server(fakeforge.Options{}).Transport()
	}
	getenv := func(name string) string {
		return map[string]string{"GITLAB_TOKEN": fakeforge.Token, "GITEA_TOKEN": fakeforge.Token}[name]
	}
	others := all.OtherForges(forge.Options{Getenv: getenv, Transport: transport, Metrics: metrics.New(nil)}, store)
	sources := all.Sources(all.Config{Inputs: store, Forges: all.Forges{Others: others}, Transport: transport})
	results, err := worker.Evaluate(s.Context(), worker.Config{Inputs: store, Sources: sources}, store.Sets(), nil)
	require.NoError(s, err)
	require.Len(s, results, len(s.rows))
	return results
}

// record has Argo CD's controller serve the sets on a real API server.
func (s *forgeSuite) record() map[string]outcome {
	kube := kubetest.Shared(s)
	in := &installation{T: s.T, kube: kube, namespace: kube.Namespace(s)}
	const ofArgo = `{apiVersion: v1, kind: %s, metadata: {name: %s, labels: {app.kubernetes.io/part-of: argocd}}, %s}`
	kube.Apply(s, in.namespace, fmt.Sprintf(ofArgo, "ConfigMap", "argocd-cm", "data: {}"))
	kube.Apply(s, in.namespace, fmt.Sprintf(ofArgo, "Secret", argo.MainSecret, "stringData: {server.secretkey: any}"))
	kube.ApplyObjects(s, in.namespace, s.objects...)
	proctest.Command{
		Program: *argoProgram,
		Env: []string{
			"ARGOCD_BINARY_NAME=argocd-applicationset-controller", "KUBECONFIG=" + kube.Kubeconfig,
			"GITLAB_TOKEN=" + fakeforge.Token, "GITEA_TOKEN=" + fakeforge.Token,
			"BITBUCKET_API_BASE_URL=" + s.server(fakeforge.Options{}).API(),
		},
		Args: []string{
			"--namespace", in.namespace, "--webhook-addr", "127.0.0.1:0", "--metrics-addr", "0", "--probe-addr", "0",
			"--argocd-repo-server=127.0.0.1:1", "--repo-server-plaintext",
		},
	}.Launch(s)
	outcomes := map[string]outcome{}
	for name := range s.rows {
		proctest.Eventually(s, func(c assert.TestingT) {
			set := in.liveSet(name)
			failed := set.Condition(argo.ErrorOccurred)
			outcomes[name] = outcome{Error: failed.Status == "True"}
			if assert.True(c, outcomes[name].Error || set.Condition(argo.ResourcesUpToDate).Status == "True", name); outcomes[name].Error {
				s.Logf("%s: %s", name, failed.Message)
			}
		})
	}
	for name, app := range kube.Applications(s, in.namespace) {
		set := name[:strings.LastIndex(name, ".")]
		result := outcomes[set]
		result.add(name, app.GetAnnotations())
		outcomes[set] = result
	}
	return outcomes
}
