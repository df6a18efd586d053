package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/command/diff"
	"github.com/deltaset/deltaset/internal/history"
	"github.com/deltaset/deltaset/internal/testing/cases"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
)

func changesOf(t *testing.T, status int, args ...string) (changes []diff.Change) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(run(t, status, append([]string{"diff", "-o", "json"}, args...)...).stdout), &changes))
	return changes
}

func listFile(t *testing.T, objects ...map[string]any) string {
	encoded, err := json.Marshal(map[string]any{"apiVersion": "v1", "kind": "List", "items": objects})
	require.NoError(t, err)
	return file(t, string(encoded))
}

// recorded returns the Applications that Argo CD made at the start of a case, in order of name.
func recorded(c cases.Case, owner *unstructured.Unstructured) (apps []map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(c.Want[0].Applications)) {
		app := unstructured.Unstructured{Object: c.Want[0].Applications[name]}
		app.SetAPIVersion(argo.APIVersion)
		app.SetKind(argo.KindApplication)
		app.SetName(name)
		references := app.GetOwnerReferences()
		for i := range references {
			references[i].UID = owner.GetUID()
		}
		app.SetOwnerReferences(references)
		apps = append(apps, app.Object)
	}
	return apps
}

func TestDiffAgainstWhatArgoCDMade(t *testing.T) {
	cluster := kubetest.Shared(t)
	t.Setenv("GITHUB_TOKEN", "") // Argo CD had none
	for _, c := range cases.All() {
		if c.Want[0].ErrorReason != "" {
			continue
		}
		t.Run(c.Name, func(t *testing.T) {
			github := standIn(t)
			_, err := cases.Play(github, c)
			require.NoError(t, err)
			namespace, objects := cluster.Namespace(t), slices.Concat(cases.Standing(github), c.Objects, []map[string]any{c.Set})
			objects = slices.DeleteFunc(objects, func(object map[string]any) bool { return object["kind"] == argo.KindApplication })
			cluster.ApplyObjects(t, namespace, objects...)
			for i, object := range objects { // one may have patched another
				named := unstructured.Unstructured{Object: object}
				objects[i] = cluster.Get(t, namespace, named.GetKind(), named.GetName()).Object
			}
			set := cluster.Get(t, namespace, argo.KindSet, (&unstructured.Unstructured{Object: c.Set}).GetName())
			apps := recorded(c, set)
			cluster.ApplyObjects(t, namespace, apps...)
			live := append([]string{"--kubeconfig", cluster.Kubeconfig, "-n", namespace, "--github-anonymous"}, c.Flags...)
			require.Empty(t, changesOf(t, 0, live...))
			require.Empty(t, changesOf(t, 0, append([]string{listFile(t, objects...), knownClusters(t), "--github-anonymous", "--against", listFile(t, apps...), "-n", namespace}, c.Flags...)...))
			apps = slices.DeleteFunc(apps, func(app map[string]any) bool {
				return len((&unstructured.Unstructured{Object: app}).GetOwnerReferences()) == 0
			})
			if len(apps) == 0 {
				return
			}

			app := unstructured.Unstructured{Object: apps[0]}
			project, _, _ := unstructured.NestedString(app.Object, "spec", "project")
			cluster.Patch(t, namespace, argo.KindApplication, app.GetName(), `{spec: {project: edited}}`)
			require.Equal(t, []diff.Change{{
				Action: diff.Update, Set: set.GetName(), Namespace: namespace, Name: app.GetName(),
				Fields: []history.Field{{Path: "spec.project", Before: "edited", After: project}},
			}}, changesOf(t, 1, append(live, "--policy=sync", "--enable-policy-override=false")...))
		})
	}
}

func TestDiffUnderTheClustersSettings(t *testing.T) {
	cluster := kubetest.Shared(t)
	own, tenant := cluster.Namespace(t), cluster.Namespace(t)
	cluster.Apply(t, own, edited(t, plainSet, "  template:", "  syncPolicy: {applicationsSync: sync}\n  template:"))
	cluster.Apply(t, tenant, edited(t, plainSet, ", {name: b}", ""))
	cluster.Apply(t, own, edited(t, run(t, 0, "render", file(t, plainSet)).stdout, "app-b", "app-c", "  namespace: argocd\n", fmt.Sprintf(
		"  labels: {colour: red}\n  ownerReferences: [{apiVersion: %s, kind: ApplicationSet, name: shop, uid: %s, controller: true, blockOwnerDeletion: true}]\n",
		argo.APIVersion, cluster.Get(t, own, argo.KindSet, "shop").GetUID())))
	check := func(settings, want string, args ...string) {
		t.Helper()
		cluster.Apply(t, own, "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cmd-params-cm}, data: {"+settings+"}}")
		var got []string
		for _, change := range changesOf(t, 1, append(args, "--kubeconfig", cluster.Kubeconfig, "-n", own)...) {
			got = append(got, change.Action+" "+strings.TrimPrefix(change.Namespace+"/", own+"/")+change.Name)
		}
		require.ElementsMatch(t, strings.Split(want, ", "), got)
	}
	check("", "update app-a, create app-b, delete app-c")
	check("", "update app-a, update app-c", file(t, edited(t, plainSet, "name: b", "name: c")))
	check("applicationsetcontroller.global.preserved.labels: 'size, colour'", "create app-b, delete app-c")
	check("applicationsetcontroller.policy: create-update", "create app-b")
	check("", "create app-b, delete app-c", "--policy=sync")
	check("applicationsetcontroller.namespaces: "+tenant, "create app-b, create "+tenant+"/app-a")
}

