package render_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/testing/cases"
	"github.com/deltaset/deltaset/internal/tmpl"
	"github.com/deltaset/deltaset/render"
)

func TestCheckFinds(t *testing.T) {
	const path = "spec.template.spec.source.path: "
	for name, c := range map[string]struct {
		spec
		err, warning, extension string
	}{
		"nothing in what Argo CD takes": {spec: spec{generators: nested(2), shown: "{{.app}}"}},
		"template syntax":               {spec: spec{generators: one, shown: "{{if}}"}, err: path},
		"a lone child":                  {spec: spec{generators: matrix(one)}, err: "two or more"},
		"an empty child":                {spec: spec{generators: matrix(one, "{}")}, err: "matrix.generators[1]: a child"},
		"no merge keys":                 {spec: spec{generators: `{merge: {generators: [` + one + `, ` + one + `]}}`}, err: "mergeKeys"},
		"a dot without goTemplate":      {spec: spec{generators: one, shown: "{{.app}}", plain: true}, warning: "set goTemplate"},
		"a hidden collision":            {spec: spec{generators: matrix(scm, pulls), shown: "{{.branch}}"}, warning: ".pr.branch"},
		"the clock":                     {spec: spec{generators: one, shown: "{{now}}"}, warning: path + "now depends"},
		"a scope":                       {spec: spec{generators: pulls, shown: "{{.pr.name}}"}, extension: `no scope "pr"`},
		"a plain collision":             {spec: spec{generators: matrix(scm, pulls), plain: true}, extension: "{{branch}}"},
		"three children":                {spec: spec{generators: matrix(one, one, one)}, extension: "exactly two"},
		"three levels":                  {spec: spec{generators: nested(3)}, extension: "only one deep"},
		"a policy":                      {spec: spec{generators: pulls, policy: "drafts: skip"}, extension: "ignores this annotation"},
	} {
		t.Run(name, func(t *testing.T) {
			found := render.Check(c.set(t), render.Options{ArgoHasToken: true})
			for i, list := range [][]argo.FieldError{found.Errors, found.Warnings, found.Extensions} {
				want := []string{c.err, c.warning, c.extension}[i]
				require.Equal(t, want == "", len(list) == 0, "%+v", found)
				require.Contains(t, fmt.Sprint(list), want)
			}
		})
	}
}

func withGenerators(generators ...string) string {
	return `spec: {generators: [` + strings.Join(generators, ", ") + `]}`
}

func withPath(text string) string {
	return fmt.Sprintf(`spec: {template: {metadata: {name: app}, spec: {source: {path: %q}}}}`, text)
}

func withPatch(text string) string { return fmt.Sprintf(`spec: {templatePatch: %q}`, text) }

const (
	plain    = `spec: {goTemplate: false, template: {metadata: {name: '{{app}}'}}}`
	strict   = `spec: {goTemplateOptions: [missingkey=error]}`
	clusters = `{clusters: {values: {tier: gold}}}`
)

// requireOne requires one finding that has some words or, without words, none.
func requireOne(t *testing.T, found []argo.FieldError, words string) {
	t.Helper()
	if words == "" {
		require.Empty(t, found)
		return
	}
	require.Len(t, found, 1)
	require.Contains(t, found[0].Error(), words)
}

