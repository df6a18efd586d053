package argo

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

func decodeSet(t *testing.T, metadata, spec string) *Set {
	t.Helper()
	set, err := DecodeSet(fmt.Appendf(nil, `{"metadata":%s,"spec":%s}`, metadata, spec))
	require.NoError(t, err)
	return set
}

func TestRevisionChangesOnlyWithWhatAffectsRows(t *testing.T) {
	const spec = `{"generators":[]}`
	base := decodeSet(t, `{}`, spec).Revision
	require.Equal(t, "9a5403bf19104dbf", base, "stored summaries hold the revision, so its hash must not change")

	for name, c := range map[string]struct {
		metadata, spec string
		changes        bool
	}{
		"spec":                  {`{}`, `{"generators":[],"goTemplate":true}`, true},
		"unknown field":         {`{}`, `{"generators":[],"later":1}`, true},
		"pull request policy":   {`{"annotations":{"deltaset.io/pull-requests":"{}"}}`, spec, true},
		"other annotation":      {`{"annotations":{"deltaset.io/paused":"true"}}`, spec, false},
		"valid safeguards":      {`{"annotations":{"deltaset.io/protected":"true","deltaset.io/brake":"3","deltaset.io/takes-from":"old","deltaset.io/approved":"x"}}`, spec, false},
		"misspelt annotation":   {`{"annotations":{"deltaset.io/protect":"true"}}`, spec, true},
		"unknown annotation":    {`{"annotations":{"deltaset.io/later":"true"}}`, spec, true},
		"annotation as a label": {`{"labels":{"deltaset.io/paused":"true"}}`, spec, true},
		"other metadata":        {`{"generation":2,"resourceVersion":"9","labels":{"a":"b"}}`, spec, false},
	} {
		t.Run(name, func(t *testing.T) {
			require.Equal(t, c.changes, decodeSet(t, c.metadata, c.spec).Revision != base)
		})
	}
}

func TestRevisionTellsOneFaultFromAnother(t *testing.T) {
	revision := func(brake string) string {
		return decodeSet(t, `{"annotations":{"deltaset.io/a":"","deltaset.io/b":"","deltaset.io/brake":"`+brake+`"}}`, `{}`).Revision
	}
	require.NotEqual(t, revision("ten"), revision("nine"))
	for range 20 {
		require.Equal(t, revision("3"), revision("4"))
	}
}

func TestDecodeSetNamesUnreadableFields(t *testing.T) {
	const unknown = "unknown field; correct its spelling or remove it (deltaset knows the fields of Argo CD 3.5.1)"
	for spec, want := range map[string][]FieldError{
		`null`: nil,
		`{"generators":[{"list":{"elements":[{"free":["form"]}]}}]}`: nil,
		`{"GoTemplate":true,"generators":[{},{"git":{"file":[]}}]}`: {
			{"spec.GoTemplate", unknown}, {"spec.generators[1].git.file", unknown},
		},
		`{"goTemplate":"yes"}`: {
			{"spec.goTemplate", "found string, want true or false; use templatePatch to template it"},
		},
		`{"generators":{}}`: {{"spec.generators", "found object, want a list"}},
		`{"template":[]}`:   {{"spec.template", "found array, want an object"}},
		`{"template":{"spec":{"source":{"helm":{"version":3}}}}}`: {
			{"spec.template.spec.source.helm.version", "found number, want a string; put the value in quotes"},
		},
		`{"generators":[{"git":{"requeueAfterSeconds":"60"}}]}`: {{
			"spec.generators.git.requeueAfterSeconds", "found string, want a whole number; use templatePatch to template it",
		}},
		`{"generators":[{"pullRequest":{"github":{"api":1}}}]}`: {
			{"spec.generators.pullRequest.github.api", "found number, want a string; put the value in quotes"},
		},
	} {
		require.Equal(t, want, decodeSet(t, `{}`, spec).Unreadable, spec)
	}
}

func TestAnUnreadableSetKeepsItsNameAndStatus(t *testing.T) {
	set, err := DecodeSet([]byte(`{
		"metadata": {"namespace": "argocd", "name": "shop", "managedFields": [{"manager": "kubectl"}]},
		"spec": "text",
		"status": {"conditions": [{"type": "Paused", "status": "True"}]}
	}`))
	require.NoError(t, err)
	require.Len(t, set.Unreadable, 1)
	require.Equal(t, "spec", set.Unreadable[0].Field)
	require.Equal(t, "argocd/shop", set.Key())
	require.Nil(t, set.ManagedFields)
	require.Equal(t, "True", set.Condition(Paused).Status)
	require.Zero(t, set.Condition(Warning))

	_, err = DecodeSet([]byte(`{"metadata":{"name":1}}`))
	require.Error(t, err, "without metadata there is no set on which to show the fault")
}
