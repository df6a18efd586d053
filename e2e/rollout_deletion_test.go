package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

const reverse = "deletionOrder: Reverse"

func (r *rollout) createReversed(set rollingSet) {
	r.Helper()
	set.strategy = reverse
	r.create(set)
	r.waitFinalizer()
}

func (r *rollout) waitFinalizer() {
	r.Helper()
	proctest.Eventually(r, func(c assert.TestingT) { assert.Contains(c, r.liveSet(r.name).Finalizers, argo.ResourcesFinalizer) })
}

func (r *rollout) deleteSet() {
	r.Helper()
	r.kube.Delete(r, r.namespace, argo.KindSet, r.name)
}

func (r *rollout) waitSetGone() {
	r.Helper()
	proctest.Eventually(r, func(c assert.TestingT) { assert.Nil(c, r.kube.Get(r, r.namespace, argo.KindSet, r.name)) })
}

func (r *rollout) terminating() []string {
	r.Helper()
	return r.appsWith(func(app *unstructured.Unstructured) bool { return app.GetDeletionTimestamp() != nil })
}

// requireDeletedInTurn lets each Application go once it is the only one being deleted. It needs HoldFinalizers.
func (r *rollout) requireDeletedInTurn(apps ...string) {
	r.Helper()
	for _, app := range apps {
		proctest.Eventually(r, func(c assert.TestingT) { assert.NotEmpty(c, r.terminating(), app) })
		require.Contains(r, r.liveSet(r.name).Finalizers, argo.ResourcesFinalizer)
		require.Equal(r, []string{app}, r.terminating())
		r.patchApp(app, "{metadata: {finalizers: null}}")
	}
}

// requireLetGo requires that the set goes, and that its Applications outlive it.
func (r *rollout) requireLetGo() {
	r.Helper()
	r.waitSetGone()
	r.kube.AwaitCollector(r)
	require.ElementsMatch(r, r.appNames(), r.appsWith(func(app *unstructured.Unstructured) bool {
		return app.GetDeletionTimestamp() == nil && len(app.GetOwnerReferences()) == 0
	}))
}

// reverseDeletionAsInArgo holds for Argo CD's controller too.
var reverseDeletionAsInArgo = scenarios{
	"goes from the last step to the first, and leaves the unmatched to Kubernetes": func(r *rollout) {
		r.createReversed(rollingSet{apps: "dev other prod staging"})
		r.deleteSet()
		r.requireDeletedInTurn("prod", "staging", "dev")
		r.waitSetGone()
		proctest.Eventually(r, func(c assert.TestingT) { assert.Equal(c, []string{"other"}, r.terminating()) })
	},
	"is spelt in any case": func(r *rollout) {
		r.create(rollingSet{strategy: "deletionOrder: rEVERSE"})
		r.waitFinalizer()
	},
	"needs steps": func(r *rollout) {
		r.create(rollingSet{strategy: reverse, steps: " "})
		require.Empty(r, r.liveSet(r.name).Finalizers)
	},
	"is not the default": func(r *rollout) {
		r.create(rollingSet{})
		require.Empty(r, r.liveSet(r.name).Finalizers)
	},
	"does not order rows that merely go": func(r *rollout) {
		r.createReversed(rollingSet{apps: "dev staging prod"})
		r.apps = "staging"
		r.apply()
		proctest.Eventually(r, func(c assert.TestingT) { assert.Equal(c, []string{"dev", "prod"}, r.terminating()) })
	},
	"deletes nothing under a policy that forbids it": func(r *rollout) {
		r.createReversed(rollingSet{spec: "syncPolicy: {applicationsSync: create-update}"})
		r.deleteSet()
		r.requireLetGo()
	},
}

// requireDeletionWaits requires that the deletion stands at an Application until something loses an annotation.
func (r *rollout) requireDeletionWaits(app, kind, name, annotation string) {
	r.Helper()
	r.waitRolloutSays(r.full(app) + ": .*remove " + annotation)
	require.Empty(r, r.terminating())
	r.annotate(kind, name, annotation, nil)
}

func waitsAtApplication(annotation string) func(*rollout) {
	return func(r *rollout) {
		r.createReversed(rollingSet{apps: "dev staging prod", spec: "preservedFields: {annotations: [" + annotation + "]}"})
		r.annotate(argo.KindApplication, r.full("staging"), annotation, new("true"))
		r.deleteSet()
		r.requireDeletedInTurn("prod")
		r.requireDeletionWaits("staging", argo.KindApplication, r.full("staging"), annotation)
		r.requireDeletedInTurn("staging", "dev")
		r.waitSetGone()
	}
}

func waitsForSet(annotation string) func(*rollout) {
	return func(r *rollout) {
		r.createReversed(rollingSet{})
		r.annotate(argo.KindSet, r.name, annotation, new("true"))
		r.deleteSet()
		r.requireDeletionWaits("prod", argo.KindSet, r.name, annotation)
		r.requireDeletedInTurn("prod", "dev")
		r.waitSetGone()
	}
}

var reverseDeletionAdditions = scenarios{
	"waits at a paused Application":    waitsAtApplication(argo.PausedAnnotation),
	"waits at a protected Application": waitsAtApplication(argo.ProtectedAnnotation),
	"waits while the set is paused":    waitsForSet(argo.PausedAnnotation),
	"waits while the set is protected": waitsForSet(argo.ProtectedAnnotation),
	"takes a step one Application at a time, whatever the brake says": func(r *rollout) {
		r.createReversed(rollingSet{apps: "dev prod-1 prod-2", annotations: argo.BrakeAnnotation + `: "0"`})
		r.deleteSet()
		for _, app := range []string{"prod-1", "prod-2", "dev"} {
			r.waitRolloutSays(r.full(app) + ": it is being deleted")
			r.requireDeletedInTurn(app)
		}
		r.waitSetGone()
	},
	"deletes nothing when the cascade is orphan": func(r *rollout) {
		r.createReversed(rollingSet{})
		r.kube.AwaitCollector(r)
		orphan := metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationOrphan)}
		require.NoError(r, r.kube.Resource(r, r.namespace, argo.KindSet).Delete(r.Context(), r.name, orphan))
		r.requireLetGo()
	},
}

func TestReverseDeletion(t *testing.T) {
	t.Parallel()
	kube := kubetest.StartWithCollector(t)
	start := func(t *testing.T, flags ...string) *installation {
		s := &installation{T: t, kube: kube, namespace: kube.Namespace(t), queue: []string{"--data-dir", t.TempDir()}}
		s.putSecret(s.namespace, argo.MainSecret, "webhook.github.secret", webhookSecret)
		kube.HoldFinalizers(t, s.namespace)
		s.startController(append(flags, progressiveSyncs)...)
		return s
	}
	t.Run("as in Argo CD", func(t *testing.T) { start(t).play(reverseDeletionAsInArgo) })
	t.Run("in deltaset", func(t *testing.T) { start(t, "--deletion-delay", "1h").play(reverseDeletionAdditions) })
}
