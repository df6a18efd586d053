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
		steps     = "it ran for over"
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
		"gsub":                  {`select("x" * 2000 | gsub(""; "` + strings.Repeat("y", 10000) + `"))`, memory},
		"a large pattern":       {`"x" | test("x{1000}" * 3000)`, memory},
		"many patterns":         {`range(100) as $i | "x" | select(test("x{1000}" * 100 + "\($i)"))`, memory},
		"iterating in a loop":   {list + `select(until(false; $list[]))`, memory},
		"long paths":            {`limit(8000; recurse(.a))`, memory},
		"long paths for del":    {`del(limit(8000; recurse(.a)))`, memory},
		"many variables":        {`recurse(null as [` + strings.Repeat("$a,", 3000) + `$a] | (., .)) | empty`, steps},
		"range":                 {`[range(1e9)]`, steps},
		"a huge index":          {`null | .[1e9] = 1`, memory},
		"a huge inner index":    {`.a.b[20000000] = 1`, memory},
		"an update":             {`select("x" | . *= 400000000)`, memory},
		"updating a huge index": {`select(null | .[20000000] //= 1)`, memory},
		"doubling by =":         {`select(reduce range(28) as $i ({}; (.a, .b) = .) | . == .)`, memory},
		"doubling by |=":        {`select(reduce range(28) as $i ({a: "x"}; .a |= . + .))`, memory},
		"copying a list":        {list + `select([range(4000) | $list | .[0] = 1])`, memory},
		"copying spare room":    {list + `select([range(4000) | $list[:1] | setpath([0]; 1)])`, memory},
		"setpath":               {`null | setpath([1e9]; 0)`, memory},
		"setpath, within reach": {`null | setpath([20000000]; 1)`, memory},
		"a deep setpath":        {`null | setpath("\u0000" * 500000 | explode; 1)`, memory},
		"deleting slices":       {list + `select($list | delpaths([[range(2000) | {start: 1, end: null}]]))`, memory},
		"pick":                  {`select(null | pick(.[20000000]))`, memory},
		"fromstream":            {`select(fromstream([[20000000], 1]))`, memory},
		"combinations":          {`select([[range(10)] | combinations(10)])`, steps},
		"transpose":             {list + `select([$list, (range(1000) | [])] | transpose)`, memory},
		"INDEX":                 {big + `select(INDEX(range(400); "\(.)\($big)"))`, memory},
		"a date's format":       {`0 | strftime("%1000Y" * 400000)`, memory},
		"an inner name":         {`_multiply("x"; 400000000)`, memory},
		"doubling by def":       {`def f: "\(.)\(.)" | f; f`, memory},
		"endless recursion":     {`def f: f[]; f`, memory},
		"recursion with forks":  {`def f: .` + strings.Repeat("?", 1000) + ` | f; f`, memory},
		"recursive arguments":   {`def f(g): f(g | g); f(.)`, steps},
		"recursion in a comma":  {`def f: f, .; f`, memory},
		"recursion in a try":    {`def f: ` + strings.Repeat("try ", 1000) + `f; f`, memory},
		"recursion in a label":  {`def f: ` + strings.Repeat("label $a|", 1000) + `f; f`, memory},
		"a wide definition":     {`def f: (f, .) as [` + strings.Repeat("[$a],", 2000) + `$a] | .; f`, memory},
		"iterating in a def":    {list + `select(def f: $list[] | f; f)`, memory},
		"a redefined format":    {list + `select(def tostring: .; reduce range(24) as $i ($list; "\(.)\(.)"))`, memory},
		"reusing a part":        {big + `select(["\(range(400))\($big)"])`, memory},
		"a computed gsub":       {big + `select("x" * 400 | gsub(""; $big))`, memory},
		"doubling by gsub":      {`select(reduce range(28) as $i ("x"; gsub("(?<all>.+)"; .all + .all)))`, memory},
		"many replacements":     {big + `select([$big | sub("$"; range(400) | tostring)])`, memory},
		"quoting a pattern":     {`(")" * 100000) as $bad | select([range(4000) | try ("" | test($bad)) catch .])`, memory},
		"quoting a format":      {`select([range(1e9) | try @` + strings.Repeat("x", 10000) + ` catch .])`, memory},
		"a list as a key":       {list + `select($list[$list[50000:]])`, memory},
		"a list in a path":      {list + `select($list | getpath([.[50000:]]))`, memory},
		"a list in a pattern":   {list + `$list as {($list[50000:]): $found} | .`, memory},
		"searching a text":      {`select("x" * 100000 | index(.[50000:] + "y"))`, memory},
		"comparing with one":    {list + `select([[$list], (range(1000) | [])] | max)`, memory},
		"a Bessel function":     {`jn(1e12; 1e13)`, memory},
		"a very long number":    {`"9" * 1000000 | tonumber`, memory},
		"a long number":         {`"9" * 1000 | tonumber`, memory},
		"a long literal":        {strings.Repeat("9", 1000), memory},
		"many operators":        {`recurse(if false then ` + strings.Repeat("1+", 500) + `1 else (., .) end) | empty`, memory},
		"leaving the brackets":  {`.spec) | del(.metadata`, "closes a bracket that it did not open"},
		"a long expression":     {strings.Repeat(".a", 10000), "it is over 16 KiB"},
	} {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, written, err := update(t, c.jq, withSource("path: a"), withSource("path: b"))
			runtime.ReadMemStats(&after)
			require.Less(t, (after.TotalAlloc-before.TotalAlloc)>>20, uint64(150), "MiB allocated")
			require.ErrorContains(t, err, "spec.ignoreApplicationDifferences[0].jqPathExpressions[0]: ")
			if !strings.Contains(err.Error(), steps) { // as it may on a busy machine
				require.ErrorContains(t, err, c.want)
			}
			require.False(t, written)
		})
	}
}

