package plan

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/itchyny/gojq"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
)

func TestGreedyJQStopsTheUpdateInBoundedMemory(t *testing.T) {
	const (
		big, list = `("x" * 1000000) as $big | `, `("x" * 100000 | explode) as $list | `
		memory    = "it needs over 64 MiB"
	)
	for name, c := range map[string]struct{ jq, want string }{
		"multiplying":           {`.["x" * 400000000]`, memory},
		"multiplying, reversed": {`.[400000000 * "x"]`, memory},
		"catching the error":    {`try ("x" * 400000000) catch .spec`, memory},
		"squaring a number":     {`reduce range(26) as $i (3; . * .)`, memory},
		"doubling by +":         {`reduce range(28) as $i ("x"; . + .)`, memory},
		"doubling a list":       {`reduce range(24) as $i ([1]; . + .)`, memory},
		"doubling by add":       {`reduce range(28) as $i ("x"; add(., .))`, memory},
		"interpolation":         {`reduce range(28) as $i ("x"; "\(.)\(.)")`, memory},
		"a format":              {`reduce range(66) as $i ("x"; @base64)`, memory},
		"tojson":                {`reduce range(28) as $i ("x"; tojson)`, memory},
		"a list of itself":      {`reduce range(26) as $i (1; [., .]) | tojson`, memory},
		"comparing shared maps": {`reduce range(26) as $i (1; {a: ., b: .}) | . == .`, memory},
		"map":                   {big + `select([range(400)] | map($big) | add)`, memory},
		"join":                  {big + `[range(400)] | join($big)`, memory},
		"implode":               {list + `[range(4000) | $list | implode]`, memory},
		"explode":               {`"x" * 20000000 | explode`, memory},
		"split":                 {`"x" * 20000000 | split("")`, memory},
		"dividing":              {`"x" * 20000000 / ""`, memory},
		"fromjson":              {`"[" + "{}," * 4000000 + "1]" | fromjson`, memory},
		"matches":               {big + `$big | [match(""; "g")]`, memory},
		"gsub":                  {`"x" * 20000 | gsub(""; "` + strings.Repeat("y", 10000) + `")`, memory},
		"a large pattern":       {`"x" | test("x{1000}" * 3000)`, memory},
		"many patterns":         {`range(100) as $i | "x" | select(test("x{1000}" * 100 + "\($i)"))`, memory},
		"iterating in a loop":   {list + `select(until(false; $list[]))`, memory},
		"long paths":            {`limit(8000; recurse(.a))`, memory},
		"long paths for del":    {`del(limit(8000; recurse(.a)))`, memory},
		"many variables":        {`recurse(null as [` + strings.Repeat("$a,", 3000) + `$a] | (., .)) | empty`, memory},
		"range":                 {`[range(1e9)]`, "it ran for over"},
		"a huge index":          {`null | .[20000000] = 1`, "it uses =,"},
		"an update":             {`"x" | . *= 400000000`, "it uses *=,"},
		"setpath":               {`null | setpath([20000000]; 1)`, "it uses setpath,"},
		"pick":                  {`null | pick(.[20000000])`, "it uses pick,"},
		"an inner name":         {`_multiply("x"; 400000000)`, "it uses _multiply,"},
		"a definition":          {`def f: "\(.)\(.)" | f; f`, "it uses def,"},
		"a computed gsub":       {big + `"x" * 400 | gsub(""; $big)`, "it uses gsub with a computed replacement,"},
		"a long number":         {`"9" * 1000 | tonumber`, memory},
		"a long literal":        {strings.Repeat("9", 1000), "it uses a number of over 100 digits,"},
		"many operators":        {`recurse(if false then ` + strings.Repeat("1+", 500) + `1 else (., .) end) | empty`, memory},
		"a long expression":     {strings.Repeat(".a", 10000), "it is over 16 KiB"},
	} {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, written, err := update(t, c.jq, withSource("path: a"), withSource("path: b"))
			runtime.ReadMemStats(&after)
			require.Less(t, (after.TotalAlloc-before.TotalAlloc)>>20, uint64(150), "MiB allocated")
			require.ErrorContains(t, err, "spec.ignoreApplicationDifferences[0].jqPathExpressions[0]: ")
			if !strings.Contains(err.Error(), "it ran for over") { // as it may on a busy machine
				require.ErrorContains(t, err, c.want)
			}
			require.False(t, written)
		})
	}
}

