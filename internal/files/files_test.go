package files

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/manifest"
	"github.com/deltaset/deltaset/internal/plan"
)

// A fixture is a folder of Applications, and the inputs of a process that can be restarted.
type fixture struct {
	*testing.T
	*Folder
	in *Inputs
}

func start(t *testing.T, dir string, sets ...string) fixture {
	store := inputs.NewStore("argocd", true)
	folder, err := NewFolder(dir, store, zerolog.Nop())
	require.NoError(t, err)
	f := fixture{t, folder, &Inputs{Store: store}}
	require.NoError(t, f.replace(sets...))
	require.NoError(t, folder.Watch(t.Context(), func(*plan.Live) {}, func(*plan.Live) {}))
	return f
}

func setText(name, syncPolicy string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: ApplicationSet, metadata: {name: %s}, spec: {syncPolicy: {%s}}}",
		argo.APIVersion, name, syncPolicy)
}

func (f fixture) replace(documents ...string) error {
	objects, err := manifest.Load([]string{"-"}, strings.NewReader(strings.Join(documents, "\n---\n")))
	require.NoError(f, err)
	return f.in.Replace(objects)
}

func (f fixture) create(name string) error {
	owners := []metav1.OwnerReference{plan.OwnerReference(f.store.Set("argocd", "shop"))}
	meta := metav1.ObjectMeta{Namespace: "argocd", Name: name, OwnerReferences: owners}
	return f.Create(f.Context(), &plan.Live{ObjectMeta: meta, Spec: plan.Spec{Raw: []byte(`{"project":"one"}`)}})
}

func (f fixture) get(name string) *plan.Live {
	live, err := f.Get(f.Context(), "argocd", name)
	require.NoError(f, err)
	return live
}

func TestRemovedSetsFilesFollowItsLastPolicy(t *testing.T) {
	const keeps, deletes = "applicationsSync: create-update", "applicationsSync: sync"
	for name, c := range map[string]struct {
		flag        string
		first, last string
		stays       bool
	}{
		"no policy":                    {"", "", "", false},
		"its own policy":               {"", keeps, keeps, true},
		"a policy added later":         {"", "", keeps, true},
		"a policy taken away":          {"", keeps, "", false},
		"the flag":                     {"create-only", "", "", true},
		"its own policy over the flag": {"create-only", deletes, deletes, false},
	} {
		for _, restart := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", restart ", restart), func(t *testing.T) {
				settings := plan.Settings{Policy: c.flag, PolicyOverride: true, BrakeCount: 20}
				f := start(t, t.TempDir(), setText("shop", c.first))
				require.NoError(t, f.create("cart"))
				require.NoError(t, f.replace(setText("shop", c.last)))
				f.Collect(settings)
				require.JSONEq(t, `{"project":"one"}`, string(f.get("cart").Spec.Raw))
				require.NoError(t, f.replace())
				if restart {
					f = start(t, f.dir)
				}
				f.Collect(settings)
				require.Equal(t, c.stays, f.get("cart") != nil)
			})
		}
	}
}

func TestBrakeAndPauseKeepARemovedSetsFiles(t *testing.T) {
	f := start(t, t.TempDir(), setText("shop", ""))
	require.NoError(t, errors.Join(f.create("a"), f.create("b"), f.create("paused")))
	_, err := f.Patch(t.Context(), f.get("paused"), []byte(`{"metadata":{"annotations":{"deltaset.io/paused":"true"}}}`))
	require.NoError(t, errors.Join(err, f.replace()))
	f.Collect(plan.Settings{BrakeCount: 1})
	require.Len(t, f.files, 3)
	f.Collect(plan.Settings{BrakeCount: 2})
	require.Equal(t, []string{"paused.yaml"}, slices.Collect(maps.Keys(f.files)))
}

func TestProtectedSetsFilesOutliveItAndARestart(t *testing.T) {
	dir := t.TempDir()
	f := start(t, dir, strings.Replace(setText("shop", "applicationsSync: sync"), "name: shop", "name: shop, annotations: {deltaset.io/protected: 'true'}", 1))
	require.NoError(t, f.create("cart"))
	f = start(t, dir)
	f.Collect(plan.Settings{BrakeCount: 20})
	require.NotNil(t, f.get("cart"))
}

func TestFileOfTheFirstReleaseGainsItsPolicyAndNothingElse(t *testing.T) {
	for _, newline := range []string{"\n", "\r\n"} {
		path, body := filepath.Join(t.TempDir(), "cart.yaml"), "# mine"+newline+"metadata: {name: cart}"+newline
		first := "\uFEFF# Written by deltaset from the ApplicationSet shop (abc). Edits are undone." + newline
		require.NoError(t, os.WriteFile(path, []byte(first+body), 0o600))
		f := start(t, filepath.Dir(path), setText("shop", "applicationsSync: create-only"))
		require.True(t, plan.Ownership("").Owns(f.store.Set("argocd", "shop"), f.get("cart")))
		f.Collect(plan.Settings{})
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Regexp(t, `^# Written by .*\n# applicationsSync: create-only\n`+regexp.QuoteMeta(body)+`$`, string(text))
	}
}

func TestWriteNeedsTheVersionSeenAndAFileOfOurs(t *testing.T) {
	f := start(t, t.TempDir(), setText("shop", ""))
	require.NoError(t, f.create("cart"))
	require.True(t, apierrors.IsConflict(f.create("cart")))
	seen := f.get("cart")
	patched, err := f.Patch(t.Context(), seen, []byte(`{"spec":{"project":"two"}}`))
	require.NoError(t, err)
	require.JSONEq(t, `{"project":"two"}`, string(patched.Spec.Raw))
	require.True(t, apierrors.IsConflict(f.Delete(t.Context(), seen)))
	require.NoError(t, f.Delete(t.Context(), patched))
	require.Nil(t, f.get("cart"))

	require.NoError(t, os.WriteFile(filepath.Join(f.dir, "cart.yaml"), []byte("mine"), 0o600))
	require.ErrorContains(t, f.create("cart"), "deltaset did not write")
}

func TestAmbiguousManifestsRemoveNoSet(t *testing.T) {
	f := start(t, t.TempDir(), setText("shop", ""), setText("blog", ""))
	uid := f.store.Set("argocd", "shop").UID
	require.ErrorContains(t, f.replace(setText("shop", ""), setText("shop", "applicationsSync: sync")), "also defined")
	require.ErrorContains(t, f.replace(setText("''", "")), "no metadata.name")
	require.Len(t, f.store.Sets(), 2)
	require.NoError(t, f.replace(setText("shop", "applicationsSync: sync")))
	require.Len(t, f.store.Sets(), 1)
	require.Equal(t, uid, f.store.Set("argocd", "shop").UID, "an edit makes no new set")
}
