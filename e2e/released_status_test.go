package e2e

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

var releasedProgram = flag.String("released-program", "", "record "+releasedObjects+" with this build of 6f1510c")

const (
	releasedObjects = "testdata/objects-of-6f1510c.yaml"
	lowBrake        = "--brake-count=2"
)

// releasedHolds has the Applications that each recorded set holds: by the brake, and for a repository that is gone.
var releasedHolds = map[string][]string{"regions": {"east", "south", "west"}, "services": {"blog"}}

func recordReleasedObjects(t *testing.T) {
	require.NoFileExists(t, releasedObjects, "a committed fixture is never written again")
	s := setUp(t)
	s.addRepo("acme/blog")
	s.applySet("services", s.repoGenerator(tokenRef), "{{.repository}}", "main")
	s.applySet("regions", "{list: {elements: [{name: north}, {name: east}, {name: south}, {name: west}]}}", "{{.name}}", "main")
	process := proctest.Command{Program: *releasedProgram, Args: s.args("serve", append(s.queue, lowBrake)...)}.Start(t)
	s.waitApps("blog", "cart", "east", "north", "shop", "south", "west")
	s.github.Hide("acme/blog")
	s.refresh("services")
	s.applySet("regions", "{list: {elements: [{name: north}]}}", "{{.name}}", "main")
	for set, held := range releasedHolds {
		s.waitCondition(set, argo.DeletionsHeld, strings.Join(held, ", "))
	}
	process.Stop(t)

	objects := []*unstructured.Unstructured{s.kube.Get(t, s.namespace, argo.KindSet, "regions"), s.kube.Get(t, s.namespace, argo.KindSet, "services")}
	apps := s.kube.Applications(t, s.namespace)
	for _, name := range slices.Sorted(maps.Keys(apps)) {
		objects = append(objects, apps[name])
	}
	for _, object := range objects {
		object.SetManagedFields(nil)
		object.SetResourceVersion("")
	}
	text, err := yaml.Marshal(objects)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(releasedObjects, text, 0o600))
}

// releasedHoldID is how 6f1510c names a hold. restoreReleasedObjects checks that against the recording.
func releasedHoldID(names []string, uids map[string]types.UID) string {
	hash := sha256.New()
	for _, name := range names {
		fmt.Fprintln(hash, name, uids[name])
	}
	return fmt.Sprintf("list-%.8x", hash.Sum(nil))
}

// restoreReleasedObjects returns the id of each set's hold. An API server gives every object a new UID, so what
// is made of UIDs is replaced, as are the namespace and GitHub's address.
func (s *installation) restoreReleasedObjects() map[string]string {
	s.Helper()
	recording, err := os.ReadFile(releasedObjects)
	require.NoError(s, err)
	var objects []*unstructured.Unstructured
	require.NoError(s, yaml.Unmarshal(regexp.MustCompile(`http://127\.0\.0\.1:\d+`).ReplaceAll(recording, []byte(s.github.URL())), &objects))
	recorded, live, statuses := map[string]types.UID{}, map[string]types.UID{}, map[string]string{}
	for _, object := range objects {
		name, owners := object.GetName(), object.GetOwnerReferences()
		for i := range owners {
			owners[i].UID = live[owners[i].Name]
		}
		object.SetOwnerReferences(owners)
		recorded[name] = object.GetUID()
		object.SetUID("")
		status, err := yaml.Marshal(map[string]any{"status": object.Object["status"]})
		require.NoError(s, err)
		statuses[name] = strings.ReplaceAll(string(status), object.GetNamespace(), s.namespace)
		s.kube.ApplyObjects(s, s.namespace, object.Object)
		live[name] = s.kube.Get(s, s.namespace, object.GetKind(), name).GetUID()
	}
	ids := map[string]string{}
	for set, held := range releasedHolds {
		recordedID := releasedHoldID(held, recorded)
		require.Contains(s, statuses[set], recordedID)
		ids[set] = releasedHoldID(held, live)
		s.kube.Patch(s, s.namespace, argo.KindSet, set, strings.ReplaceAll(statuses[set], recordedID, ids[set]), "status")
	}
	return ids
}

func TestHoldsOfTheFirstReleaseStayUntilApproved(t *testing.T) {
	if *releasedProgram != "" {
		recordReleasedObjects(t)
	}
	s := newInstallation(t)
	ids := s.restoreReleasedObjects()
	before, since := s.counts(), s.liveSet("regions").Condition(argo.DeletionsHeld).LastTransitionTime
	// With an empty queue and the usual brake, only the status tells against deleting.
	s.serve()
	for set, held := range releasedHolds {
		s.refresh(set)
		s.waitCondition(set, argo.DeletionsHeld, ids[set]+". Applications: "+strings.Join(held, ", "))
	}
	require.Equal(t, since, s.liveSet("regions").Condition(argo.DeletionsHeld).LastTransitionTime)
	require.Equal(t, plan.Brake, plan.HoldOf(s.liveSet("regions")).Reason)
	require.Equal(t, plan.Unlisted, plan.HoldOf(s.liveSet("services")).Reason)
	require.Equal(t, before, s.counts(), "an upgrade writes no Application")

	s.annotate(argo.KindSet, "regions", argo.ApprovedAnnotation, new(ids["regions"]))
	s.waitApps("blog", "cart", "north", "shop")
	s.approve("services")
	s.waitApps("cart", "north", "shop")
}

func TestAnApprovalFromBeforeTheUpgradeIsHonoured(t *testing.T) {
	s := newInstallation(t)
	ids := s.restoreReleasedObjects()
	writes := s.counts().Writes
	s.annotate(argo.KindSet, "regions", argo.ApprovedAnnotation, new(ids["regions"]))
	s.serve(lowBrake)
	s.waitApps("blog", "cart", "north", "shop")
	s.refresh("services")
	require.Equal(t, kubetest.Counts{Writes: writes + 3, Deletions: 3}, s.counts())
}
