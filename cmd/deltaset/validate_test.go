package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const (
	scmGenerator  = "scmProvider: {github: {organization: acme}}"
	pullGenerator = "pullRequest: {github: {owner: acme, repo: shop}}"
)

func matrix(children ...string) string {
	return "matrix: {generators: [{" + strings.Join(children, "}, {") + "}]}"
}

type finding struct {
	line  int
	words string
	edits []string
}

func (f finding) require(t *testing.T, out, level string) {
	t.Helper()
	for line := range strings.Lines(out) {
		if strings.Contains(line, f.words) {
			require.Regexp(t, fmt.Sprintf(`set\.yaml:%d: %s`, f.line, level), line)
			return
		}
	}
	require.Failf(t, "no such finding", "%q in:\n%s", f.words, out)
}

func TestValidateGivesFileAndLine(t *testing.T) {
	for level, findings := range map[string][]finding{
		`(shop|\(no name\)): error`: {
			{7, "goTemplates", []string{"goTemplate", "goTemplates"}},
			{9, "element", []string{"elements", "element"}},
			{17, "syncPolicy: unknown field", []string{"in-cluster}\n", "in-cluster}\nsyncPolicy: {}\n"}},
			{7, "spec.goTemplate", []string{"true", "'yes'"}},
			{3, "metadata.name: missing", []string{"  name: shop\n", ""}},
			{12, "unclosed action", []string{"{{.name}}", "{{.name"}},
			{12, `"lowr" not defined`, []string{"{{.name}}", "{{lowr .name}}"}},
			{9, "awsCodeCommit is not supported", []string{plainGenerator, "scmProvider: {awsCodeCommit: {}}"}},
			{9, "gitea.api is empty", []string{plainGenerator, "pullRequest: {gitea: {owner: a, repo: b}}"}},
			{9, "two or more generators", []string{plainGenerator, matrix(plainGenerator)}},
			{5, `unknown key "draft"`, []string{"{}", "{deltaset.io/pull-requests: 'draft: skip'}"}},
			{5, "use comment", []string{"{}", "{deltaset.io/report: status}"}},
			{5, "did you mean deltaset.io/pull-requests?", []string{"{}", "{deltaset.io/pull-request: 'forks: skip'}"}},
			{12, "did you mean .head_sha?", []string{plainGenerator, pullGenerator, ".name", ".head_shaa"}},
			{12, "no valid name", []string{"{name: b}", "{name: B}"}},
			{12, "gives app-a too", []string{"{name: b}", "{name: a}"}},
			{16, "no name and no server", []string{"name: in-cluster", "namespace: shop"}},
			{5, "in quotes", []string{"{}", "{deltaset.io/paused: true}"}},
		},
		"shop: warning": {
			{15, "without goTemplate", []string{"true", "false", ".name", "name", "deploy", "'{{.name}}'"}},
			{12, ".pr.branch", []string{plainGenerator, matrix(scmGenerator, pullGenerator), ".name", ".branch"}},
			{15, "now depends on the clock", []string{"deploy", "'{{now}}'"}},
			{15, "randAlpha depends on", []string{"deploy", "'{{randAlpha 3}}'"}},
		},
		"": {
			{1, "looks like an ApplicationSet", []string{"ApplicationSet", "Applicationset"}},
			{14, "tab", []string{"      project", "\tproject"}},
			{15, `duplicate key "project"`, []string{"default\n", "default\n      project: other\n"}},
			{12, "put quotes", []string{"'app-{{.name}}'", "{{.name}}"}},
		},
	} {
		for _, f := range findings {
			t.Run(f.words, func(t *testing.T) {
				status := 1
				if strings.HasSuffix(level, "warning") {
					status = 0
				}
				f.require(t, run(t, status, "validate", file(t, edited(t, plainSet, f.edits...))).stdout, level)
			})
		}
	}
}

func TestValidatePortable(t *testing.T) {
	run(t, 0, "validate", "--portable", "--argocd-has-token", addons, fleet, "../../examples/main-and-previews.yaml")
	list, single := plainGenerator, "list: {elements: [{size: small}]}"
	for _, f := range []finding{
		{9, "exactly two children", []string{list, matrix(list, single, single)}},
		{9, "delete the Applications of every private repository", []string{list, scmGenerator, ".name", ".repository"}},
		{9, "only one deep", []string{list, matrix(list, matrix(single, matrix(single, single)))}},
		{9, "which Argo CD refuses without goTemplate", []string{list, matrix(scmGenerator, pullGenerator), "true", "false", ".name", "number"}},
		{12, `scope "scm"`, []string{list, scmGenerator, ".name", ".scm.branch"}},
		{12, `scope "pr"`, []string{list, pullGenerator, ".name", ".pr.name"}},
		{12, `Argo CD has no scope "pr"`, []string{list, pullGenerator, "true", "false", ".name", "pr.branch"}},
		{12, `scope "generators"`, []string{list, matrix(single, list), ".name", "(index .generators 1).name"}},
		{5, "pull-requests", []string{"{}", "{deltaset.io/pull-requests: 'drafts: skip'}"}},
		{5, "report", []string{"{}", "{deltaset.io/report: comment}"}},
		{5, "paused", []string{"{}", "{deltaset.io/paused: 'true'}"}},
		{13, "its own cluster", []string{"}}'\n", "}}'\n      annotations: {deltaset.io/target: asia}\n"}},
		{8, "templatePatch", []string{"true\n", "true\n  templatePatch: 'metadata: {annotations: {deltaset.io/target: asia}}'\n"}},
	} {
		t.Run(f.words, func(t *testing.T) {
			set := file(t, edited(t, plainSet, f.edits...))
			run(t, 0, "validate", set)
			f.require(t, run(t, 1, "validate", "--portable", set).stdout, "shop: error")
		})
	}
}

