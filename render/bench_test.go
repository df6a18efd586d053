package render_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/render"
)

const benchSet = `
metadata: {name: previews}
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - scmProvider: {github: {organization: acme}}
      - pullRequest: {github: {owner: acme, repo: '{{.repository}}'}}
  template:
    metadata: {name: '{{.repository}}-pr-{{.number}}', labels: {team: web}}
    spec:
      project: default
      source:
        repoURL: '{{.url}}'
        targetRevision: '{{.head_sha}}'
        helm: {parameters: [{name: host, value: '{{.pr.branch_slug | trunc 20}}.example.com'}]}
      destination: {name: in-cluster, namespace: '{{.repository}}'}
`

// organisation is that many repositories, with five pull requests each.
type organisation int

func (o organisation) Watch(key fact.Key, _ time.Duration) (state fact.State) {
	switch key.(type) {
	case fact.Registry:
		state.Value = fact.RegistryValue{Registry: &argo.Registry{Partial: true}}
	case fact.Repos:
		repos := make(fact.RepoList, o)
		for i := range repos {
			repos[i] = fact.Repository{ID: fact.RepoID(fmt.Sprintf("%06d", i)), Owner: "acme", Name: fmt.Sprint("svc", i), DefaultBranch: "main"}
		}
		state.Value = repos
	case fact.Branches:
		state.Value = fact.BranchList{"main": "0123456789abcdef"}
	case fact.Pulls:
		var list fact.PullList
		for number := 1; number <= 5; number++ {
			list.Open = append(list.Open, &fact.Pull{Number: number, Branch: "feature/cart", Base: "main", Head: "0123456789abcdef"})
		}
		state.Value = list
	}
	return state
}

func (organisation) Release(fact.Key) {}

func evaluated(b *testing.B, applications int) *render.Evaluator {
	encoded, err := yaml.YAMLToJSON([]byte(benchSet))
	require.NoError(b, err)
	set, err := argo.DecodeSet(encoded)
	require.NoError(b, err)
	e := render.New(render.Options{}, organisation(applications/5), nil)
	e.Use(set)
	changes, err := e.Flush(false)
	require.NoError(b, err)
	require.Len(b, changes.Records, applications)
	return e
}

func BenchmarkFirstEvaluationOf1000(b *testing.B) {
	for b.Loop() {
		evaluated(b, 1000)
	}
}

func BenchmarkOneChangedPullRequest(b *testing.B) {
	for _, applications := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint("among-", applications), func(b *testing.B) {
			e, key := evaluated(b, applications), fact.Pulls{Repo: fact.NewRepo(fact.Access{}, "acme", "svc7")}
			list := organisation(0).Watch(key, 0).Value.(fact.PullList)
			for i := 0; b.Loop(); i++ {
				list.Open[0] = &fact.Pull{Number: 1, Branch: "feature/cart", Base: "main", Head: fmt.Sprint(i)}
				e.Update(key, fact.State{Value: list})
				if changes, err := e.Flush(false); err != nil || len(changes.Records) != 1 {
					b.Fatal(len(changes.Records), "records changed:", err)
				}
			}
		})
	}
}
