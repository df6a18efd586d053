package tmpl

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func aliasBomb(leaf string, levels int) string {
	text := "a0: &a0 " + leaf + "\n"
	for i := range levels {
		text += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	return text
}

// allocated is an upper bound on the memory that do held at once.
func allocated(do func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestRunawayTemplatesEndInBoundedMemory(t *testing.T) {
	const big = `{{$big := repeat 4000000 "x"}}`
	data := Data{Params: map[string]any{"bomb": aliasBomb(strings.Repeat("x", 1<<20), 3)}}
	for name, c := range map[string]struct {
		text string
		want error
	}{
		"integer range":            {`{{range 1000000000000}}{{end}}`, errSteps},
		"nested ranges":            {`{{$l := until 1000}}{{range $l}}{{range $l}}{{range $l}}{{end}}{{end}}{{end}}`, errSteps},
		"recursion":                {`{{define "a"}}{{template "a"}}{{end}}{{template "a"}}`, errSteps},
		"wide recursion":           {`{{define "a"}}{{if .}}{{template "a" (rest .)}}{{template "a" (rest .)}}{{end}}{{end}}{{template "a" (until 60)}}`, errSteps},
		"overflowing the count":    {`{{range 2}}{{_step 9223372036854775807}}{{end}}`, errSteps},
		"uniq":                     {`{{uniq (until 400000)}}`, errSteps},
		"output":                   {big + `{{range 1000}}{{$big}}{{end}}`, errValue},
		"doubling a string":        {`{{$s := "x"}}{{range 64}}{{$s = print $s $s}}{{end}}`, errValue},
		"doubling a list":          {`{{$l := list}}{{range 64}}{{$l = list $l $l}}{{end}}`, errValue},
		"many arguments":           {big + `{{cat` + strings.Repeat(" $big", 200) + `}}`, errValue},
		"many results":             {`{{range 10000}}{{$_ := repeat 4000000 "x"}}{{end}}`, errTotal},
		"reading much for little":  {big + `{{range 10000}}{{$_ := sha256sum $big}}{{end}}`, errTotal},
		"repeat":                   {`{{repeat 1000000000 "x"}}`, errValue},
		"until":                    {`{{until -1000000000}}`, errValue},
		"untilStep":                {`{{untilStep 9223372036854775800 9223372036854775807 100}}`, errValue},
		"seq":                      {`{{seq 1 2 1000000000}}`, errValue},
		"randAlpha":                {`{{randAlpha 1000000000}}`, errSteps},
		"randBytes":                {`{{randBytes 1000000000}}`, errValue},
		"indent":                   {`{{nindent 100000 (repeat 10000 "\n")}}`, errValue},
		"replace":                  {big + `{{replace "" (repeat 200 "y") $big}}`, errValue},
		"regexReplaceAll":          {big + `{{regexReplaceAll "x" (repeat 200 "x") $big}}`, errValue},
		"wrapWith":                 {big + `{{wrapWith 1 (repeat 200 "y") $big}}`, errValue},
		"join":                     {big + `{{join $big (until 200)}}`, errValue},
		"split":                    {big + `{{split "" $big}}`, errValue},
		"splitn":                   {big + `{{splitn "" -1 $big}}`, errValue},
		"fromYaml":                 {`{{fromYamlArray (print "[" (repeat 2000000 "1,") "]")}}`, errSteps},
		"fromJson":                 {`{{mustFromJson (print "[" (repeat 2000000 "1,") "1]")}}`, errValue},
		"printf width":             {`{{printf "%999999d" (until 1000)}}`, errValue},
		"printf width as operand":  {`{{printf "%*d" 999999 (until 1000)}}`, errValue},
		"printf repeating":         {big + `{{printf (repeat 200 "%[1]s") $big}}`, errValue},
		"a map in itself":          {`{{$d := dict}}{{set $d "d" $d}}`, errValue},
		"the parameters in itself": {`{{$_ := set . "d" .}}`, errValue},
		"growing after measuring":  {big + `{{$d := dict}}{{$l := list` + strings.Repeat(" $d", 200) + `}}{{$_ := set $d "k" $big}}{{$l}}`, errValue},
		"growing for a later text": {big + `{{$d := dict}}{{$_ := set . "l" (list` + strings.Repeat(" $d", 200) + `)}}{{$_ := set $d "k" $big}}`, errValue},
		"versions in a list":       {`{{$l := list (semver (print "1.0.0-" (repeat 100000 "x")))}}{{range 12}}{{$l = concat $l $l}}{{end}}`, errValue},
		"a comparison's error":     {big + `{{$d := dict}}{{$l := list` + strings.Repeat(" $d", 200) + `}}{{$_ := set $d "k" $big}}{{eq $l $l}}`, errValue},
		"aliases":                  {`{{fromYaml .bomb}}`, fmt.Errorf("aliases expand to over")},
	} {
		t.Run(name, func(t *testing.T) {
			e := engine(t, true)
			require.Less(t, allocated(func() {
				run := e.Start(data)
				_, err := run.Text(c.text)
				require.ErrorContains(t, err, c.want.Error())
				require.NotContains(t, err.Error(), "_measure")
				_, _ = run.Text("{{.}}") // what was left behind is safe to print
			}), uint64(300<<20))
			require.Equal(t, "01", render(t, e.Start(data), "{{range 2}}{{.}}{{end}}"), "the next row has a budget of its own")
		})
	}
}

// The result alone would fit. Allocations tell nothing here: under the race detector, each search makes garbage.
func TestTheMatchesOfASplitAreCountedBeforehand(t *testing.T) {
	_, err := engine(t, true).Start(Data{}).Text(`{{len (regexSplit "" (repeat 200000 "x") -1)}}`)
	require.ErrorContains(t, err, errValue.Error())
}

func TestMergingAMapIntoItselfEnds(t *testing.T) {
	for _, text := range []string{
		`{{$a := dict}}{{$b := dict "k" $a}}{{merge $a $b $b | keys}}`,
		`{{$a := dict}}{{$_ := mergeOverwrite (dict "p" $a "q" $a) (dict "p" (dict "k" $a) "q" (dict "k" $a))}}{{keys $a}}`,
	} {
		require.Equal(t, "[k]", render(t, engine(t, true).Start(Data{}), text))
	}
}

func TestYAMLAliasesAreBounded(t *testing.T) {
	for _, bomb := range []string{aliasBomb("x", 12), aliasBomb(strings.Repeat("x", 1<<20), 3), "a: &a [*a]"} {
		require.Less(t, allocated(func() { require.Error(t, ParseYAML([]byte(bomb), new(any))) }), uint64(100<<20))
	}
	require.NoError(t, ParseYAML([]byte(aliasBomb("x", 2)), new(any)))
}

func TestTenTimesOrdinaryUsePasses(t *testing.T) {
	services := map[string]any{}
	for i := range 1000 {
		services[fmt.Sprint("service-", i)] = map[string]any{"image": strings.Repeat("x", 80), "replicas": 3}
	}
	run := engine(t, true).Start(Data{Params: map[string]any{"services": services}})
	for _, text := range []string{
		`{{range $name, $s := .services}}{{if hasKey $.services $name}}{{printf "%-40s" $name}}{{toYaml $s | nindent 4}}{{dig "services" $name "image" "" $}}{{end}}{{end}}`,
		`{{$l := list}}{{range keys .services}}{{$l = append $l .}}{{end}}{{$l | uniq | join ","}}`,
		`{{$d := dict}}{{range $i, $name := keys .services}}{{$_ := set $d $name $i}}{{end}}{{toJson $d}}`,
		`{{mergeOverwrite (deepCopy .services) .services | toYaml | fromYaml | toPrettyJson | replace "x" "y" | indent 8}}`,
	} {
		require.Contains(t, render(t, run, text), "service-999")
	}
}
