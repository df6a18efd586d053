package charts

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

const (
	protected = "annotations: {deltaset.io/protected: 'true'}"
	paused    = "annotations: {deltaset.io/paused: 'true'}"
	twoApps   = "{resourcesCount: 2, resources: [{name: a}, {name: b}]}"
)

var (
	background = metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}
	foreground = metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationForeground)}
	orphan     = metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationOrphan)}
	trial      = metav1.DeleteOptions{DryRun: []string{metav1.DryRunAll}}
)

// A testSet is a set that no controller serves.
type testSet struct {
	*testing.T
	cluster         *kubetest.Cluster
	namespace, name string
}

func newSet(t *testing.T, cluster *kubetest.Cluster, namespace, metadata, status string) testSet {
	t.Helper()
	s := testSet{t, cluster, namespace, "web"}
	cluster.Apply(t, namespace, "{apiVersion: v1, kind: Namespace, metadata: {name: "+namespace+"}}")
	cluster.Apply(t, namespace, "{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: web, "+metadata+"}}")
	if status != "" {
		cluster.Patch(t, namespace, argo.KindSet, s.name, "status: "+status, "status")
	}
	return s
}

// addApps gives the set two Applications, and returns their UIDs.
func (s testSet) addApps() map[string]types.UID {
	s.Helper()
	for _, name := range []string{"a", "b"} {
		s.cluster.Apply(s, s.namespace, fmt.Sprintf(`
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: %s
  ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, name: %s, uid: %s, controller: true, blockOwnerDeletion: true}]`,
			name, s.name, s.cluster.Get(s, s.namespace, argo.KindSet, s.name).GetUID()))
	}
	// An Application that the collector has not seen when its set goes is not orphaned, but collected later.
	s.cluster.AwaitCollector(s)
	return s.apps()
}

func (s testSet) apps() map[string]types.UID {
	uids := map[string]types.UID{}
	for name, app := range s.cluster.Applications(s, s.namespace) {
		uids[name] = app.GetUID()
	}
	return uids
}

func (s testSet) delete(options metav1.DeleteOptions) error {
	return s.cluster.Resource(s, s.namespace, argo.KindSet).Delete(s.Context(), s.name, options)
}

func (s testSet) deleteCollection(options metav1.DeleteOptions) error {
	return s.cluster.Resource(s, s.namespace, argo.KindSet).DeleteCollection(s.Context(), options, metav1.ListOptions{})
}

func (s testSet) awaitGone() {
	s.Helper()
	proctest.Eventually(s, func(c assert.TestingT) { assert.Nil(c, s.cluster.Get(s, s.namespace, argo.KindSet, s.name)) })
}

// requireRefusal tells the policy's own answer from a fault in its expressions, which refuses too.
func requireRefusal(t *testing.T, err error) {
	t.Helper()
	require.True(t, apierrors.IsForbidden(err), "%v", err)
	for _, words := range []string{"the set web has deltaset.io/", "deltaset.io/takes-from: web", "--cascade=orphan", "first remove deltaset.io/"} {
		require.ErrorContains(t, err, words)
	}
}

// installPolicy installs the chart, and waits until the API server has taken its policy up.
func installPolicy(t *testing.T, cluster *kubetest.Cluster, served, values string) *release {
	t.Helper()
	r := &release{cluster: cluster, namespace: cluster.Namespace(t)}
	probe := newSet(t, cluster, served, protected, twoApps)
	r.install(t, values)
	require.Contains(t, r.notes, "An admission policy refuses")
	proctest.Eventually(t, func(c assert.TestingT) { assert.Error(c, probe.delete(trial)) })
	return r
}

