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
			live := append([]string{"--kubeconfig", cluster.Kubeconfig, "-n", namespace}, c.Flags...)
			require.Empty(t, changesOf(t, 0, live...))
			require.Empty(t, changesOf(t, 0, append([]string{listFile(t, objects...), "--against", listFile(t, apps...), "-n", namespace}, c.Flags...)...))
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
				Fields: []diff.Field{{Path: "spec.project", Before: "edited", After: project}},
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
	require.Equal(t, "**"+summary+"**\n\n```diff\n"+lines+"```\n", run(t, 1, "diff", after, "--against", before, "-o", "markdown").stdout)
	require.Equal(t, "[]\n", run(t, 0, "diff", before, "--against", file(t, run(t, 0, "render", before).stdout), "-o", "json").stdout)
	require.Empty(t, changesOf(t, 0, file(t, edited(t, plainSet, "name: shop", "name: store")), "--against", before))

	run(t, 1, "diff", after, "--against", before, "--fail-on-delete")
	run(t, 1, "diff", t.TempDir(), "--against", before, "--fail-on-delete")
	require.Len(t, changesOf(t, 0, after, "--against", before, "--fail-on-delete", "--policy=create-update"), 2)

	broken := file(t, edited(t, plainSet, "name: b", "name: B!"))
	require.NotContains(t, run(t, 2, "diff", broken, "--against", before).stdout, "app-b", "an unknown row deletes nothing")
	require.Contains(t, run(t, 2, "diff", before, "--against", broken).stderr, "--against: 1 of 1 sets have errors")
}

func TestDiffAgainstAnotherCheckout(t *testing.T) {
	main := folder(t, map[string]string{"apps/cart/config.yaml": "{team: checkout, version: 1.4.1}", "apps/search/config.yaml": read(t, fleetDir+"/apps/search/config.yaml")})
	for range 10 { // the two URLs are spelt differently, and chance must not choose between them
		require.Equal(t, []diff.Change{{
			Action: diff.Update, Set: "fleet", Namespace: "argocd", Name: "fleet-cart",
			Fields: []diff.Field{{Path: "spec.source.targetRevision", Before: "1.4.1", After: "1.4.2"}},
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
	require.Equal(t, []string{"update shop/app-a", "update store/app-b"}, actions(split))
	require.Contains(t, explained(t, append([]string{"app-b", split}, live...)...), "it moves to the set store")

	strict := []string{file(t, onlyA), "--brake-count=0", "--brake-percent=10"}
	require.Equal(t, []string{"update shop/app-a", "delete shop/app-b"}, actions(strict[0]))
	require.Equal(t, []string{"update shop/app-a", "delete shop/app-b Brake"}, actions(strict...))
	require.Contains(t, explained(t, slices.Concat([]string{"app-b"}, strict, live)...), "will be held for approval: Brake")

	pausedSet := file(t, edited(t, onlyA, "annotations: {}", "annotations: {deltaset.io/paused: 'true'}"))
	require.Contains(t, actions(pausedSet), "delete shop/app-b SetPaused")
}