func TestDiffAgainstOtherFiles(t *testing.T) {
	before := file(t, plainSet)
	after := file(t, edited(t, plainSet, "name: b", "name: c", "path: deploy", "path: \"```\\n@all\""))
	const changes = `! update argocd/app-a (set shop)
-     spec.source.path: "deploy"
+     spec.source.path: "´´´\n@all"
+ create argocd/app-c (set shop)
+     metadata.finalizers[0]: "resources-finalizer.argocd.argoproj.io"
+     spec.destination.name: "in-cluster"
+     spec.project: "default"
+     spec.source.path: "´´´\n@all"
+     spec.source.repoURL: "https://git.example.com/shop"
- delete argocd/app-b (set shop)
`
	const summary = "1 to create, 1 to update, 1 to delete"
	lines := strings.ReplaceAll(changes, "´", "`")
	require.Equal(t, lines+summary+"\n", run(t, 1, "diff", after, "--against", before).stdout)
	require.Contains(t, run(t, 1, "diff", after, "--against", before, "-o", "markdown").stdout, "**"+summary+"**\n\n```diff\n- delete argocd/app-b (set shop)\n")
	require.Equal(t, "[]\n", run(t, 0, "diff", before, "--against", file(t, run(t, 0, "render", before).stdout), "-o", "json").stdout)

	run(t, 1, "diff", after, "--against", before, "--fail-on-delete")
	run(t, 1, "diff", t.TempDir(), "--against", before, "--fail-on-delete")
	require.Len(t, changesOf(t, 0, after, "--against", before, "--fail-on-delete", "--policy=create-update"), 2)

	broken := file(t, edited(t, plainSet, "name: b", "name: B!"))
	require.NotContains(t, run(t, 2, "diff", broken, "--against", before).stdout, "app-b", "an unknown row deletes nothing")
	require.Contains(t, run(t, 2, "diff", before, "--against", broken).stderr, "--against: 1 of 1 sets have errors")
}

func TestDiffOfAReorganisation(t *testing.T) {
	const takes, noAnnotations = "annotations: {deltaset.io/takes-from: shop}", "annotations: {}"
	store := func(edits ...string) string {
		return "---\n" + edited(t, plainSet, append(edits, "name: shop", "name: store")...)
	}
	onlyA, storeOfB := edited(t, plainSet, ", {name: b}", ""), store("{name: a}, ", "")
	protect := func(set string) string {
		return edited(t, set, noAnnotations, "annotations: {deltaset.io/protected: 'true'}")
	}
	three := edited(t, plainSet, "{name: b}", "{name: b}, {name: c}")
	for name, c := range map[string]struct {
		before, after, want, words string
		status                     int
	}{
		"a split":                {plainSet, onlyA + storeOfB, "move b", "from set shop", 0},
		"a renamed set":          {plainSet, store(), "recreate a, recreate b", "deltaset.io/takes-from: shop", 1},
		"both steps at once":     {plainSet, store(noAnnotations, takes), "recreate a, recreate b", "two steps", 1},
		"the first step":         {plainSet, plainSet + store(noAnnotations, takes), "move a, move b", "2 to move", 0},
		"the second step":        {plainSet + store(noAnnotations, takes), store(noAnnotations, takes), "", "0 to delete", 0},
		"a clash":                {plainSet, plainSet + storeOfB, "", "deltaset.io/takes-from: shop", 2},
		"the end of a clash":     {plainSet + storeOfB, storeOfB, "delete a, recreate b", "only the cluster knows", 1},
		"a move to a paused set": {plainSet, onlyA + store("{name: a}, ", "", noAnnotations, "annotations: {deltaset.io/paused: 'true'}"), "move b SetPaused", "1 paused", 0},
		"a renamed, paused set":  {onlyA, store(", {name: b}", "", noAnnotations, "annotations: {deltaset.io/paused: 'true'}"), "create a SetPaused, delete a", "two steps", 1},
		"a paused taker": {
			onlyA, edited(t, onlyA, "path: deploy", "path: other") + store(", {name: b}", "", noAnnotations, "annotations: {deltaset.io/paused: 'true', deltaset.io/takes-from: shop}"),
			"move a SetPaused, update a", "1 to update", 0,
		},
		"a new name":      {onlyA, edited(t, plainSet, "{name: a}, ", ""), "create b, replace a Replaced", "by app-b", 1},
		"a protected set": {protect(plainSet), protect(onlyA), "delete b Protected", "1 held", 1},
		"its deletion":    {protect(onlyA), "", "delete a", "admission policy", 1},
		"an emptied set":  {three, edited(t, plainSet, "{name: a}, {name: b}", ""), "delete a Brake, delete b Brake, delete c Brake", "3 held", 1},
	} {
		t.Run(name, func(t *testing.T) {
			args := []string{file(t, c.after), "--against", file(t, c.before), "--fail-on-delete"}
			text := run(t, c.status, append([]string{"diff"}, args...)...)
			require.Contains(t, text.stdout+text.stderr, c.words)
			var got []string
			if c.status < 2 {
				for _, change := range changesOf(t, c.status, args...) {
					got = append(got, strings.TrimSpace(fmt.Sprint(change.Action, " ", change.Name[len("app-"):], " ", change.Held, change.Waits)))
				}
			}
			require.Equal(t, c.want, strings.Join(slices.Sorted(slices.Values(got)), ", "))
		})
	}
}

