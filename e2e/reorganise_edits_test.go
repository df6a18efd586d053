package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/deltaset/deltaset/internal/argo"
)

// A layout is the sets of a namespace, by name.
type layout map[string]*listSet

// A listSet gives an Application, named SERVICE-SUFFIX, for each row.
type listSet struct {
	rows                             []serviceRow
	suffix, policy, brake, takesFrom string
	protected, paused, preserves     bool
}

type serviceRow struct {
	Service   string `json:"service"`
	Revision  int    `json:"revision"`
	Protected bool   `json:"protected"`
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (s listSet) clone() *listSet {
	s.rows = slices.Clone(s.rows)
	return &s
}

func (s *listSet) mayDelete() bool { return s.policy == "sync" || s.policy == "create-delete" }

// row returns the row that gives an Application, or nil.
func (s *listSet) row(app string) *serviceRow {
	for i := 0; s != nil && i < len(s.rows); i++ {
		if s.rows[i].Service+"-"+s.suffix == app {
			return &s.rows[i]
		}
	}
	return nil
}

// givers returns, for each Application, the sets that give it.
func (l layout) givers() map[string][]string {
	givers := map[string][]string{}
	for name, set := range l {
		for _, row := range set.rows {
			givers[row.Service+"-"+set.suffix] = append(givers[row.Service+"-"+set.suffix], name)
		}
	}
	return givers
}

// manifest is empty for a set that the layout lacks.
func (l layout) manifest(name string) string {
	set := l[name]
	if set == nil {
		return ""
	}
	annotations := map[string]string{
		argo.BrakeAnnotation: set.brake, argo.TakesFromAnnotation: set.takesFrom,
		argo.ProtectedAnnotation: fmt.Sprint(set.protected), argo.PausedAnnotation: fmt.Sprint(set.paused),
	}
	maps.DeleteFunc(annotations, func(_, value string) bool { return value == "" || value == "false" })
	annotationsJSON, _ := json.Marshal(annotations)
	rowsJSON, _ := json.Marshal(append([]serviceRow{}, set.rows...))
	return fmt.Sprintf(`apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: %s, annotations: %s}
spec:
  goTemplate: true
  syncPolicy: {applicationsSync: %s, preserveResourcesOnDeletion: %t}
  generators: [{list: {elements: %s}}]
  template:
    metadata: {name: "{{.service}}-%s", annotations: {deltaset.io/protected: "{{.protected}}"}}
    spec:
      project: default
      source: {repoURL: "https://git.example/deploy.git", path: "{{.service}}", targetRevision: "v{{.revision}}"}
      destination: {name: in-cluster, namespace: apps}
`, name, annotationsJSON, set.policy, set.preserves, rowsJSON, set.suffix)
}

func (l layout) manifests() (text string) {
	for _, name := range sortedKeys(l) {
		text += "---\n" + l.manifest(name)
	}
	return text
}

// addRows may add a service that is idle, and so never has resources.
func (s *listSet) addRows(random *rand.Rand, count int) {
	for range count {
		kind := oneOf(random, append(slices.Repeat([]string{"web"}, 19), "idle")...)
		s.rows = append(s.rows, serviceRow{Service: fmt.Sprint(kind, random.IntN(10000))})
	}
}

// cutRows takes out one row or more, if there are any.
func (s *listSet) cutRows(random *rand.Rand) (cut []serviceRow) {
	random.Shuffle(len(s.rows), func(i, j int) { s.rows[i], s.rows[j] = s.rows[j], s.rows[i] })
	count := min(len(s.rows), 1+random.IntN(3))
	cut, s.rows = slices.Clone(s.rows[:count]), s.rows[count:]
	return cut
}

// edit makes one random edit that changes something, and returns its name.
func (l layout) edit(random *rand.Rand) string {
	name, fresh := oneOf(random, sortedKeys(l)...), fmt.Sprint("set", random.IntN(10000))
	set, other := l[name], l[oneOf(random, sortedKeys(l)...)]
	someRow := &serviceRow{Service: fresh} // for a set that has none
	if len(set.rows) > 0 {
		someRow = &set.rows[random.IntN(len(set.rows))]
	}
	copyOf := func(rows []serviceRow, takesFrom string) *listSet {
		made := *set
		made.rows, made.takesFrom = rows, takesFrom
		return made.clone()
	}
	edits := map[string]func(){
		"add rows":            func() { set.addRows(random, 2) },
		"drop rows":           func() { set.cutRows(random) },
		"move rows":           func() { cut := set.cutRows(random); other.rows = append(other.rows, cut...) },
		"swap":                func() { set.rows, other.rows = other.rows, set.rows },
		"split":               func() { l[fresh] = copyOf(set.cutRows(random), "") },
		"merge":               func() { other.rows, set.rows = append(other.rows, set.rows...), nil },
		"empty":               func() { set.rows = nil },
		"rename Applications": func() { set.suffix = oneOf(random, "a", "b", "c") },
		"change content":      func() { someRow.Revision++ },
		"take a row":          func() { other.rows, other.takesFrom = append(other.rows, *someRow), name },
		"delete a set":        func() { delete(l, name) },
		"rename in one step":  func() { l[fresh] = copyOf(set.rows, ""); delete(l, name) },
		"begin a rename":      func() { l[fresh] = copyOf(set.rows, name) },
		"end a rename":        func() { delete(l, set.takesFrom) },
		"protect a set":       func() { set.protected = !set.protected },
		"protect a row":       func() { someRow.Protected = !someRow.Protected },
		"brake":               func() { set.brake = oneOf(random, "0", "1", "2", "30%", "off", "") },
		"pause":               func() { set.paused = !set.paused },
		"policy":              func() { set.policy = oneOf(random, "create-update", "create-only", "create-delete") },
		"preserve resources":  func() { set.preserves = !set.preserves },
		"lift safeguards":     func() { set.policy, set.paused, set.protected = "sync", false, false },
	}
	// Most rules are about these, or they seldom apply.
	often := slices.Repeat([]string{"drop rows", "rename Applications", "begin a rename", "end a rename", "lift safeguards"}, 2)
	if l[set.takesFrom] != nil {
		often = append(often, slices.Repeat([]string{"end a rename"}, 30)...)
	}
	chosen, before := oneOf(random, append(sortedKeys(edits), often...)...), l.manifests()
	edits[chosen]()
	if l.manifests() == before {
		return l.edit(random)
	}
	return chosen + " " + name
}

// unambiguous reports whether a change has one outcome, in whatever order its sets land. owners is by Application.
func unambiguous(before, after layout, owners map[string]string) bool {
	changes := func(set string) bool { return before.manifest(set) != after.manifest(set) }
	for name, set := range after {
		if set.takesFrom == name {
			return false
		}
	}
	for _, sets := range after.givers() {
		if len(sets) > 2 || len(sets) == 2 && (after[sets[0]].takesFrom == sets[1]) == (after[sets[1]].takesFrom == sets[0]) {
			return false
		}
	}
	for app, owner := range owners {
		for _, set := range slices.Concat(before.givers()[app], after.givers()[app]) {
			if set == owner {
				continue
			}
			takes := after[set] != nil && after[set].takesFrom == owner
			handedOver := before[owner].row(app) != nil && before[set].row(app) == nil && !takes
			if changes(owner) && changes(set) && !handedOver {
				return false
			}
			keeps := after[owner] != nil && after[owner].policy == "create-only" && after[owner].row(app) == nil
			if keeps && !takes && after[set].row(app) != nil { // an error for diff and the writer alike
				return false
			}
		}
	}
	return len(after) > 0
}
