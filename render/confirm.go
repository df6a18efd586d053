package render

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
)

// A confirmer is Facts that reads in bulk, and so gives states that are Unconfirmed.
type confirmer interface {
	// Confirm has such a fact read again on its own. The Evaluator is then told its new state.
	Confirm(key fact.Key)
}

// confirmed reports whether a watched fact can be relied on in every detail and, if not, asks for that.
func (g *graph) confirmed(key fact.Key) bool {
	if w := g.watched[key]; w == nil || !w.state.Unconfirmed {
		return true
	}
	g.facts.(confirmer).Confirm(key)
	return false
}

// unconfirmedFacts returns those that rows depend on, by the owner and name of their repository.
func (g *graph) unconfirmedFacts() map[string][]fact.Key {
	byRepo := map[string][]fact.Key{}
	for key, w := range g.watched {
		if !w.state.Unconfirmed || len(w.readers) == 0 {
			continue
		}
		var repo fact.Repo
		switch key := key.(type) {
		case fact.Branches:
			repo = key.Repo
		case fact.Path:
			repo = key.Repo
		case fact.Pulls:
			repo = key.Repo
		}
		byRepo[repo.FullName()] = append(byRepo[repo.FullName()], key)
	}
	return byRepo
}

// absenceConfirmed reports whether a record's row is not gone on the word of a bulk read alone.
func (b *recordBuilder) absenceConfirmed(record *desired.Record, unconfirmed map[string][]fact.Key) bool {
	if res := b.results[record.Row]; res != nil && res.application != nil {
		return true // the row is there, and gives another name
	}
	keys := unconfirmed[record.Origin.Pull.Repo.FullName()]
	for _, repo := range record.Origin.Listed {
		keys = slices.Concat(keys, unconfirmed[strings.ToLower(repo.Org+"/"+repo.Name)])
	}
	for _, key := range keys {
		b.e.graph.confirmed(key)
	}
	return len(keys) == 0
}

var (
	// A text of the spec, as JSON, from its first action to its last.
	actions = regexp.MustCompile(`\{\{(?:[^"\\]|\\.)*\}\}`)
	// The labels, or something that holds them: the dot, $, or a scope.
	reachesLabels = regexp.MustCompile(`\.labels\b|(?:[^\w)]|\\[nrt])[.$][^\w.]|\.(?:pr|generators)\b[^.]`)
	// A key of a selector or a merge.
	labelsAsKey = regexp.MustCompile(`"labels(?:\.\d+"|"[,\]])`)
)

// maySeeLabelOrder is true unless a set certainly gives the same for any order of a pull request's labels.
func maySeeLabelOrder(set *argo.Set) bool {
	spec, _ := json.Marshal(set.Spec) // it was decoded from JSON
	readsThem := labelsAsKey.Match(spec) || slices.ContainsFunc(actions.FindAll(spec, -1), reachesLabels.Match)
	return set.Spec.GoTemplate && readsThem
}
