// Package cases holds the conformance cases, for tests. Each is a GitHub, a
// cluster, one ApplicationSet and the changes that follow, with the
// Applications that Argo CD made of them.
package cases

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"sigs.k8s.io/yaml"
)

//go:embed testdata/*.yaml
var files embed.FS

const wantSuffix = ".want.yaml"

// A Case is one scenario. Its objects belong in Namespace.
type Case struct {
	Name    string           `json:"-"`
	About   string           `json:"about"`
	Flags   []string         `json:"flags"`   // of the controller, under Argo CD's names
	GitHub  Patch            `json:"github"`  // the repositories at the start
	Objects []map[string]any `json:"objects"` // made before the start, after those of Standing
	Set     map[string]any   `json:"set"`
	// Reference is a merge patch on Set that Argo CD was given: the long way to say what Set says with an extension.
	Reference json.RawMessage `json:"reference"`
	Steps     []Step          `json:"steps"`
	// Want has the result at the start, then one for each step.
	Want []Result `json:"-"`
}

// A Step is a set of changes. They were recorded in the order of these fields.
type Step struct {
	About             string                     `json:"about"`
	Fail              map[string]int             `json:"fail"`  // for Server.Fail, unless nil
	Apply             []map[string]any           `json:"apply"` // to create or merge-patch
	Delete            []map[string]any           `json:"delete"`
	PatchApplications map[string]json.RawMessage `json:"patchApplications"` // merge patches by name
	Set               json.RawMessage            `json:"set"`               // a merge patch, or nil
	GitHub            Patch                      `json:"github"`
}

// A Result is what Argo CD left in the cluster.
type Result struct {
	ErrorReason  string `json:"errorReason"` // of the condition ErrorOccurred, if that was true
	ErrorMessage string `json:"errorMessage"`
	// Applications has, by name, the spec and of the metadata only labels,
	// annotations, finalizers and ownerReferences, the last without uid.
	Applications map[string]map[string]any `json:"applications"`
}

// All returns a fresh copy of every case. It panics if one is malformed.
func All() []Case {
	results, _ := fs.Glob(files, "testdata/*"+wantSuffix) // only a malformed pattern fails
	all := make([]Case, len(results))
	for i, result := range results {
		c, stem := &all[i], strings.TrimSuffix(result, wantSuffix)
		c.Name = path.Base(stem)
		if err := errors.Join(decode(stem+".yaml", c), decode(result, &c.Want)); err != nil {
			panic(fmt.Errorf("case %s: %w", c.Name, err))
		}
	}
	return all
}

func decode[T any](name string, into *T) error {
	data, err := files.ReadFile(name)
	if err != nil {
		return err
	}
	return yaml.UnmarshalStrict(data, into)
}
