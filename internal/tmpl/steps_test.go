package tmpl

import (
	"context"
	"strings"
	"testing"
	"text/template"

	"github.com/stretchr/testify/require"
)

// costly holds templates that do far more work than they have actions.
func costly() map[string]string {
	const big = `{{$a := repeat 1000000 "x"}}{{$b := repeat 1000000 "x"}}`
	long := strings.Repeat("x", 100_000)
	loop := func(pipeline string) string { return `{{range 500}}{{$_ := ` + pipeline + `}}{{end}}` }
	once := func(pipeline string) string { return `{{$_ := ` + pipeline + `}}` }
	texts := map[string]string{
		"eq with a later operand": big + loop(`eq $a "" $b`),
		"eq in a pipeline":        big + loop(`$a | eq $b`),
		"eq with a literal":       `{{$a := repeat 100000 "x"}}{{range 500}}{{$_ := eq $a "` + long + `"}}{{end}}`,
		"index":                   big + loop(`index $ $a`),
		"index in a pipeline":     big + loop(`$a | index $`),
		"hasKey":                  big + loop(`hasKey $ $a`),
		"dig":                     big + loop(`dig $a "" $`),
		"a long field name":       `{{range 500}}{{$_ := $.` + long + `}}{{end}}`,
		"many variables":          `{{$first := 1}}` + strings.Repeat(`{{$other := 1}}`, 5000) + `{{range 500}}{{$_ := $first}}{{end}}`,
		"sorting for a range":     `{{$d := split "" (repeat 5000 "x")}}{{range 500}}{{range $d}}{{break}}{{end}}{{end}}`,
		"a long pattern":          once(`regexMatch (repeat 20 "x{1000}y?") (repeat 50000 "x")`),
		"compiling a pattern":     loop(`regexMatch "(x|yz){1000}" ""`),
		"folding case":            loop(`mustRegexMatch "(?i)[a-\\x{1e900}]" ""`),
		"many groups":             once(`regexFind (repeat 5000 "(x?)") "x"`),
		"searching to the end":    once(`regexReplaceAll "x*y|x" (repeat 30000 "x") ""`),
		"searching past a start":  once(`regexSplit "^x|x*y|x" (repeat 30000 "x") -1`),
		"trimAll":                 once(`trimAll (print (repeat 200000 "é") "ü") (repeat 200000 "ü")`),
		"without":                 once(`without (until 10000)` + strings.Repeat(" -1", 1000)),
		"uniq of large items":     once(`uniq (chunk 100 (until 20000))`),
		"mulf":                    once(`mulf` + strings.Repeat(" 1.234567e300", 5000)),
		"semverCompare":           once(`semverCompare (repeat 300000 ">1 ") "2.0.0"`),
		"fromYamlArray":           once(`fromYamlArray (print "[" (repeat 400000 "1,") "]")`),
		"randNumeric":             once(`randNumeric 1000000`),
		"time zones":              `{{range 500}}{{$_ := dateInZone "" 0 "Europe/Paris"}}{{end}}`,
	}
	for _, comparison := range []string{"eq", "ne", "lt", "le", "gt", "ge"} {
		texts[comparison] = big + loop(comparison+" $a $b")
	}
	return texts
}

func TestCostlyWorkCountsAsSteps(t *testing.T) {
	for name, text := range costly() {
		t.Run(name, func(t *testing.T) {
			run := engine(t, true).Start(Data{Params: params()})
			run.engine.budget.steps = maxSteps * 99 / 100 // to be quick; the actions alone take less than the rest
			_, err := run.Text(text)
			require.ErrorContains(t, err, errSteps.Error())
			require.NotContains(t, err.Error(), "<_")
		})
	}
}

// BenchmarkCostlyWork shows how long a row can take before the limit ends it.
func BenchmarkCostlyWork(b *testing.B) {
	for name, text := range costly() {
		b.Run(name, func(b *testing.B) {
			e, _ := New(true, nil, nil)
			for b.Loop() {
				for run := e.Start(Data{Params: params()}); e.budget.steps <= maxSteps && e.budget.bytes <= maxTotalBytes; {
					_, _ = run.Text(text)
				}
			}
		})
	}
}

