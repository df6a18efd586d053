package main

import (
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
			{9, "gitlab is not supported", []string{plainGenerator, "pullRequest: {gitlab: {project: x}}"}},
			{9, "two or more generators", []string{plainGenerator, matrix(plainGenerator)}},
			{5, `unknown key "draft"`, []string{"{}", "{deltaset.io/pull-requests: 'draft: skip'}"}},
			{5, "use comment", []string{"{}", "{deltaset.io/report: status}"}},
			{5, "in quotes", []string{"{}", "{deltaset.io/paused: true}"}},
		},
		"shop: warning": {
			{12, "without goTemplate", []string{"true", "false"}},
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
	run(t, 0, "validate", "--portable", addons, fleet, "../../examples/main-and-previews.yaml")
	list := plainGenerator
	for _, f := range []finding{
		{9, "exactly two children", []string{list, matrix(list, list, list)}},
		{9, "only one deep", []string{list, matrix(list, matrix(list, matrix(list, list)))}},
		{9, "which Argo CD refuses without goTemplate", []string{list, matrix(scmGenerator, pullGenerator), "true", "false", ".name", "number"}},
		{12, `scope "scm"`, []string{list, scmGenerator, ".name", ".scm.branch"}},
		{12, `scope "pr"`, []string{list, pullGenerator, ".name", ".pr.name"}},
		{12, `Argo CD has no scope "pr"`, []string{list, pullGenerator, "true", "false", ".name", "pr.branch"}},
		{12, `scope "generators"`, []string{list, matrix(list, list), ".name", "(index .generators 1).name"}},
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
