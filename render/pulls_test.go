package render_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deltaset/deltaset/internal/fact"
)

func onePull(title, branch string) *world {
	return &world{pulls: []*fact.Pull{{RepoID: "1", Number: 7, Title: title, Branch: branch, Base: "main", Head: "def"}}}
}

func TestPullRequestTextIsNeverRunAsATemplate(t *testing.T) {
	// TEXT is the title and the branch, side by side. The dots of placeholders are dropped without goTemplate.
	const withValues = `{pullRequest: {github: {owner: acme, repo: shop}, values: {text: 'TEXT'}}}`
	for name, s := range map[string]spec{
		"template":         {generators: pulls, shown: "TEXT"},
		"own values":       {generators: withValues, shown: "{{.values.text}}"},
		"inner values":     {generators: matrix(pulls, `{clusters: {values: {text: 'TEXT'}}}`), shown: "{{.values.text}}"},
		"values of values": {generators: matrix(withValues, `{clusters: {values: {again: '{{.values.text}}'}}}`), shown: "{{.values.again}}"},
		"nested matrix":    {generators: matrix(pulls, matrix(one, `{list: {elements: [{text: 'TEXT'}]}}`)), shown: "{{.text}}"},
		"through a list":   {generators: matrix(pulls, `{list: {elements: [{text: 'TEXT'}]}}`, `{clusters: {values: {again: '{{.text}}'}}}`), shown: "{{.values.again}}"},
		"nested values":    {generators: matrix(pulls, matrix(one, `{clusters: {values: {text: 'TEXT'}}}`)), shown: "{{.values.text}}"},
	} {
		for mode, dot := range map[string]string{"go": ".", "plain": ""} {
			t.Run(name+", "+mode, func(t *testing.T) {
				fill := strings.NewReplacer("TEXT", "{{"+dot+"title}}{{"+dot+"branch}}", "{{.", "{{"+dot).Replace
				s := spec{generators: fill(s.generators), shown: fill(s.shown), plain: dot == ""}
				for _, text := range [][2]string{
					{"{{" + dot + "server}} {{" + dot + "app}}", "b"}, {"{{ unclosed", "b"}, {"{{{", "b"}, {"fix {this}", "b"},
					{"{", "{" + dot + "server}}"},
				} {
					w := onePull(text[0], text[1]).start(t, s)
					require.Empty(t, w.flush(t))
					require.Equal(t, text[0]+text[1], w.shown["app"])
				}
				// A title may hold the very character that stands in for a brace.
				w := onePull("\uFDD0\uFDD0"+dot+"server}}", "b").start(t, s)
				require.Empty(t, w.flush(t))
				require.Contains(t, w.shown["app"], "server}}b")
			})
		}
	}
}

func TestFunctionsSeeBracesAsTheyAreButCannotMakeATemplateOfThem(t *testing.T) {
	for template, want := range map[string]string{"{{.title | len}}": "13", "{{.title | replace \" \" \"\"}}": "{{.server}}"} {
		w := onePull("{ {.server} }", "b").start(t, spec{generators: matrix(pulls, `{clusters: {values: {text: '`+template+`'}}}`), shown: "{{.values.text}}"})
		require.Empty(t, w.flush(t))
		require.Equal(t, want, w.shown["app"])
	}
}

func TestScopesAndCollisions(t *testing.T) {
	both := matrix(scm, pulls)
	for name, c := range map[string]struct {
		spec
		want, problem string
	}{
		"scopes":                     {spec: spec{generators: both, shown: "{{.scm.branch}} {{.pr.branch}}"}, want: "main topic"},
		"plain scopes":               {spec: spec{generators: both, shown: "{{scm.branch}} {{pr.branch}}", plain: true}, want: "main topic"},
		"at any depth":               {spec: spec{generators: matrix(one, matrix(one, both)), shown: "{{.pr.branch}}"}, want: "topic"},
		"by position":                {spec: spec{generators: both, shown: "{{generators.1.branch}}", plain: true}, want: "topic"},
		"the first wins":             {spec: spec{generators: both, shown: "{{.branch}}"}, want: "main"},
		"a plain collision":          {spec: spec{generators: both, shown: "{{branch}}", plain: true}, problem: "pr.branch"},
		"a collision not read":       {spec: spec{generators: both, shown: "{{number}}", plain: true}, want: "7"},
		"equal values":               {spec: spec{generators: matrix(one, one), shown: "{{app}}", plain: true}, want: "cart"},
		"a real parameter wins":      {spec: spec{generators: matrix(`{list: {elements: [{pr: mine}]}}`, pulls), shown: "{{.pr}}"}, want: "mine"},
		"no scope unless it's named": {spec: spec{generators: matrix(one, one), shown: "{{toJson .}}"}, want: `{"app":"cart"}`},
	} {
		t.Run(name, func(t *testing.T) {
			w := onePull("", "topic").start(t, c.spec)
			require.Contains(t, w.flush(t), c.problem)
			require.Equal(t, c.want, w.shown["app"])
		})
	}
}

func TestPullRequestNameIsAStableLabelOfItsOwn(t *testing.T) {
	w := &world{}
	for i, branch := range []string{"Fix/It", "fix_it", "___", "日本語", strings.Repeat("long-", 40)} {
		w.pulls = append(w.pulls, &fact.Pull{RepoID: "1", Number: i + 1, Branch: branch, Head: "abc"})
	}
	require.Empty(t, w.start(t, spec{generators: pulls, name: "{{.pr.name}}"}).flush(t))
	names := slices.Sorted(maps.Keys(w.shown))
	require.Len(t, names, len(w.pulls))
	for _, name := range names {
		require.Empty(t, validation.IsDNS1123Label(name))
	}
	w.pulls = append([]*fact.Pull{{RepoID: "1", Number: 1, Branch: "Fix/It", Title: "new", Head: "def"}}, w.pulls[1:]...)
	require.Empty(t, w.flush(t))
	require.Equal(t, names, slices.Sorted(maps.Keys(w.shown)))
}

func TestBadPolicyFreezesTheSet(t *testing.T) {
	for policy, problem := range map[string]string{
		"draft: skip":                     `unknown key "draft"`,
		"Drafts: skip":                    `unknown key "Drafts"`,
		"drafts: no-thanks":               "use skip or include",
		"drafts:":                         "has no value",
		"{drafts: skip, drafts: include}": "already set",
		"limit: 0":                        "1 or more",
		"limit: many":                     "limit takes a number",
		"excludeLabels: stale":            "take a list",
		"idleFor: 14":                     "idleFor",
		"idleFor: fortnight":              "such as 14d",
		"paths: []":                       "paths is empty",
		"paths: ['a/[']":                  "not a glob",
		"paths: ['{{.service}}/**']":      "no outer row",
		"[drafts]":                        "want YAML",
	} {
		t.Run(policy, func(t *testing.T) {
			w := onePull("", "topic").start(t, spec{generators: pulls, shown: "before"})
			require.Empty(t, w.flush(t))
			w.evaluator.Use(spec{generators: pulls, shown: "after", policy: policy}.set(t))
			require.Contains(t, w.flush(t), problem)
			require.Equal(t, "before", w.shown["app"])
		})
	}
}