func selected(t *testing.T, expression string, document any) [][]any {
	rules, err := compileIgnores([]argo.IgnoreRule{{JQPathExpressions: []string{expression}}})
	require.NoError(t, err)
	paths, err := rules[0].paths(document, time.Now())
	require.NoError(t, err)
	return paths
}

func TestEveryFunctionOfJQIsAccepted(t *testing.T) {
	query, err := gojq.Parse(`builtins - ["input/0", "inputs/0", "debug/1"] | .[] / "/" |
		.[0] + ([range(.[1] | tonumber) | "."] | if . == [] then "" else "(\(join(";")))" end)`)
	require.NoError(t, err)
	count := 0
	for calls := query.Run(nil); ; count++ {
		call, more := calls.Next()
		if !more {
			break
		}
		require.Equal(t, [][]any{{"spec"}}, selected(t, fmt.Sprintf("if . then %s else .spec end", call), nil), call)
	}
	require.Greater(t, count, 150)
}

// In plain gojq this list comes to contain itself, and printing it overflows the stack.
func TestJQAssignmentChangesNoValueInPlace(t *testing.T) {
	require.Equal(t, [][]any{{"[[[1]]]"}}, selected(t, `.[[1] | (.[0], .[0:1]) |= [.] | tojson]`, nil))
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
		`def named($name): select(.name == $name); .spec.info[] | named("owner", "Owner").value`,
		`def leaves: if type == "object" or type == "array" then .[] | leaves else . end; .metadata | leaves`,
		`def each(f): .[] | f; def length: 2; .spec.info | each(.name), .[length]`,
		`def join(f): f, f; def test($a; $b): false; .spec.info[] | select(.name | test("^o")) | join(.value)`,
		`def tostring: "owner"; .spec.info[] | select(.name == "\(1)")`,
		`.spec.info[] | select(def twice: . + .; (.value | twice) == "33")`,
		`.spec.info[] | select((.name = "a" | .more[2] = (1, 2)) == {name: "a", value: "x", more: [null, null, 2]})`,
		`.spec.info[] | select((.name |= (ascii_upcase, "unused")).name == "OWNER")`,
		`.spec.info[] | select((.value += "!" | .absent //= 6 | .absent *= 3 | .absent -= 2 | .absent /= 2 | .absent %= 5) | .value == "x!" and .absent == 3)`,
		`.spec.info[[range(5)] | (.[] | select(. % 2 == 1)) |= empty | .[1:] = [1] | .[]]`,
		`select((.spec.sources[1].helm.parameters[].value |= tonumber) | [.. | numbers] | add == 19900) | .spec`,
		`select(walk(if type == "string" then ascii_upcase end).metadata.labels.team == "WEB") | .spec`,
		`.spec.info[] | select(.name | sub("(?<first>.)"; .first | ascii_downcase) == "owner")`,
		`.spec.info[] | select([.value | gsub("(?<c>[a-z])"; "<\(.c)>", "-")] == ["<a>,<b>", "-,-"])`,
		`.spec.info[] | select(setpath(["value"]; 1) == {name: "owner", value: 1} or pick(.value) == {value: "x"})`,
		`getpath([["metadata"], ["labels", "annotations"]] | combinations)`,
		`.spec.info[[0, 1] | combinations(2) | add]`,
		`.spec.info[] | select(fromstream(tostream) == . and ([1 | truncate_stream([[0, 1], 2])] == [[[1], 2]]))`,
		`INDEX(.spec.info[]; .name) as $named | .spec.info[] | select([JOIN($named; .; .name)][0][1].value == "3")`,
		`.spec.info[[[0, 1], [2]] | transpose[0][]], .spec.info[[1, 3, 5] | bsearch(3)]`,
		`.spec.info[] | select(.name == (0 | strftime("%Y") | if . == "1970" then "owner" end))`,
		`.spec.info[(1.5 | trunc), (0 | cos), fmax(0; 2), jn(1; 0)]`,
		`.spec.info[[.spec.info[].name][["owner"]][]]`,
		`.spec.info[] | select(try error({name}) catch .name == "owner")`,
		`.spec.info + null`,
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
			require.Equal(t, want, selected(t, expression, document))
		})
	}
}