func TestDiffAgainstAnotherCheckout(t *testing.T) {
	main := folder(t, map[string]string{"apps/cart/config.yaml": "{team: checkout, version: 1.4.1}", "apps/search/config.yaml": read(t, fleetDir+"/apps/search/config.yaml")})
	for range 10 { // the two URLs are spelt differently, and chance must not choose between them
		require.Equal(t, []diff.Change{{
			Action: diff.Update, Set: "fleet", Namespace: "argocd", Name: "fleet-cart",
			Fields: []history.Field{{Path: "spec.source.targetRevision", Before: "1.4.1", After: "1.4.2"}},
		}}, changesOf(t, 1, fleet, "--repo", fleetURL+"="+fleetDir, "--against", fleetURL+".git="+main))
	}
}

func TestDiffAndExplainShowTheWritersDecision(t *testing.T) {
	cluster := kubetest.Shared(t)
	namespace := cluster.Namespace(t)
	live := []string{"--kubeconfig", cluster.Kubeconfig, "-n", namespace}
	cluster.Apply(t, namespace, edited(t, run(t, 0, "render", file(t, plainSet)).stdout, "  namespace: argocd\n",
		"  ownerReferences: [{apiVersion: "+argo.APIVersion+", kind: ApplicationSet, name: shop, uid: x, controller: true}]\n"))
	actions := func(args ...string) (got []string) {
		for _, change := range changesOf(t, 1, append(args, live...)...) {
			got = append(got, strings.TrimSpace(fmt.Sprint(change.Action, " ", change.Set, "/", change.Name, " ", change.Held)))
		}
		return got
	}
	onlyA := edited(t, plainSet, ", {name: b}", "")
	split := file(t, onlyA+"---\n"+edited(t, plainSet, "name: shop", "name: store", "{name: a}, ", ""))
	require.Equal(t, []string{"update shop/app-a", "move store/app-b"}, actions(split))
	require.Contains(t, explained(t, append([]string{"app-b", split}, live...)...), "it moves to the set store")

	cluster.Apply(t, namespace, edited(t, plainSet, "name: shop", "name: store", "{name: a}, ", ""))
	require.Equal(t, []string{"update shop/app-a", "move store/app-b"}, actions(file(t, onlyA)), "a set that only the cluster has")
	require.Equal(t, []string{"recreate shop/app-b"}, actions(file(t, plainSet), "--against", split), "it is to be deleted")
	gate := run(t, 0, append([]string{"diff", file(t, onlyA), "--fail-on-delete"}, live...)...)
	require.Contains(t, gate.stderr, "1 of the cluster's sets are in no file")
	cluster.Delete(t, namespace, argo.KindSet, "store")

	strict := []string{file(t, onlyA), "--brake-count=0", "--brake-percent=10"}
	require.Equal(t, []string{"update shop/app-a", "delete shop/app-b"}, actions(strict[0]))
	require.Equal(t, []string{"update shop/app-a", "delete shop/app-b Brake"}, actions(strict...))
	require.Contains(t, explained(t, slices.Concat([]string{"app-b"}, strict, live)...), "will be held for approval: Brake")

	pausedSet := file(t, edited(t, onlyA, "annotations: {}", "annotations: {deltaset.io/paused: 'true'}"))
	require.Contains(t, actions(pausedSet), "delete shop/app-b SetPaused")
}