func TestAdmissionPolicy(t *testing.T) {
	t.Parallel()
	cluster := kubetest.StartWithCollector(t)
	home := installPolicy(t, cluster, "case-0", `applicationSetNamespaces: ['case-*', plain, 'one-?', 'class-[a-c][^x]', 'a\-b', 'x|y', '/^re-\d+$/', /middle/]`)
	cases := 0
	set := func(t *testing.T, metadata, status string) testSet {
		cases++
		return newSet(t, cluster, fmt.Sprint("case-", cases), metadata, status)
	}

	// The namespace controller waits five seconds, which the other cases fill.
	doomed := set(t, protected, twoApps)
	doomed.addApps()
	cluster.Delete(t, "", "Namespace", doomed.namespace)

	t.Run("refuses every cascade that deletes", func(t *testing.T) {
		for _, metadata := range []string{protected, paused, "annotations: {deltaset.io/protected: 'False', deltaset.io/paused: 'false'}"} {
			s := set(t, metadata, twoApps)
			before := s.addApps()
			for _, options := range []metav1.DeleteOptions{background, foreground, {}, {OrphanDependents: new(false)}} {
				requireRefusal(t, s.delete(options))
				requireRefusal(t, s.deleteCollection(options))
			}
			require.Nil(t, cluster.Get(t, s.namespace, argo.KindSet, s.name).GetDeletionTimestamp())
			require.Equal(t, before, s.apps())
		}
	})

	t.Run("allows orphaning, which keeps the Applications", func(t *testing.T) {
		for _, c := range []struct {
			metadata string
			delete   func(testSet, metav1.DeleteOptions) error
			options  metav1.DeleteOptions
		}{
			{protected, testSet.delete, orphan},
			{paused, testSet.delete, orphan},
			{protected, testSet.deleteCollection, orphan},
			{protected, testSet.delete, metav1.DeleteOptions{OrphanDependents: new(true)}},
			{protected + ", finalizers: [orphan]", testSet.delete, metav1.DeleteOptions{}},
		} {
			s := set(t, c.metadata, twoApps)
			before := s.addApps()
			require.NoError(t, c.delete(s, c.options))
			s.awaitGone()
			require.Equal(t, before, s.apps())
			for _, app := range cluster.Applications(t, s.namespace) {
				require.Empty(t, app.GetOwnerReferences())
			}
		}
		requireRefusal(t, set(t, protected+", finalizers: [orphan]", twoApps).delete(background))
	})

	t.Run("allows an unprotected set, whose Applications go", func(t *testing.T) {
		for metadata, options := range map[string]metav1.DeleteOptions{
			"": background,
			"annotations: {deltaset.io/protected: 'false', deltaset.io/paused: ''}": foreground,
		} {
			s := set(t, metadata, twoApps)
			require.Len(t, s.addApps(), 2)
			require.NoError(t, s.delete(options))
			s.awaitGone()
			proctest.Eventually(t, func(c assert.TestingT) { assert.Empty(c, s.apps()) })
		}
	})

	t.Run("allows only a set that is known to be empty", func(t *testing.T) {
		const upToDate = "conditions: [{type: ResourcesUpToDate, status: 'True'}]"
		for _, status := range []string{"{resourcesCount: 0}", "{" + upToDate + "}"} {
			s := set(t, protected, status)
			require.NoError(t, s.delete(foreground), status)
			s.awaitGone()
		}
		for _, status := range []string{
			"", "{conditions: [{type: ResourcesUpToDate, status: 'False'}, {type: Paused, status: 'True'}]}",
			"{resourcesCount: 1, " + upToDate + "}", "{resources: [{name: a}], " + upToDate + "}",
		} {
			requireRefusal(t, set(t, protected, status).delete(background))
		}
	})

	t.Run("lets a deletion that it allowed finish", func(t *testing.T) {
		s := set(t, "finalizers: [example.com/slow]", twoApps)
		require.NoError(t, s.delete(background))
		cluster.Patch(t, s.namespace, argo.KindSet, s.name, "metadata: {"+protected+"}")
		require.NoError(t, s.delete(background))
		cluster.Patch(t, s.namespace, argo.KindSet, s.name, "metadata: {finalizers: null}")
		s.awaitGone()
	})

	t.Run("covers the namespaces that are served", func(t *testing.T) {
		installPolicy(t, cluster, "second", "{applicationSetNamespaces: ['*'], onlyNamespaces: [second]}")
		served := []string{home.namespace, "plain", "one-a", "class-by", "a-b", "re-12", "in-middle-of", "second"}
		for _, namespace := range append([]string{"plainer", "a-case-1", "one-ab", "class-bx", "class-dy", "x", "re-1a"}, served...) {
			err := newSet(t, cluster, namespace, protected, twoApps).delete(trial)
			require.Equal(t, slices.Contains(served, namespace), apierrors.IsForbidden(err), "%s: %v", namespace, err)
		}
	})

	t.Run("allows the deletion of a namespace", func(t *testing.T) {
		proctest.Eventually(t, func(c assert.TestingT) { assert.Nil(c, cluster.Get(t, "", "Namespace", doomed.namespace)) })
	})
}

// The shared cluster has no collector, so a set stays at the point where it waits to orphan its Applications.
func TestOrphaningCannotBeTurnedIntoDeleting(t *testing.T) {
	t.Parallel()
	cluster := kubetest.Shared(t)
	team := cluster.Namespace(t)
	installPolicy(t, cluster, team, "onlyNamespaces: ["+team+"]")
	s := testSet{t, cluster, team, "web"}
	require.NoError(t, s.delete(orphan))
	requireRefusal(t, s.delete(background))
	require.NoError(t, s.delete(metav1.DeleteOptions{}))
}

func TestWhereThePolicyIsInstalled(t *testing.T) {
	const kinds = "--api-versions=apps/v1/Deployment"
	for _, c := range []struct {
		flag, values string
		want         bool
	}{
		{kinds + ",admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy", "", true},
		{kinds, "", false},
		{"--kube-version=1.30.1-eks-1", "", true},
		{"--kube-version=1.29.0", "", false},
		{"--kube-version=1.30.0", "dryRun: true", false},
		{"--kube-version=1.30.0", "admissionPolicy: null", false},
	} {
		result := helm(t, []string{"template", c.flag}, image, c.values)
		require.Zero(t, result.Status, result.Stderr)
		require.Equal(t, c.want, strings.Contains(result.Stdout, "kind: ValidatingAdmissionPolicy"), "%+v", c)
	}
}

func TestInstallerWithRightsInOneNamespace(t *testing.T) {
	t.Parallel()
	r := newRelease(t)
	r.cluster.Apply(t, r.namespace, `
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: installer}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, name: installer}]`)
	upgrade := []string{"upgrade", "--install", "deltaset", "--namespace", r.namespace, "--kubeconfig", r.cluster.KubeconfigFor(t, r.namespace, "installer")}
	result := helm(t, upgrade, image, "admissionPolicy: {enabled: false}")
	require.Zero(t, result.Status, result.Stderr)
	require.Contains(t, result.Stdout, "WARNING: no admission policy")

	before := r.cluster.Get(t, r.namespace, "Deployment", "deltaset")
	result = helm(t, upgrade, "image: {repository: newer}")
	require.NotZero(t, result.Status)
	require.Regexp(t, "validatingadmissionpolicies.* is forbidden", result.Stderr)
	require.Equal(t, before, r.cluster.Get(t, r.namespace, "Deployment", "deltaset"), "a refused upgrade changes nothing")
}
