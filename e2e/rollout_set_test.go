package e2e

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

// A rollingSet describes a set in pieces of YAML, each of which may be left out.
type rollingSet struct {
	// apps are "dev prod" unless given. A name up to its dash, such as dev of dev-1, is the label "stage".
	apps string
	// steps are one each for dev, staging and prod unless given.
	steps            string
	source, project  string
	strategy, spec   string // more of the set's
	appMeta, appSpec string // more of the template's
	annotations      string
}

const (
	deployRepo = `repoURL: "https://git.example/deploy.git"`
	automated  = "syncPolicy: {automated: {prune: true}}"
)

// step selects one stage. more is such as "maxUpdate: 1".
func step(stage string, more ...string) string {
	return fmt.Sprintf("{matchExpressions: [{key: stage, operator: In, values: [%s]}], %s},", stage, strings.Join(more, ", "))
}

// A rollout is one set of an installation. Its methods know the Applications without the set's name, which comes first.
type rollout struct {
	*installation
	rollingSet
	name   string
	syncer kubetest.Syncer
}

var rollouts atomic.Int32

func (s *installation) newRollout(t *testing.T) *rollout {
	own := *s
	own.T = t
	return &rollout{installation: &own, name: fmt.Sprintf("set%03d", rollouts.Add(1)), syncer: s.kube.Syncer(t, s.namespace)}
}

type scenarios map[string]func(r *rollout)

// play runs the scenarios as subtests, several at a time whatever -parallel says, since they mostly wait.
func (s *installation) play(all scenarios) {
	var running sync.WaitGroup
	room := make(chan struct{}, 8)
	for name, scenario := range all {
		room <- struct{}{}
		running.Go(func() {
			defer func() { <-room }()
			s.Run(name, func(t *testing.T) { scenario(s.newRollout(t)) })
		})
	}
	running.Wait()
}

// playRollouts plays scenarios that share one controller.
func playRollouts(t *testing.T, all scenarios) {
	s := newInstallation(t)
	s.startController(progressiveSyncs)
	s.play(all)
}

func (r *rollout) full(app string) string { return r.name + "-" + app }

func (r *rollout) appNames() []string { return strings.Fields(cmp.Or(r.apps, "dev prod")) }

func (r *rollout) rollingSync() string {
	steps := cmp.Or(r.steps, step("dev")+step("staging")+step("prod"))
	return fmt.Sprintf("{type: RollingSync, rollingSync: {steps: [%s]}, %s}", steps, r.strategy)
}

func (r *rollout) manifest(strategy string) string {
	var rows string
	for _, app := range r.appNames() {
		stage, _, _ := strings.Cut(app, "-")
		rows += fmt.Sprintf("{app: %s, stage: %s},", app, stage)
	}
	return fmt.Sprintf(`apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: %[1]s, annotations: {%[2]s}}
spec:
  goTemplate: true
  generators: [{list: {elements: [%[3]s]}}]
  strategy: %[4]s
  %[5]s
  template:
    metadata: {name: "%[1]s-{{.app}}", labels: {set: %[1]s, stage: "{{.stage}}"}, %[6]s}
    spec:
      project: %[7]q
      destination: {name: in-cluster, namespace: "%[1]s-{{.app}}"}
      %[8]s
      %[9]s
`, r.name, r.annotations, rows, strategy, r.spec, r.appMeta, cmp.Or(r.project, "default"),
		cmp.Or(r.source, "source: {"+deployRepo+`, path: "{{.app}}", targetRevision: main}`), r.appSpec)
}

// apply creates the set, or brings it up to date with the rollingSet.
func (r *rollout) apply() {
	r.Helper()
	r.kube.Apply(r, r.namespace, r.manifest(r.rollingSync()))
}

func (r *rollout) patchSet(patch string) {
	r.Helper()
	r.kube.Patch(r, r.namespace, argo.KindSet, r.name, patch)
}

func (r *rollout) patchApp(app, patch string) {
	r.Helper()
	r.kube.Patch(r, r.namespace, argo.KindApplication, r.full(app), patch)
}

// create applies a set whose Applications nothing has compared yet.
func (r *rollout) create(set rollingSet) {
	r.Helper()
	r.rollingSet = set
	r.apply()
	r.waitCreated(r.appNames()...)
	r.refresh(r.name) // Argo CD gives them entries only when it next looks at the set
}

// deploy gives a set at rest: each Application is Synced and Healthy, at v1 unless other revisions are given.
// The strategy comes last, or Argo CD would sync the first step before it is compared.
func (r *rollout) deploy(set rollingSet, revisions ...string) {
	r.Helper()
	if r.rollingSet = set; revisions == nil {
		revisions = []string{"v1"}
	}
	r.kube.Apply(r, r.namespace, r.manifest("null"))
	r.waitCreated(r.appNames()...)
	for _, app := range r.appNames() {
		r.compare(app, "Synced", revisions...)
	}
	r.waitResourcesSynced()
	r.apply()
	r.waitEntries("Healthy", r.appNames()...)
}

func (r *rollout) waitCreated(apps ...string) {
	r.Helper()
	exists := func(*unstructured.Unstructured) bool { return true }
	proctest.Eventually(r, func(c assert.TestingT) { assert.Subset(c, r.appsWith(exists), apps) })
}

func (r *rollout) waitResourcesSynced() {
	r.Helper()
	proctest.Eventually(r, func(c assert.TestingT) {
		resources := r.liveSet(r.name).Status.Resources
		assert.Len(c, resources, len(r.appNames()))
		for _, resource := range resources {
			assert.Equal(c, "Synced", resource.Status, resource.Name)
		}
	})
}

func (r *rollout) compare(app, status string, revisions ...string) {
	r.Helper()
	r.syncer.Compare(r.full(app), status, revisions...)
}

// commit has some Applications, or else all, find themselves OutOfSync at a revision, in that order.
func (r *rollout) commit(revision string, apps ...string) {
	r.Helper()
	if apps == nil {
		apps = r.appNames()
	}
	for _, app := range apps {
		r.compare(app, "OutOfSync", revision)
	}
}

func (r *rollout) setHealth(app, health string) {
	r.Helper()
	r.syncer.SetHealth(r.full(app), health)
}

// begin runs the Application's operation as soon as it has one.
func (r *rollout) begin(app string) {
	r.Helper()
	r.waitOperation(app)
	r.syncer.Begin(r.full(app))
	r.setHealth(app, "Progressing")
	r.waitEntries("Progressing", app)
}

// succeed ends a running sync, and leaves the Application Synced and Healthy.
func (r *rollout) succeed(app string, revisions ...string) {
	r.Helper()
	r.syncer.Finish(r.full(app), "Succeeded", "successfully synced")
	r.compare(app, "Synced", revisions...)
	r.setHealth(app, "Healthy")
}

func (r *rollout) sync(app string, revisions ...string) {
	r.Helper()
	r.begin(app)
	r.succeed(app, revisions...)
}
