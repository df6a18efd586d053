package render

import (
	"cmp"
	"strings"
	"sync"

	"github.com/deltaset/deltaset/internal/desired"
)

// removeProvisionally tells the writer of the unclaimed records for which no failed row seems to stand.
// Such a row may still be their replacement, so only a person can have them deleted.
func (b *recordBuilder) removeProvisionally() {
	if len(b.unclaimed) == 0 {
		return
	}
	failedNames, failedKeys := map[string]bool{}, map[string]bool{}
	for key, res := range b.unknown {
		if res.name.Name != "" {
			failedNames[res.name.Name] = true
		} else {
			failedKeys[cmp.Or(res.row.standsFor, key)] = true
		}
	}
	lists, anyRootFails := b.repoLists(), sync.OnceValue(b.anyRootOnlyFails)
	for name := range b.unclaimed {
		record := b.stored[name]
		rootChanged := !b.rootKeys[rootOf(record.Row)] && anyRootFails() // an edit may have put it in that place
		failed := failedNames[name.Name] || hasPrefixIn(record.Row, failedKeys) || rootChanged
		if !failed && !b.isUnlisted(record.Origin, lists) && b.absenceConfirmed(record) {
			b.remove(desired.Record{Key: name, State: desired.Removed, Provisional: true})
		}
	}
}

func rootOf(key string) string {
	root, _, _ := strings.Cut(key, keySeparator)
	return root
}

// anyRootOnlyFails reports whether one of the set's own generators has failed rows, and no good one.
func (b *recordBuilder) anyRootOnlyFails() bool {
	failing := map[string]bool{}
	for key := range b.unknown {
		failing[rootOf(key)] = true
	}
	for key, res := range b.results {
		if res.isRendered() {
			delete(failing, rootOf(key))
		}
	}
	return len(failing) > 0
}

// hasPrefixIn reports whether a row's key, up to the end of any of its words, is among keys.
func hasPrefixIn(key string, keys map[string]bool) bool {
	for end := len(key); end > 0; end = strings.LastIndexByte(key[:end], ' ') {
		if keys[key[:end]] {
			return true
		}
	}
	return false
}

// nameOnly returns the name that a row would have had if the rest had rendered, or "" if that is unknown too.
func (b *recordBuilder) nameOnly(res *result) string {
	name, err := b.e.engine.Start(res.row.data()).Text(res.template.Metadata.Name)
	if err != nil || !isValidName(name) || b.e.set.Spec.TemplatePatch != nil {
		return ""
	}
	return name
}
