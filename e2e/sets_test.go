package e2e

import (
	"fmt"

	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
)

// setManifest is a set whose Applications differ in name and revision. metadata is more of the template's.
func setManifest(name, generator, appName, revision, metadata string) string {
	return fmt.Sprintf(`apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: %s}
spec:
  goTemplate: true
  generators: [%s]
  template:
    metadata: {name: %q, %s}
    spec:
      project: default
      source: {repoURL: "https://git.example/deploy.git", path: app, targetRevision: %q}
      destination: {name: in-cluster, namespace: apps}
`, name, generator, appName, metadata, revision)
}

func (s *installation) applySet(name, generator, appName, revision string) {
	s.Helper()
	s.sets[name] = setManifest(name, generator, appName, revision, "")
	s.kube.Apply(s, s.namespace, s.sets[name])
}

const tokenRef = "tokenRef: {secretName: github, key: token}"

func (s *installation) repoGenerator(credential string) string {
	return fmt.Sprintf("{scmProvider: {cloneProtocol: https, github: {organization: acme, api: %q, %s}}}", s.github.API(), credential)
}

func (s *installation) pullGenerator(repo, credential string) string {
	return fmt.Sprintf("{pullRequest: {github: {owner: acme, repo: %q, api: %q, %s}}}", repo, s.github.API(), credential)
}

func (s *installation) fileGenerator() string {
	return fmt.Sprintf(`{git: {repoURL: "%s/ops/fleet.git", revision: main, files: [{path: "apps/*.yaml"}]}}`, s.github.URL())
}

// applyServices gives an Application, such as shop, for each repository of acme.
func (s *installation) applyServices() {
	s.applySet("services", s.repoGenerator(tokenRef), "{{.repository}}", "{{.sha}}")
}

// applyPreviews gives an Application, such as shop-1, for each pull request in acme.
func (s *installation) applyPreviews() {
	matrix := fmt.Sprintf("{matrix: {generators: [%s, %s]}}", s.repoGenerator(tokenRef), s.pullGenerator("{{.repository}}", tokenRef))
	s.applySet("previews", matrix, "{{.repository}}-{{.number}}", "{{.head_sha}}")
}

const fleetName = `{{.path.filename | trimSuffix ".yaml"}}`

// applyFleet gives an Application, such as base, for each file in ops/fleet.
func (s *installation) applyFleet() {
	s.applySet("fleet", s.fileGenerator(), fleetName, "{{.version}}")
}

func (s *installation) addRepo(name string) []fakegithub.Delivery {
	return s.github.Set(name, fakegithub.Repo{Branches: map[string]fakegithub.Files{"main": {"README.md": name}}})
}

// pushPull opens a pull request, or pushes to it if it is open.
func (s *installation) pushPull(repo string, number int) []fakegithub.Delivery {
	return s.github.Edit("acme/"+repo, func(r *fakegithub.Repo) { r.Pulls[number] = fakegithub.Pull{Rev: r.Pulls[number].Rev + 1} })
}

func (s *installation) closePull(repo string, number int) []fakegithub.Delivery {
	return s.github.Edit("acme/"+repo, func(r *fakegithub.Repo) { delete(r.Pulls, number) })
}

// pushFiles gives some of the fleet's files the same content in one commit, or removes them if that is empty.
func (s *installation) pushFiles(content string, names ...string) []fakegithub.Delivery {
	return s.github.Edit("ops/fleet", func(r *fakegithub.Repo) {
		for _, name := range names {
			path := "apps/" + name + ".yaml"
			if r.Branches["main"][path] = content; content == "" {
				delete(r.Branches["main"], path)
			}
		}
	})
}
