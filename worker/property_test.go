package worker

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/internal/testing/cases"
)

var seeds = flag.Int("seeds", 4, "how many random histories to play")

const (
	decisionShape = `{apiVersion: v1, kind: ConfigMap, metadata: {name: shape}, data: {apiVersion: example.com/v1, kind: placements, matchKey: site}}`
	decisions     = `{clusterDecisionResource: {configMapRef: shape, name: placed}}`
	clusters      = `{clusters: {selector: {matchLabels: {env: prod}}, values: {site: 'at-{{.name}}'}}}`
	shopDirs      = `{git: {repoURL: 'https://github.com/acme/shop', revision: main, pathParamPrefix: dir, directories: [{path: 'apps/*'}, {path: apps/c, exclude: true}]}}`
)

func selected(generator, selector string) string {
	return strings.TrimSuffix(generator, "}") + ", selector: " + selector + "}"
}

// randomSets returns sets that together have every generator, nesting and policy key, in one of several forms each.
func randomSets(r *rand.Rand) []testSet {
	configs := gitFiles(pick(r, "HEAD", "main"), "apps/*/config.yaml")
	plugin := `{plugin: {configMapRef: {name: echo-plugin}, input: {parameters: {rows: [{echo: '` + pick(r, "x", "y") + `-{{.number}}'}]}}}}`
	return []testSet{
		{name: "previews", generators: matrix(acme, pullsOfOuter), appName: "r{{.repository_id}}-{{.number}}", revision: "{{.scm.branch}} {{.sha}} {{.pr.branch}} {{.head_sha}} {{.pr.labels}}",
			policy: pick(r, "{drafts: skip, forks: skip, limit: 2}", "{excludeLabels: [stale], excludeAuthors: [bot], idleFor: 14d}")},
		{name: "labelled", plain: true, generators: `{pullRequest: {github: {owner: acme, repo: shop, labels: [preview], appSecretName: github-app}, filters: [{titleMatch: '^Change'}]}}`,
			appName: "{{pr.name}}", revision: "{{head_sha}} {{title}}"},
		{name: "checked", generators: shopPulls, appName: "pr-{{.number}}", revision: "{{.head_sha}}", policy: "waitForCheck: build"},
		{name: "paths", generators: matrix(shopDirs, shopPulls, plugin), appName: "{{.dir.path.basename}}-{{.number}}", revision: "{{.echo}} {{.head_sha}}",
			policy: "paths: ['apps/{{.dir.path.basename}}/**']"},
		{name: "branches", plain: true, appName: "{{repository}}-{{branch}}", revision: "{{sha}} {{repository}} {{labels}}",
			generators: `{scmProvider: {github: {organization: acme, allBranches: true, excludeArchivedRepos: true, TOKEN}, filters: [` + pick(r, "{pathsExist: [apps/a]}", "{labelMatch: live}") + `]}}`},
		{name: "tags", plain: true, generators: gitFiles(">=1.0.0", "apps/*/config.yaml") + ", " + `{list: {elements: [{path.basename: fixed, version: "` + pick(r, "1", "2") + `"}]}}`,
			appName: "{{path.basename}}", revision: "{{version}}"},
		{name: "heads", generators: matrix(shopPulls, gitFiles("{{.head_sha}}", "apps/*/config.yaml")), appName: "{{.path.basename}}-{{.number}}", revision: "{{.version}}"},
		{name: "merged", appName: "{{.name}}", revision: "{{.version}} {{.site}} {{.values.site}}",
			generators: merge("name", clusters, selected(configs, "{matchLabels: {version: v1}}"), decisions)},
		{name: "nested", appName: "{{.name}}-{{.stage}}-{{.number}}", revision: "{{.version}} {{(index .generators 0).head_sha}}",
			generators: selected(matrix(shopPulls, merge("name", matrix(decisions, `{list: {elements: [{stage: a}]}}`), configs)), "{matchExpressions: [{key: author, operator: NotIn, values: [bot]}]}")},
	}
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// A shuffler changes GitHub and the cluster at random.
type shuffler struct {
	*harness
	*rand.Rand
	// side is the present name of a second repository, which comes and goes.
	side string
	// late holds the deliveries that have yet to arrive, and past those that may arrive again.
	late, past []fakegithub.Delivery
}

func (h *shuffler) oneIn(n int) bool { return h.IntN(n) == 0 }

func (h *shuffler) changeTree(tree files) files {
	dir := pick(h.Rand, "a", "b", "c")
	switch name := "apps/" + dir + "/config.yaml"; h.IntN(8) {
	case 0, 1:
		delete(tree, name)
	case 2:
		tree["apps/b/config.yaml"] = "-> ../../shared.yaml" // a second link would repeat a merge key
	case 3:
		tree["shared.yaml"] = fmt.Sprintf("{name: shared, version: v%d}", h.IntN(3))
	default:
		tree[name] = fmt.Sprintf("{name: %s, version: v%d}", dir, h.IntN(3))
	}
	return tree
}

func (h *shuffler) tree() files {
	return h.changeTree(h.changeTree(files{"shared.yaml": "{name: shared, version: v0}"}))
}

func (h *shuffler) changeRepo(r *repo) {
	switch number := 1 + h.IntN(4); h.IntN(12) {
	case 0:
		delete(r.Pulls, number)
	case 1:
		r.Tags[fmt.Sprintf("1.%d.0", h.IntN(4))] = h.tree()
	case 2:
		delete(r.Tags, fmt.Sprintf("1.%d.0", 1+h.IntN(3)))
	case 3:
		if r.Branches["topic"] = h.tree(); h.oneIn(2) {
			delete(r.Branches, "topic")
		}
	case 4:
		r.Topics, r.Archived = pick(h.Rand, nil, []string{"live"}), h.oneIn(4)
	case 5, 6, 7:
		h.changeTree(r.Branches["main"])
	default:
		r.Pulls[number] = pull{
			Rev: h.Int(), Draft: h.oneIn(4), Fork: number == 4, Author: []string{"dev", "bot"}[number/3%2], Title: pick(h.Rand, "", "", "{{fail}}"),
			Labels: pick(h.Rand, nil, []string{"preview"}, []string{"preview", "stale"}), Files: h.tree(),
		}
	}
}

func (h *shuffler) newRepo(name string) []fakegithub.Delivery {
	return h.github.Set(name, repo{Branches: branches{"main": h.tree()}, Tags: branches{"1.0.0": h.tree()}, Pulls: map[int]pull{1: {Files: h.tree()}}})
}

func (h *shuffler) changeGitHub() []fakegithub.Delivery {
	switch other := fmt.Sprint("acme/side-", h.Uint32()); h.IntN(12) {
	case 0:
		h.side, other = other, h.side
		return h.github.Rename(other, h.side)
	case 1:
		h.side, other = other, h.side
		return append(h.github.Delete(other), h.newRepo(h.side)...)
	case 2:
		return h.github.RenameLabel("acme/shop", pick(h.Rand, "preview", "stale"), "")
	}
	return h.github.Edit(pick(h.Rand, "acme/shop", "acme/shop", h.side), h.changeRepo)
}

func (h *shuffler) changeCluster() {
	switch name := pick(h.Rand, "a", "b", "shared"); h.IntN(4) {
	case 0:
		h.delete(inputs.Ref{Kind: inputs.KindSecret, Namespace: cases.Namespace, Name: name})
	case 1:
		h.apply(fmt.Sprintf(`{apiVersion: example.com/v1, kind: Placement, metadata: {name: placed}, status: {clusters: [{site: %s}, {site: c}]}}`, name))
	default:
		h.addCluster(name, pick(h.Rand, "prod", "prod", "test"))
	}
}

func (h *shuffler) addCluster(name, env string) {
	h.apply(fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: %[1]s, labels: {argocd.argoproj.io/secret-type: cluster, env: %[2]s}},
		stringData: {name: %[1]s, server: 'https://%[1]s.example.com'}}`, name, env))
}

// step makes one change. Its webhooks join those that are late, and some of those arrive.
func (h *shuffler) step() {
	switch h.IntN(12) {
	case 0, 1:
		h.changeCluster()
	case 2:
		h.applySet(pick(h.Rand, randomSets(h.Rand)...))
	default:
		h.late = append(h.late, h.changeGitHub()...)
	}
	if len(h.past) > 0 {
		again := pick(h.Rand, h.past...)
		again.ID = pick(h.Rand, again.ID, fmt.Sprint("again-", h.Uint32()))
		h.late = append(h.late, again)
	}
	h.Shuffle(len(h.late), func(i, j int) { h.late[i], h.late[j] = h.late[j], h.late[i] })
	h.arrive(h.IntN(len(h.late) + 1))
}

func (h *shuffler) arrive(count int) {
	h.post(h.late[:count])
	h.past, h.late = append(h.past, h.late[:count]...), h.late[count:]
}

// passChecks comes before a comparison, since until then waitForCheck depends on history.
func (h *shuffler) passChecks() {
	var open []int
	h.github.Edit("acme/shop", func(r *repo) { open = slices.Sorted(maps.Keys(r.Pulls)) })
	for _, number := range open {
		h.post(h.github.SetCheck("acme/shop", h.github.Head("acme/shop", number), "build", "success"))
	}
}

// ageAPull makes a pull request idle. GitHub would announce nothing, so it is found by the whole list that a label's event brings.
func (h *shuffler) ageAPull() {
	h.post(h.github.Edit(h.side, func(r *repo) { r.Pulls[9] = pull{Labels: []string{"old"}} }))
	deliveries := h.github.RenameLabel(h.side, "old", "")
	h.github.SetUpdatedAt(h.side, 9, time.Now().AddDate(0, -1, 0))
	h.post(deliveries)
}

// requireFresh compares the queue with an evaluation from nothing, and returns the wanted Applications as set/name.
func (h *harness) requireFresh(round int) map[string]string {
	config := h.config
	config.Sources, config.clock = h.newSources(), nil
	results, err := Evaluate(h.Context(), config, config.Inputs.Sets(), nil)
	require.NoError(h, err)
	fresh, stored := map[string]string{}, map[string]string{}
	summaries := map[string]desired.Summary{}
	for _, u := range h.stored() {
		if u.Summary != nil {
			summaries[u.Set] = *u.Summary
		} else if u.Record.State.Wanted() {
			stored[u.Set+"/"+u.Record.Name] = string(u.Record.State) + string(u.Record.Application)
		}
	}
	for _, result := range results {
		require.True(h, result.Summary.Known, "round %d: %s: %+v", round, result.Set.Name, result.Summary)
		require.Equal(h, result.Summary.Problems, summaries[result.Set.Name].Problems, "round %d: %s", round, result.Set.Name)
		require.True(h, summaries[result.Set.Name].Known, "round %d: %s", round, result.Set.Name)
		for _, record := range result.Records {
			fresh[result.Set.Name+"/"+record.Name] = string(record.State) + string(record.Application)
		}
	}
	require.Equal(h, fresh, stored, "round %d", round)
	return fresh
}

func TestIncrementalEqualsFresh(t *testing.T) {
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			h := &shuffler{harness: newHarness(t), Rand: rand.New(rand.NewPCG(uint64(seed), 0)), side: "acme/side"}
			h.config.Render.GitInterval = checks
			h.newRepo("acme/shop")
			h.newRepo(h.side)
			h.apply(decisionShape)
			h.apply(`{apiVersion: example.com/v1, kind: Placement, metadata: {name: placed}, status: {clusters: [{site: a}]}}`)
			h.addCluster("a", "prod")
			h.addCluster("c", "prod")
			for _, set := range randomSets(h.Rand) {
				h.applySet(set)
			}
			h.start()
			var before map[string]string
			for round := range 16 {
				if h.oneIn(3) {
					h.github.Fail(map[string]int{pick(h.Rand, "/orgs/", "/pulls", "/branches", "shop", "getparams", "."): http.StatusInternalServerError})
				}
				// After one change, whatever is wanted at both ends was wanted throughout.
				steps := pick(h.Rand, 1, 1, 6)
				for range steps {
					h.step()
				}
				if h.oneIn(5) {
					h.rest()
					h.start()
				}
				h.arrive(len(h.late))
				if steps > 1 && h.oneIn(3) {
					h.ageAPull()
				}
				h.passChecks()
				h.rest()
				h.heal()
				after := h.requireFresh(round)
				for _, name := range h.takeRemoved() {
					require.False(t, steps == 1 && before[name] != "" && after[name] != "", "round %d removed %s for a moment", round, name)
				}
				before = after
			}
		})
	}
}