func TestCheckFindsParametersThatNoGeneratorGives(t *testing.T) {
	const keys = `{git: {repoURL: x, revision: HEAD, directories: [{path: '*'}]`
	for _, c := range []struct{ generator, text, mode, err, warning string }{
		{pulls, "{{.head_shaa}}", "", "spec.template.spec.source.path: no generator gives .head_shaa; did you mean .head_sha?", ""},
		{pulls, "{{ head_shaa }}", plain, "did you mean {{head_sha}}?", ""},
		{pulls, "{{.commit | lower}}", "", "use one of author, branch", ""},
		{pulls, "{{labels}}", plain, "no generator gives {{labels}}", ""},
		{pulls, "{{.pr.name}} {{.draft}}", "", "gives .draft", ""},
		{pulls, "{{.branch.name}}", "", ".branch has no keys", ""},
		{matrix(scm, pulls), "{{.scm.brnch}}", "", "did you mean .scm.branch?", ""},
		{matrix(scm, pulls), "{{scm.brnch}} {{generators.1.number}}", plain, "did you mean {{scm.branch}}?", ""},
		{clusters, "{{.values.x}}", "", ".values has tier", ""},
		{clusters, "{{values.tier}} {{metadata.labels.a/b}} {{metadata.label.a}}", plain, "{{metadata.label.a}}", ""},
		{keys + `, pathParamPrefix: app}}`, "{{app.path[3]}} {{path.basename}}", plain, "{{path.basename}}", ""},
		{`{clusters: {flatList: true, values: {a: '{{.name}}'}}}`, "{{range .clusters}}{{.name}}{{end}}", "", "", ""},
		{scm + ", " + pulls, "{{.number}} {{.sha}}", "", "", ""},

		{git("files: [{path: '*.yaml'}]"), "{{.any.thing}}", "", "", ""},
		{`{plugin: {configMapRef: {name: x}}}`, "{{.anything}}", "", "", ""},
		{`{clusterDecisionResource: {configMapRef: x, name: z}}`, "{{.anything}}", "", "", ""},
		{matrix(pulls, `{list: {elements: [], elementsYaml: '[]'}}`), "{{.anything}}", "", "", ""},
		{matrix(pulls, `{list: {elements: [{'{{.branch}}': x}]}}`), "{{.anything}}", "", "", ""},

		{pulls, `{{range .labels}}{{.x}}{{end}}{{with .pr}}{{.draft}}{{end}}{{define "t"}}{{.x}}{{end}}`, strict, "", ""},
		{pulls, `{{$ := dict "x" 1}}{{$.x}}`, "", "", ""},
		{pulls, `{{$_ := set . "x" 1}}{{.x}}`, "", "", ""},
		{pulls, `{{.x | default "a"}}{{default "a" (lower .x)}}{{if .x}}{{.x}}{{end}}{{$v := .x}}`, "", "", ""},
		{pulls, `{{if and (hasKey . "x") .x}}{{.x}}{{end}}{{dig "x" "" .}}{{index . "x"}}`, strict, "", ""},
		{pulls, `{{.x | default "a"}}`, strict, "gives .x", ""},
		{pulls, `{{range .labels}}{{$.titel}}{{end}}`, "", "", "did you mean .title?"},
		{pulls, `{{index . "titel"}}`, "", "", "did you mean .title?"},

		{matrix(scm, `{pullRequest: {github: {owner: acme, repo: '{{.repositry}}'}}}`), "", "", "generators[1].pullRequest.github.repo: no generator gives .repositry", ""},
		{matrix(scm, `{pullRequest: {github: {owner: acme, repo: '{{.number}}'}}}`), "", "", "gives .number", ""},
		{matrix(scm, one, `{clusters: {values: {a: '{{.repository}}', b: '{{.name}}', c: '{{.app}}'}}}`), "", "", "", ""},
		{`{clusters: {values: {a: '{{.namee}}'}}}`, "", "", "clusters.values.a: no generator gives .namee", ""},
		{`{clusters: {template: {spec: {source: {path: '{{.namee}}'}}}}}`, "{{.unused}}", "", "clusters.template.spec.source.path", ""},
	} {
		t.Run(c.generator+c.text, func(t *testing.T) {
			found := render.Check(patchedSet(t, c.mode, withGenerators(c.generator), withPath(c.text)), render.Options{})
			requireOne(t, found.Errors, c.err)
			requireOne(t, found.Warnings, c.warning)
		})
	}
}

func TestCheckLeavesHelmItsPlaceholders(t *testing.T) {
	for helm, want := range map[string][2]string{
		`values: 'legend: {{instance}} {{ include "x" . }} {{ end }}'`: {},
		`parameters: [{name: legend, value: '{{instance}}'}]`:          {},
		`values: 'tag: {{head_shaa}}'`:                                 {"", "did you mean {{head_sha}}?"},
		`parameters: [{name: tag, value: '{{head_shaa}}'}]`:            {"did you mean {{head_sha}}?", ""},
	} {
		set := patchedSet(t, plain, withGenerators(pulls), withPath(""), `spec: {template: {spec: {source: {helm: {`+helm+`}}}}}`)
		found := render.Check(set, render.Options{})
		requireOne(t, found.Errors, want[0])
		requireOne(t, found.Warnings, want[1])
	}
}

func TestCheckKnowsEveryParameterOfRealRows(t *testing.T) {
	for _, generator := range []string{scm, pulls, clusters, one, git("directories: [{path: 'apps/*'}], values: {a: b}")} {
		for _, isPlain := range []bool{false, true} {
			s := spec{generators: generator, plain: isPlain}
			w := &world{options: render.Options{Explain: true}, pulls: []*fact.Pull{{Number: 1}}, files: map[string]string{"apps/cart/a": ""}}
			require.Empty(t, w.start(t, s).flush(t))
			params := tmpl.Flatten(w.evaluator.Rows()[0].Params)
			require.NotEmpty(t, params)
			params["absent"] = ""
			for key := range params {
				if s.shown = "{{." + key + "}}"; isPlain {
					s.shown = "{{" + key + "}}"
				}
				errors := render.Check(s.set(t), render.Options{}).Errors
				require.Equal(t, key == "absent", len(errors) > 0, "%+v: %v", s, errors)
			}
		}
	}
}

