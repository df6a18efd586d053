package doctor_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/deltaset/deltaset/internal/command/doctor"
)

func TestRefusedSetsUnderADryRun(t *testing.T) {
	const pulls = "generators: [{pullRequest: {github: {owner: acme, repo: shop}}}]"
	for manifest, want := range map[string]string{
		setWith("web", "", "generators: [{scmProvider: {awsCodeCommit: {}}}]"): `failure +Sets: deltaset cannot serve .*/web: .*awsCodeCommit is not supported`,
		setWith("web", "", pulls+", novelty: 1"):                               `failure +Sets: deltaset cannot serve .*/web: spec.novelty: unknown field`,
		setWith("web", "annotations: {deltaset.io/from-the-future: a}", pulls): `warning +Sets: .*/web does not pass deltaset validate: .*from-the-future`,
		setWith("web", "", pulls+", strategy: {type: RollingSync}"):            `ok +Sets: 1 found`,
	} {
		cluster, o := inCluster(t)
		o.DryRun = true
		cluster.Apply(t, o.Namespace, manifest)
		cluster.Patch(t, o.Namespace, "ApplicationSet", "web", `status: {conditions: [{type: ErrorOccurred, status: "False"}]}`, "status")
		require.Regexp(t, want, examine(t, o))
	}
}

func application(name, paused string, owned bool) string {
	owner := ""
	if owned {
		owner = "{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, name: web, uid: a, controller: true}"
	}
	return fmt.Sprintf("---\n{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: %s, annotations: {deltaset.io/paused: %q}, ownerReferences: [%s]}}\n",
		name, paused, owner)
}

func TestPauses(t *testing.T) {
	cluster, o := inCluster(t)
	o.WebhookSecretFiles = true
	cluster.Apply(t, o.Namespace, set("web", "deltaset.io/paused: 'false'")+
		application("pinned", "true", true)+application("free", "false", true)+application("foreign", "true", false))
	out := examine(t, o)
	require.Regexp(t, `warning +Applications: some are paused \(1\): `+o.Namespace+"/pinned\n", out)
	require.NotContains(t, out, "failure")

	cluster.Apply(t, o.Namespace, set("web", "deltaset.io/paused: 'true'"))
	require.Regexp(t, `failure +Sets: .*/web is paused`, examine(t, o))
}

func TestPortable(t *testing.T) {
	const one = "{list: {elements: []}}"
	for _, c := range []struct{ manifest, status, want string }{
		{setWith("web", "", "generators: [{matrix: {generators: ["+one+","+one+","+one+"]}}]"), "", `Going back: .*/web: spec.generators\[0\].matrix: .*two children`},
		{setWith("web", "finalizers: [deltaset.io/targets]", "generators: []"), "", `Going back: .*/web: metadata.finalizers: .*deltaset.io/targets`},
		{set("web", ""), "conditions: [{type: DeletionsHeld, status: 'True'}]", `Sets: .*/web has held deletions`},
		{set("web", "") + application("pinned", "true", true), "", `Applications: some are paused \(1\)`},
	} {
		cluster, o := inCluster(t)
		o.WebhookSecretFiles = true
		cluster.Apply(t, o.Namespace, c.manifest)
		cluster.Patch(t, o.Namespace, "ApplicationSet", "web", "status: {"+c.status+"}", "status")
		require.NotRegexp(t, "failure|Going back", examine(t, o))
		o.Portable = true
		require.Regexp(t, "failure +"+c.want, examine(t, o))
	}
}

func TestPortablePassesOnlyWhatItHasRead(t *testing.T) {
	cluster, o := inCluster(t)
	o.Portable, o.WebhookSecretFiles = true, true
	cluster.Apply(t, o.Namespace, set("web", ""))
	out := examine(t, o)
	require.Regexp(t, `ok +Going back`, out)
	require.NotContains(t, out, "failure")

	var err error
	o.Config, err = clientcmd.BuildConfigFromFlags("", cluster.KubeconfigFor(t, o.Namespace, "nobody"))
	require.NoError(t, err)
	require.Regexp(t, `failure +Sets: .*forbidden.*\n.*\nfailure +Applications: .*forbidden`, examine(t, o))
	require.Regexp(t, `failure +Cluster: no cluster`, examine(t, doctor.Options{Portable: true}))
}

func TestSetsThatRelyOnTheApp(t *testing.T) {
	cluster, o := inCluster(t)
	team := cluster.Namespace(t)
	o.Namespaces, o.WebhookSecretFiles = []string{team}, true
	pulls := func(access string) string {
		return "{pullRequest: {github: {owner: acme, repo: shop, " + access + "}}}"
	}
	cluster.Apply(t, team, setWith("tenant", "", "generators: ["+pulls("")+"]"))
	cluster.Apply(t, o.Namespace,
		setWith("named", "", "generators: ["+pulls("tokenRef: {secretName: a, key: b}")+","+pulls("appSecretName: a")+"]")+
			setWith("elsewhere", "", "generators: ["+pulls("api: 'https://github.example'")+"]")+
			setWith("previews", "", "generators: [{matrix: {generators: [{list: {elements: []}}, "+pulls("")+"]}}]")+
			setWith("services", "", "generators: [{scmProvider: {github: {organization: acme}}}]"))
	require.NotContains(t, examine(t, o), "Going back")

	withApp(t, &o)
	out := examine(t, o)
	require.Regexp(t, fmt.Sprintf(`warning +Going back: .*\(2\): %s/previews, %[1]s/services\n.*doctor --portable`, o.Namespace), out)
	require.NotContains(t, out, "failure")
	o.Portable = true
	require.Regexp(t, `failure +Going back: .*/services: .*no credentials are named`, examine(t, o))
}
