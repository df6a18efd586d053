package bench

import (
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
)

// A workload is one set, and a change on GitHub that gives any one of its Applications a new revision.
type workload struct {
	set    string
	change func(application, revision int) (name string, delivery fakegithub.Delivery)
}

// workloadSet takes a generator, and the templates of a name and a revision.
const workloadSet = `
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: workload}
spec:
  goTemplate: true
  generators: [%s]
  template:
    metadata: {name: '%s', labels: {team: shop}}
    spec:
      project: default
      destination: {server: https://kubernetes.default.svc, namespace: '%[2]s'}
      syncPolicy: {syncOptions: [CreateNamespace=true], automated: {prune: true}}
      source:
        repoURL: https://git.example.com/shop/deployment.git
        path: chart
        targetRevision: '%[3]s'
        helm: {parameters: [{name: ingress.host, value: '%[2]s.example.com'}]}`

// previews gives an Application for each pull request of an organisation, where each repository has five.
func previews(s *installation) workload {
	const pulls = 5
	for i := range s.applications / pulls {
		repo := fakegithub.Repo{Branches: map[string]fakegithub.Files{"main": {"chart/Chart.yaml": ""}}, Pulls: map[int]fakegithub.Pull{}}
		for number := range pulls {
			repo.Pulls[number+1] = fakegithub.Pull{}
		}
		s.github.Set(fmt.Sprint("shop/service-", i), repo)
	}
	access := fmt.Sprintf("api: '%s', tokenRef: {secretName: argocd-secret, key: token}", s.github.API())
	generator := fmt.Sprintf(`{matrix: {generators: [
    {scmProvider: {github: {organization: shop, %[1]s}, filters: [{repositoryMatch: ^service, pathsExist: [chart/Chart.yaml]}]}},
    {pullRequest: {github: {owner: shop, repo: '{{.repository}}', %[1]s}}}]}}`, access)
	return workload{
		set: fmt.Sprintf(workloadSet, generator, "{{.repository}}-pr-{{.number}}", "{{.head_sha}}"),
		change: func(application, revision int) (string, fakegithub.Delivery) {
			repo, number := fmt.Sprint("service-", application/pulls), application%pulls+1
			sent := s.github.Edit("shop/"+repo, func(r *fakegithub.Repo) { r.Pulls[number] = fakegithub.Pull{Rev: revision} })
			return fmt.Sprint(repo, "-pr-", number), sent[0]
		},
	}
}

// monorepo gives an Application for each file of one repository, which has a folder for each of 40 teams.
func monorepo(s *installation) workload {
	write := func(files fakegithub.Files, application, revision int) {
		path := fmt.Sprintf("teams/team-%d/app-%d/app.yaml", application%40, application)
		files[path] = fmt.Sprintf("name: app-%d\nversion: v%d\n", application, revision)
	}
	files, url := fakegithub.Files{}, s.github.URL()+"/shop/fleet.git"
	for i := range s.applications {
		write(files, i, 0)
	}
	s.github.Set("shop/fleet", fakegithub.Repo{Branches: map[string]fakegithub.Files{"main": files}})
	// The stand-in writes a commit to disk only when git is first asked. A forge has done that before its webhook.
	store := func() {
		s.github.Answer(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, url+"/info/refs?service=git-upload-pack", nil))
	}
	store()
	generator := fmt.Sprintf("{git: {repoURL: '%s', revision: main, files: [{path: teams/*/*/app.yaml}]}}", url)
	return workload{
		set: fmt.Sprintf(workloadSet, generator, "{{.name}}", "{{.version}}"),
		change: func(application, revision int) (string, fakegithub.Delivery) {
			sent := s.github.Edit("shop/fleet", func(r *fakegithub.Repo) { write(r.Branches["main"], application, revision) })
			store()
			return fmt.Sprint("app-", application), sent[0]
		},
	}
}