func TestOperandsOfMethodsAreMeasured(t *testing.T) {
	for _, call := range []string{`$t.Format $text`, `$text | $t.Format`, `(now).Format $text`} {
		run := engine(t, true).Start(Data{})
		run.engine.budget.bytes = maxTotalBytes - 50_000
		_, err := run.Text(`{{$t := now}}{{$text := repeat 10000 "x"}}{{range 10}}{{$_ := ` + call + `}}{{end}}`)
		require.EqualError(t, err, "template line 1: "+errTotal.Error())
	}
}

func TestLoopsNestUpToALimit(t *testing.T) {
	recursion := `{{define "a"}}{{if .}}{{range 1}}{{template "a" (sub $ 1)}}{{end}}{{else}}end{{end}}{{end}}`
	run := engine(t, true).Start(Data{})
	for _, text := range []string{recursion + `{{template "a" 5000}}`, strings.Repeat("{{range 1}}", 500) + strings.Repeat("{{end}}", 500)} {
		_, err := run.Text(text)
		require.ErrorContains(t, err, "loops nest over")
	}
	require.Equal(t, "endendend", render(t, run, recursion+`{{range 3}}{{template "a" 150}}{{end}}`))
}

func TestCountingChangesNoResult(t *testing.T) {
	operands := []string{".app", ".missing", ".null", ".count", ".labels", ".values", "$.values.z", "(len .app)", "0", `"z"`, "nil", "."}
	forms := []string{
		"{{eq A B A}}", "{{A | ne B}}", "{{lt A B}}", "{{index A B}}", "{{A | index B}}", "{{.app A}}",
		"{{range $k, $v := A}}{{$k}}{{$v}}{{else}}none{{end}}", "{{range or A B}}{{.}}{{end}}",
	}
	withoutParentheses := strings.NewReplacer("(", "", ")", "")
	for _, option := range []string{"missingkey=default", "missingkey=zero", "missingkey=error"} {
		e := engine(t, true, option)
		for _, form := range forms {
			for i := range len(operands) * len(operands) {
				text := strings.NewReplacer("A", operands[i/len(operands)], "B", operands[i%len(operands)]).Replace(form)
				var want strings.Builder
				plain, wantErr := template.New("").Option(option).Parse(text)
				if wantErr == nil {
					wantErr = plain.Execute(&want, params())
				}
				got, err := e.Start(Data{Params: params()}).Text(text)
				if wantErr != nil {
					require.Error(t, err, text)
					require.Equal(t, withoutParentheses.Replace(userError(wantErr).Error()), withoutParentheses.Replace(err.Error()), text)
					continue
				}
				require.NoError(t, err, text)
				require.Equal(t, want.String(), got, text)
			}
		}
	}
}

func TestLargeOrdinarySearchesPass(t *testing.T) {
	data := Data{Params: map[string]any{"file": strings.Repeat("image: registry.example.com/web:1.2.3\n", 1000), "branch": "feature/ABC-123_cart"}}
	for _, text := range []string{
		`{{regexReplaceAll "(?m)^image: (\\S+):[0-9.]+$" .file "$1"}}{{regexSplit "\\s+" .file -1 | len}}{{regexReplaceAll "[^a-z]" .file "-"}}{{regexFindAll "\\Q1.2" .file -1}}`,
		`{{range 300}}{{regexMatch "(?i)^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$" $.branch}}{{regexReplaceAll "[^\\pL]+" $.branch "-"}}{{end}}`,
		`{{range 1000}}{{eq $.file $.file}}{{index $ $.branch}}{{semverCompare ">=1.2.3 <2" "1.5.0"}}{{mulf 1.5 2 3}}{{end}}`,
	} {
		require.NotEmpty(t, render(t, engine(t, true).Start(data), text))
	}
}

func TestCheckpointEndsATemplate(t *testing.T) {
	for _, text := range []string{`{{range 100}}{{end}}`, strings.Repeat(`{{upper "a"}}`, 100), strings.Repeat(`{{eq . $.null}}`, 100)} {
		e, calls := engine(t, true), 0
		e.SetCheckpoint(func() error {
			if calls++; calls < 10 {
				return nil
			}
			return context.Canceled
		})
		_, err := e.Start(Data{}).Text(text)
		require.ErrorContains(t, err, context.Canceled.Error())
		require.Equal(t, 10, calls)
	}
}