func TestCheckFindsWhatWouldBeRefused(t *testing.T) {
	unknownRows := withGenerators(pulls)
	name := func(text string) string { return inTemplate(fmt.Sprintf("name: %q", text)) }
	good, nowhere := name("pr-{{.number}}"), `spec: {template: {spec: {destination: {name: ''}}}}`
	for _, c := range []struct {
		err     string
		patches []string
	}{
		{`metadata.name: "Shop" is no valid name`, []string{`metadata: {name: Shop}`}},
		{"metadata.namespace", []string{`metadata: {namespace: a.b}`}},
		{"metadata.labels.team", []string{`metadata: {labels: {team: a b}}`}},
		{`"PR_{{.number}}" is no valid name`, []string{unknownRows, name("PR_{{.number}}")}},
		{"no valid name", []string{unknownRows, name("{{.number}}-")}},
		{"stays as it is without goTemplate", []string{plain, unknownRows, name("pr-{{ .number }}")}},
		{"name: missing", []string{unknownRows, name("")}},
		{"", []string{unknownRows, name("{{/* A_B */}} {{- if .title -}}\n a \n{{- else -}} b {{- end }}.{{ printf \"%s\" \"A\" | lower }}")}},
		{"", []string{unknownRows, name("Unused"), withPatch("metadata:\n  name: pr-{{.number}}")}},
		{"labels.url", []string{unknownRows, good, inTemplate(`labels: {url: 'https://{{.number}}'}`)}},
		{"no valid key", []string{unknownRows, good, inTemplate(`annotations: {'a b': c}`)}},
		{"project: missing", []string{`spec: {template: {spec: {project: ''}}}`}},

		{"destination has no name and no server", []string{unknownRows, good, nowhere}},
		{"destination has no name", []string{unknownRows, good, nowhere, withPatch("spec:\n  destination:\n    namespace: {{.number}}")}},
		{"has both", []string{unknownRows, good, `spec: {template: {spec: {destination: {server: x}}}}`}},
		{"", []string{unknownRows, good, `spec: {template: {spec: {destination: {server: '{{.title}}'}}}}`}},
		{"", []string{good, nowhere, withGenerators(`{pullRequest: {github: {owner: a, repo: b}, template: {spec: {destination: {name: x}}}}}`)}},
		{"", []string{unknownRows, good, nowhere, withPatch("spec:\n{{- if .title}}\n  destination: {name: a}\n{{- else}}\n  destination: {name: b}\n{{- end}}")}},
		{"", []string{unknownRows, good, nowhere, withPatch("spec: {{- .title | nindent 2}}")}},
		{"", []string{unknownRows, good, nowhere, withPatch("{{.title}}")}},

		{`"Cart" is no valid name`, []string{withGenerators(`{list: {elements: [{app: Cart}, {app: mail}]}}`)}},
		{"the row list[0] > element 0 gives cart too", []string{withGenerators(one, one)}},
		{"", []string{name("app"), inTemplate(`annotations: {deltaset.io/target: '{{.app}}'}`)}},
		{"", []string{withGenerators(one, `{list: {elements: [{app: cart}]}, selector: {matchLabels: {app: mail}}}`)}},
		{"cloneProtocol", []string{name("a"), withGenerators(`{scmProvider: {github: {organization: a}, cloneProtocol: ftp}}`)}},

		{"unknown annotation", []string{`metadata: {annotations: {deltaset.io/later: x}}`}},
		{`protected: "" is unknown; use true or false (row list[0] > element 1)`, []string{inTemplate(`annotations: {deltaset.io/protected: '{{.keep}}'}`)}},
		{"unknown annotation", []string{inTemplate(`annotations: {'{{if .keep}}deltaset.io/{{end}}later': x}`)}},
		{"spec.templatePatch: metadata.annotations.deltaset.io/protect:", []string{unknownRows, good, withPatch("{{- if .title}}\nmetadata:\n  annotations:\n    deltaset.io/protect: 'true'\n{{- end}}")}},
		{"", []string{unknownRows, good, withPatch("metadata:\n  annotations:\n    deltaset.io/protected: '{{if .title}}true{{else}}false{{end}}'")}},
		{"", []string{unknownRows, good, withPatch("spec: {source: {helm: {valuesObject: {deltaset.io/brake: x}}}}")}},
	} {
		t.Run(c.patches[len(c.patches)-1], func(t *testing.T) {
			requireOne(t, render.Check(patchedSet(t, c.patches...), render.Options{}).Errors, c.err)
		})
	}
}

