package plan

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"path"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
)

// A Spec is the spec of a live Application, kept encoded.
type Spec struct {
	Raw     json.RawMessage
	deploys deployment
}

// A deployment is equal for specs with the same destination, repositories, and paths or charts.
type deployment uint64

// MarshalJSON returns the spec as it was read.
func (s Spec) MarshalJSON() ([]byte, error) { return s.Raw.MarshalJSON() }

// UnmarshalJSON takes any JSON, so that one odd Application stops no watch.
func (s *Spec) UnmarshalJSON(data []byte) error {
	type source struct{ RepoURL, Path, Chart string }
	var spec struct {
		Destination    argo.Destination
		Source         source
		Sources        []source
		SourceHydrator struct{ DrySource source }
	}
	_ = json.Unmarshal(data, &spec) // what can be read counts
	if len(spec.Sources) == 0 {
		spec.Sources = []source{cmp.Or(spec.SourceHydrator.DrySource, spec.Source)}
	}
	var sources []string
	for _, from := range spec.Sources {
		sources = append(sources, plainRepoURL(from.RepoURL)+" "+path.Clean("/"+from.Path)+" "+from.Chart)
	}
	slices.Sort(sources)
	cluster := cmp.Or(strings.TrimRight(spec.Destination.Server, "/"), spec.Destination.Name)
	if cluster == argo.LocalName {
		cluster = argo.LocalServer
	}
	hash := fnv.New64a()
	fmt.Fprintln(hash, cluster, spec.Destination.Namespace, sources)
	s.Raw, s.deploys = slices.Clone(data), deployment(hash.Sum64())
	return nil
}

// Decoded returns as much of the spec as can be read.
func (s Spec) Decoded() (spec argo.Spec) {
	_ = json.Unmarshal(s.Raw, &spec)
	return spec
}

func plainRepoURL(url string) string {
	return strings.TrimSuffix(strings.TrimRight(strings.ToLower(url), "/"), ".git")
}