func TestMeteredJQSelectsWhatPlainJQSelects(t *testing.T) {
	var parameters []string
	for i := range 200 {
		parameters = append(parameters, fmt.Sprintf(`{name: image.tag%d, value: "%[1]d"}`, i))
	}
	var document any
	require.NoError(t, json.Unmarshal(toJSON(t, `
metadata: {labels: {example.com/colour: red, team: web}, annotations: {wanted: team, json: '{"a": 1}'}}
spec:
  info: [{name: live-url, value: x}, {name: Owner, value: "a,b"}, {name: owner, value: "3"}]
  sources:
  - {ref: config, targetRevision: main}
  - helm: {values: "`+strings.Repeat(`key: value\n`, 100)+`", parameters: [`+strings.Join(parameters, ", ")+`]}
`), &document))
	selectsNothing := []string{`.spec.missing[]`, `.spec.missing[]?.kind`, `.metadata.labels | with_entries(select(.key == "team"))`, `del(.spec.info)`, `.spec.info | map(.name)`}
	for i, expression := range append(selectsNothing,
		`.metadata.labels["example.com/colour"], .spec.revisionHistoryLimit`,
		`.metadata.labels."example.com/colour"`,
		`.spec.sources[] | select(.ref == "config") | .targetRevision`,
		`.spec.sources[].helm.parameters[]?.value`,
		`.spec.sources[]?.helm?.parameters[]? | select(.name | test("^IMAGE\\.tag1[0-9]$"; "i"))`,
		`.spec.info[]? | select(.name | startswith("live-"))`,
		`.spec.info[] | select(.name | IN("Owner", "other") or endswith("url") and (contains("x") | not))`,
		`.spec.info[] | select(.name as $name | ["owner"] | index($name))`,
		`.spec.info[] | select((.name | ascii_downcase) == "owner" and (.value | split(",") | length > 1))`,
		`.spec.info[] | select((.value | tonumber? // 0) * 2 - 1 + 10 / (4 % 3 + 1) == 10)`,
		`.spec.info[] | select("\(.name)=\(.value)" == "owner=3" or (.value | @base64) == "eA==" or @uri "\(.value)" == "a%2Cb")`,
		`.spec.info[] | select((.name | sub("^live-"; "") | gsub("u"; "U"; "i")) == "Url")`,
		`.spec.info[] | select({name} == {name: "owner"} or (.name | capture("(?<a>O)w").a == "O"))`,
		`.spec.info[1:], .spec.info[-1], .spec.info[range(2)].name, .spec.info[(.spec.info | length) - 2]`,
		`first(.spec.info[]), (.spec.info | last), limit(2; .spec.sources[]), (.spec.info | first)`,
		`.metadata.labels[.metadata.annotations.wanted], .metadata[][.metadata.annotations.wanted]`,
		`.metadata.labels | .[keys[] | select(test("example"))]`,
		`.metadata.labels | (to_entries | map(select(.value == "web")) | .[].key) as $key | .[$key]`,
		`.metadata.annotations.json | select(fromjson.a == 1)`,
		`.. | select(type == "object" and has("targetRevision")).targetRevision`,
		`.. | strings | select(test("^(main|master|release-[0-9]+)$"))`,
		`.. | select(tostring | contains("live-url"))`,
		`.spec.sources[].helm.values | strings | select(gsub("\\s"; "") | length > 0)`,
		`getpath(["spec", "info"], paths(. == "main"))`,
		`if any(.spec.sources[]; .ref) then .spec.sources[0] else empty end, (.spec.source // .spec.info)`,
		`select([.spec.info[].name] | sort | unique | join(",") == "Owner,live-url,owner") | .spec`,
		`paths as $path | getpath($path) | select(. == "main")`,
		`select(reduce .spec.info[] as {$name} (""; . + $name) | endswith("owner")) | .spec`,
	) {
		t.Run(expression, func(t *testing.T) {
			query, err := gojq.Parse("path(" + expression + ")")
			require.NoError(t, err)
			var want [][]any
			for results := query.Run(document); ; {
				result, _ := results.Next()
				path, isPath := result.([]any)
				if !isPath {
					break
				}
				want = append(want, path)
			}
			require.Equal(t, i < len(selectsNothing), want == nil)
			rules, err := compileIgnores([]argo.IgnoreRule{{JQPathExpressions: []string{expression}}})
			require.NoError(t, err)
			got, err := rules[0].paths(document, time.Now())
			require.NoError(t, err)
			require.Equal(t, want, got)
		})
	}
}
