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

// unconfirmedFacts returns those that rows depend on, by the owner and name of their repository. It includes pending
// ones, since a row stays as the bulk read made it until what follows from a confirmation has been read too.
func (g *graph) unconfirmedFacts() map[string][]fact.Key {
	byRepo := map[string][]fact.Key{}
	for key, w := range g.watched {
		if !w.state.Unconfirmed && !isPending(w.state.Err) || len(w.readers) == 0 {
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
		default:
			continue
		}
		byRepo[repo.FullName()] = append(byRepo[repo.FullName()], key)
	}
	return byRepo
}

// confirmations keep a bulk read, which may lag, from undoing what an earlier evaluator stored.
type confirmations struct {
	// inherited holds that evaluator's records by row, until the row is seen again.
	inherited map[string]*storedRecord
	// doubted are the names whose new record waits for a confirmation.
	doubted map[desired.Key]bool
	// unconfirmed is unconfirmedFacts, worked out at most once in a flush.
	unconfirmed map[string][]fact.Key
}

// originConfirmed reports whether all facts of a row's repositories are confirmed and, if not, asks for that.
func (b *recordBuilder) originConfirmed(origin desired.Origin) bool {
	if b.unconfirmed == nil {
		b.unconfirmed = b.e.graph.unconfirmedFacts()
	}
	keys := b.unconfirmed[origin.Pull.Repo.Get().FullName()]
	for _, repo := range origin.Listed {
		keys = slices.Concat(keys, b.unconfirmed[strings.ToLower(repo.FullName())])
	}
	for _, key := range keys {
		b.e.graph.confirmed(key)
	}
	return len(keys) == 0
}

// absenceConfirmed reports whether a record's row is not gone on the word of a bulk read alone.
func (b *recordBuilder) absenceConfirmed(record *storedRecord) bool {
	res := b.results[record.Row]
	givesAnotherName := res != nil && res.isRendered() && b.inherited[record.Row] == nil
	return givesAnotherName || b.originConfirmed(record.Origin)
}

// changeConfirmed reports whether a row's Application does not change on the word of a bulk read alone.
func (b *recordBuilder) changeConfirmed(record *desired.Record, content fingerprint) bool {
	if old := b.inherited[record.Row]; old != nil {
		was, now := old.Origin, record.Origin
		differs := old.Key != record.Key || old.fingerprint != content
		if differs && (was.Pull.Digest != now.Pull.Digest || was.BranchHead != now.BranchHead) && !b.originConfirmed(now) {
			b.doubted[record.Key] = true
			return false
		}
	}
	delete(b.inherited, record.Row)
	return true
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
	if !set.Spec.GoTemplate {
		return false // labels are no parameter there
	}
	spec, _ := json.Marshal(set.Spec) // it was decoded from JSON
	return labelsAsKey.Match(spec) || slices.ContainsFunc(actions.FindAll(spec, -1), reachesLabels.Match)
}