func TestCheckPassesWhatArgoCDRan(t *testing.T) {
	// These read missing keys in order to record what is printed for them.
	printMissingKeys := []string{"field-addon-go-template-with-typo", "template-go-missing-keys", "template-go-value-formats"}
	for _, c := range cases.All() {
		if c.Want[0].ErrorReason != "" {
			continue
		}
		encoded, err := json.Marshal(c.Set)
		require.NoError(t, err)
		set, err := argo.DecodeSet(encoded)
		require.NoError(t, err)
		found := render.Check(set, render.Options{ArgoHasToken: true, NewGlobbing: slices.Contains(c.Flags, "--enable-new-git-file-globbing")})
		require.Equal(t, slices.Contains(printMissingKeys, c.Name), len(found.Errors) > 0, "%s: %v", c.Name, found.Errors)
		require.Equal(t, c.Reference != nil, len(found.Extensions) > 0, "%s: %v", c.Name, found.Extensions)
	}
}

func TestCheckNamesWhatArgoCDReadsDifferently(t *testing.T) {
	const token = `tokenRef: {secretName: a, key: b}`
	const namedSCM, namedPulls = `{scmProvider: {github: {organization: a, appSecretName: b}}}`, `{pullRequest: {github: {owner: a, repo: b, ` + token + `}}}`
	const listValues = `{list: {elements: [{name: a, values: {tier: lead}}]}}`
	const onGitHub = `{git: {repoURL: 'https://github.com/acme/fleet.git', revision: HEAD, files: [{path: a}]}}`
	for _, c := range []struct {
		extension, caveat string
		patches           []string
	}{
		{"scmProvider.github: no credentials are named", "", []string{withGenerators(scm)}},
		{"would stop updating the set", "", []string{withGenerators(matrix(namedSCM, pulls))}},
		{"would delete every preview", "", []string{withGenerators(`{pullRequest: {github: {owner: a, repo: b}, continueOnRepoNotFoundError: true}}`)}},
		{"", "", []string{withGenerators(namedSCM, namedPulls)}},
		{"", "a repository Secret", []string{withGenerators(onGitHub)}},
		{"", "", []string{withGenerators(onGitHub), `spec: {template: {spec: {source: {repoURL: 'https://github.com/acme/fleet'}}}}`}},

		{"delete a protected Application", "", []string{`metadata: {annotations: {deltaset.io/protected: 'true'}}`}},
		{"delete a protected Application", "", []string{inTemplate(`annotations: {deltaset.io/protected: 'true'}`)}},
		{"delete a protected Application", "", []string{withPatch(`metadata: {annotations: {deltaset.io/protected: 'true'}}`)}},
		{"any number of Applications", "", []string{`metadata: {annotations: {deltaset.io/brake: '3'}}`}},
		{"with the old set", "", []string{`metadata: {annotations: {deltaset.io/takes-from: old}}`}},
		{"never removes deltaset.io/targets", "", []string{`metadata: {finalizers: [deltaset.io/targets]}`}},
		{"held deletions", "", []string{`status: {conditions: [{type: DeletionsHeld, status: 'True'}]}`}},

		{"start this operation", "", []string{withPatch("operation: {sync: {}}")}},
		{"valuesObject.image", "", []string{withPatch("spec: {source: {helm: {valuesObject: {image: {tag: a}, size: 2}}}}"), `spec: {template: {spec: {source: {helm: {valuesObject: {image: {name: b}, size: 1}}}}}}`}},
		{"panics", "", []string{withGenerators(`{merge: {mergeKeys: [name], generators: [` + clusters + `, ` + listValues + `]}}`)}},
		{"panics", "", []string{withGenerators(matrix(listValues, clusters))}},
		{"", "", []string{withGenerators(matrix(clusters, listValues))}},
		{"memory address", "", []string{plain, withGenerators(matrix(namedSCM, one)), withPath("{{repository_id}}")}},
		{"two children give {{app}}", "", []string{plain, withGenerators(matrix(one, `{list: {elements: [{app: mail}]}}`))}},
		{"", "", []string{plain, withGenerators(matrix(one, one))}},
		{"", "two children give {{name}}", []string{plain, withGenerators(matrix(clusters, `{list: {elements: [{name: a}]}}`))}},
		{"", "title as a template", []string{withGenerators(matrix(namedPulls, `{clusters: {values: {a: '{{.title}}'}}}`))}},
		{"", "sortAlpha", []string{withPath("{{keys .}}")}},
		{"", "loses an ignored field", []string{`spec: {ignoreApplicationDifferences: [{jsonPointers: [/spec/syncPolicy]}]}`}},
		{"", "again at each update", []string{inTemplate("finalizers: [post-delete-finalizer.argocd.argoproj.io]")}},
	} {
		t.Run(c.patches[len(c.patches)-1], func(t *testing.T) {
			found := render.Check(patchedSet(t, c.patches...), render.Options{})
			requireOne(t, found.Extensions, c.extension)
			requireOne(t, found.Caveats, c.caveat)
		})
	}
}