func TestValidateGoesOnAfterABrokenFile(t *testing.T) {
	dir := folder(t, map[string]string{"a.yaml": "a: [", "b.yaml": "b: [", "deep/c.yml": "# shop\n---\n" + edited(t, plainSet, "project", "projekt")})
	out := run(t, 1, "validate", dir).stdout
	require.Regexp(t, `a\.yaml:1: .*\n.*b\.yaml:1: .*\n.*c\.yml:16: shop: error: .*projekt.*\nsets: 1, errors: 3, warnings: 0\n$`, out)
	require.Contains(t, run(t, 2, "validate", t.TempDir()).stderr, "found no ApplicationSet")
	require.Contains(t, run(t, 2, "validate").stderr, "name a file")
}

func TestValidatePortableWarnsOfWhatASetDoesNotShow(t *testing.T) {
	set := file(t, edited(t, plainSet, plainGenerator, "git: {repoURL: "+fleetURL+", revision: HEAD, files: [{path: a}]}"))
	require.Equal(t, "sets: 1, errors: 0, warnings: 0\n", run(t, 0, "validate", set).stdout)
	finding{line: 9, words: "a repository Secret"}.require(t, run(t, 0, "validate", "--portable", "--argocd-has-token", set).stdout, "shop: warning")
}

func TestValidateComparesSets(t *testing.T) {
	renamed := func(set string, edits ...string) string {
		return edited(t, set, append(edits, "name: shop", "name: other")...)
	}
	previews := edited(t, plainSet, plainGenerator, pullGenerator, ".name", ".number")
	for name, c := range map[string]struct{ first, second, want string }{
		"one name":         {plainSet, renamed(plainSet, "{name: a}", "{name: c}"), `b\.yaml:12: other: error: .*the set shop \(.*a\.yaml:4\) also gives app-b;`},
		"one set twice":    {plainSet, plainSet, `b\.yaml:4: shop: error: metadata.name: the set is also defined at .*a\.yaml:4`},
		"a copy":           {previews, renamed(previews), "the same generators and the same name template"},
		"other names":      {previews, renamed(previews, "app-", "web-"), ""},
		"it takes":         {plainSet, renamed(plainSet, "{}", "{deltaset.io/takes-from: shop}"), ""},
		"it is taken from": {renamed(plainSet, "{}", "{deltaset.io/takes-from: shop}"), plainSet, ""},
		"other target":     {plainSet, renamed(plainSet, "}}'\n", "}}'\n      annotations: {deltaset.io/target: asia}\n"), ""},
		"other namespace":  {edited(t, plainSet, "annotations: {}", "namespace: one"), edited(t, plainSet, "annotations: {}", "namespace: two"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			status := min(len(c.want), 1)
			out := run(t, status, "validate", folder(t, map[string]string{"a.yaml": c.first, "b.yaml": c.second})).stdout
			require.Regexp(t, c.want, out)
			require.Contains(t, out, fmt.Sprintf("sets: 2, errors: %d,", status))
		})
	}
}

func TestValidateForPrograms(t *testing.T) {
	t.Chdir(folder(t, map[string]string{
		"broken.yaml": "a: 1\nb: [",
		"a,b.yaml":    edited(t, plainSet, "  goTemplate", `  "50%\n::notice::x": 1`+"\n  goTemplate", "deploy", "'{{now}}'"),
	}))
	paths := []string{"./broken.yaml", "absent.yaml", "a,b.yaml"}

	lines := strings.Split(run(t, 1, append([]string{"validate", "-o", "github"}, paths...)...).stdout, "\n")
	require.Len(t, lines, 6)
	for i, start := range []string{
		"::error file=broken.yaml,line=2,title=Unreadable file::did not find",
		"::error file=absent.yaml,title=Unreadable file::open absent.yaml",
		"::error file=a%2Cb.yaml,line=7,title=ApplicationSet shop::spec.50%25%0A::notice::x: unknown field",
		"::warning file=a%2Cb.yaml,line=16,title=ApplicationSet shop::spec.template.spec.source.path: now",
		"sets: 1, errors: 3, warnings: 1",
	} {
		require.True(t, strings.HasPrefix(lines[i], start), lines[i])
	}

	var report struct {
		Sets, Errors, Warnings int
		Findings               []struct {
			Level, File, Set, Field string
			Line                    int
		}
	}
	require.NoError(t, json.Unmarshal([]byte(run(t, 1, append([]string{"validate", "-o", "json"}, paths...)...).stdout), &report))
	require.Equal(t, "{1 3 1 [{error ./broken.yaml   2} {error absent.yaml   0} {error a,b.yaml shop spec.50%\n::notice::x 7} "+
		"{warning a,b.yaml shop spec.template.spec.source.path 16}]}", fmt.Sprint(report))
	require.JSONEq(t, `{"sets": 1, "errors": 0, "warnings": 0, "findings": []}`, run(t, 0, "validate", "-o", "json", file(t, plainSet)).stdout)
}
