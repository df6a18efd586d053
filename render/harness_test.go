package render_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/render"
)

const (
	scm   = `{scmProvider: {github: {organization: acme}}}`
	pulls = `{pullRequest: {github: {owner: acme, repo: shop}}}`
	one   = `{list: {elements: [{app: cart}]}}`
)

func matrix(children ...string) string {
	return `{matrix: {generators: [` + strings.Join(children, ", ") + `]}}`
}

func git(patterns string) string {
	return `{git: {repoURL: 'https://example.com/deploy', revision: HEAD, ` + patterns + `}}`
}

// A spec is an ApplicationSet in short. shown is the template of the Application's path.
type spec struct {
	generators, name, shown, policy string
	plain                           bool
}

func (s spec) set(t *testing.T) *argo.Set {
	var generators any
	require.NoError(t, yaml.Unmarshal([]byte("["+s.generators+"]"), &generators))
	if s.name == "" {
		s.name = "app"
	}
	annotations := map[string]string{}
	if s.policy != "" {
		annotations[argo.PullRequestsAnnotation] = s.policy
	}
	encoded, err := json.Marshal(map[string]any{
		"metadata": map[string]any{"name": "set", "namespace": "argocd", "annotations": annotations},
		"spec": map[string]any{"goTemplate": !s.plain, "generators": generators, "template": argo.Application{
			Metadata: argo.Metadata{Name: s.name},
			Spec:     argo.Spec{Project: "default", Destination: argo.Destination{Server: argo.LocalServer}, Source: &argo.Source{Path: s.shown}},
		}},
	})
	require.NoError(t, err)
	set, err := argo.DecodeSet(encoded)
	require.NoError(t, err)
	return set
}

// A world is the facts of one repository, acme/shop, and what an Evaluator has made of them.
type world struct {
	options render.Options
	pulls   []*fact.Pull
	files   map[string]string
	gitErr  error
	// git, if set, answers in place of files.
	git     func(fact.Git) fact.State
	project argo.Project

	evaluator *render.Evaluator
	watched   map[fact.Key]bool
	// shown has the path of each desired Application, or else the state of its record.
	shown map[string]string
}

func (w *world) Watch(key fact.Key, _ time.Duration) (state fact.State) {
	switch w.watched[key] = true; key.(type) {
	case fact.Registry:
		state.Value = fact.RegistryValue{Registry: &argo.Registry{Projects: map[string]*argo.Project{"default": &w.project}}}
	case fact.Repos:
		state.Value = fact.RepoList{{ID: "1", Host: "github.com", Owner: "acme", Name: "shop", DefaultBranch: "main"}}
	case fact.Branches:
		state.Value = fact.BranchList{"main": "abc"}
	case fact.Pulls:
		state.Value = fact.PullList{Open: w.pulls}
	case fact.Git:
		state = fact.State{Value: &fact.Snapshot{Root: tree(w.files)}, Err: w.gitErr}
		if w.git != nil {
			state = w.git(key.(fact.Git))
		}
	}
	return state
}

func (w *world) Release(key fact.Key) { delete(w.watched, key) }

func (w *world) start(t *testing.T, s spec) *world {
	w.watched, w.shown = map[fact.Key]bool{}, map[string]string{}
	w.evaluator = render.New(w.options, w, nil)
	w.evaluator.Use(s.set(t))
	return w
}

// flush reports every fact as it is now, and returns the set's errors.
func (w *world) flush(t *testing.T) (problems string) {
	for key := range w.watched {
		w.evaluator.Update(key, w.Watch(key, 0))
	}
	changes, err := w.evaluator.Flush(false)
	if err != nil {
		return err.Error()
	}
	for _, record := range changes.Records {
		if record.Provisional {
			w.shown[record.Name] = "provisional"
		} else if w.shown[record.Name] = string(record.State); record.State == desired.Apply {
			var app argo.Application
			require.NoError(t, json.Unmarshal(record.Application, &app))
			w.shown[record.Name] = app.Spec.Source.Path
		}
	}
	for _, problem := range changes.Summary.Problems {
		problems += problem.Message + "\n"
	}
	freezes := func(problem desired.Problem) bool { return problem.Reason != argo.ValidationError }
	require.Equal(t, !slices.ContainsFunc(changes.Summary.Problems, freezes), changes.Summary.Known, "whether every row is known; errors: %s", problems)
	return problems
}

// Contents that stand for something other than a file, beside "-> target" for a link.
const submodule, tooLarge = "submodule", "too large"

func tree(files map[string]string) *fact.Object {
	children := map[string]map[string]string{}
	for path, content := range files {
		name, rest, _ := strings.Cut(path, "/")
		if children[name] == nil {
			children[name] = map[string]string{}
		}
		children[name][rest] = content
	}
	dir := &fact.Object{}
	for _, name := range slices.Sorted(maps.Keys(children)) {
		content, isLeaf := children[name][""]
		target, isLink := strings.CutPrefix(content, "-> ")
		entry := fact.Entry{Name: name, Kind: fact.File, Object: &fact.Object{ID: id(content), Data: []byte(target), TooLarge: content == tooLarge}}
		switch {
		case !isLeaf:
			entry.Kind, entry.Object = fact.Directory, tree(children[name])
		case isLink:
			entry.Kind = fact.Link
		case content == submodule:
			entry.Kind, entry.Object = fact.Submodule, &fact.Object{}
		}
		dir.Entries, dir.HasLinks = append(dir.Entries, entry), dir.HasLinks || isLink || content == submodule || entry.Object.HasLinks
	}
	dir.ID = id(files)
	return dir
}

func id(content any) [20]byte {
	sum := sha256.Sum256(fmt.Append(nil, content))
	return [20]byte(sum[:])
}
