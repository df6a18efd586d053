package render_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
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
			found := render.Check(c.set(t), render.Options{})
			for i, list := range [][]argo.FieldError{found.Errors, found.Warnings, found.Extensions} {
				want := []string{c.err, c.warning, c.extension}[i]
				require.Equal(t, want == "", len(list) == 0, "%+v", found)
				require.Contains(t, fmt.Sprint(list), want)
			}
		})
	}
}
