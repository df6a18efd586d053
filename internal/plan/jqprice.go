package plan

import (
	"encoding/json"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/deltaset/deltaset/internal/tmpl"
)

// The functions that an expression may call, by how they are paid for. Any other, such as setpath, can build a
// value of any size in one step, or has not been examined.
var (
	// selectingFunctions build nothing that is worth counting.
	selectingFunctions = strings.Fields(`select empty error not type length utf8bytelength has in IN path getpath isempty
		first last nth limit skip range repeat until while startswith endswith ltrimstr rtrimstr trimstr
		arrays objects iterables booleans numbers strings nulls values scalars toboolean
		abs floor ceil round sqrt pow log infinite nan isnan isinfinite now env`)
	// copyingFunctions take memory in proportion to their input and to what their arguments give.
	copyingFunctions = strings.Fields(`recurse walk map map_values any all add flatten reverse keys tostream
		to_entries from_entries with_entries paths delpaths min max min_by max_by sort sort_by group_by
		unique unique_by ascii_downcase ascii_upcase trim ltrim rtrim implode tostring tojson explode
		fromdate todate fromdateiso8601 todateiso8601`)
	// combiningFunctions are priced from their input and their arguments together.
	combiningFunctions = strings.Fields(`join split contains inside index rindex indices
		test match capture scan splits sub gsub`)
)

// Operations that are paid for, beside functions and operators.
const (
	keepValue     = "keep"
	iterateValue  = "iterate"
	enterArgument = "enter"
)

const (
	// jqItemBytes stands for the memory that any value takes beside its text.
	jqItemBytes = 32
	// jqEscapedBytes is the most that one byte of a text becomes when it is escaped.
	jqEscapedBytes = 6
	// jqMatchBytes is the memory of the map that describes a match or a group.
	jqMatchBytes = 512
	// jqPatternStepBytes is the most memory that one step of compiling a pattern takes.
	jqPatternStepBytes = 128
)

// price bounds the bytes that an operation is about to take. It also stands for the time of the operations that
// take far longer than they take memory, since the timeout cannot end one that has begun.
func (r *jqRun) price(operation string, input any, operands []any) float64 {
	switch operation {
	case enterArgument:
		return jqNumber(operands[0]) * 2 * jqItemBytes // the room for its variables, by the length of its text
	case iterateValue:
		return jqLength(input) * jqItemBytes
	case "tostring", "tojson":
		return jqSize(input) * jqEscapedBytes
	case "explode", "fromjson", "tonumber":
		return jqSize(input) * jqItemBytes
	case "join":
		return jqSize(input) + jqLength(input)*jqSize(operands[0])
	case "contains", "inside", "index", "rindex", "indices":
		return comparingPrice(input, operands[0])
	case "split":
		if len(operands) == 1 {
			return splittingPrice(input, operands[0])
		}
		return r.matchingPrice(operation, input, operands)
	case "test", "match", "capture", "scan", "splits", "sub", "gsub":
		return r.matchingPrice(operation, input, operands)
	case "+", "%":
		return jqSize(operands)
	case "-":
		return comparingPrice(operands[0], operands[1])
	case "/":
		return splittingPrice(operands[0], operands[1])
	case "*":
		left, _ := operands[0].(string)
		right, _ := operands[1].(string)
		return jqSize(operands) + float64(len(left))*jqNumber(operands[1]) + float64(len(right))*jqNumber(operands[0])
	}
	return jqSize(input)
}

func comparingPrice(a, b any) float64 {
	sizeA, sizeB := jqSize(a), jqSize(b)
	return sizeA + sizeB + sizeA/jqItemBytes*sizeB/jqItemBytes
}

func splittingPrice(whole, separator any) float64 {
	text, _ := whole.(string)
	part, _ := separator.(string)
	return jqSize(whole) + jqSize(separator) + float64(strings.Count(text, part))*jqItemBytes
}

// matchingPrice takes the operands of jq's functions: a pattern, a replacement for sub and gsub, and flags.
func (r *jqRun) matchingPrice(function string, input any, operands []any) float64 {
	var texts [3]string
	for i, operand := range operands {
		texts[i], _ = operand.(string)
	}
	text, _ := input.(string)
	pattern, flags, replacement := texts[0], texts[1], ""
	if function == "sub" || function == "gsub" {
		replacement, flags = texts[1], texts[2]
	}
	if strings.Contains(flags, "i") {
		pattern = "(?i)" + pattern
	}
	all := slices.Contains([]string{"scan", "split", "splits", "gsub"}, function) || strings.Contains(flags, "g")
	price := 0.0
	if function != "test" {
		matches := 1
		if all {
			matches += len(text)
		}
		// gojq counts the characters before each match and each group.
		each := (jqMatchBytes+len(text)/16)*(1+strings.Count(pattern, "(")) + len(replacement)
		price = jqSize(text) + float64(matches)*float64(each)
	}
	if price > maxJQBytes {
		return price
	}
	// A pattern is paid for once. The timeout sees to further searches, unless one alone would outlast it.
	const affordableSteps = maxJQBytes / jqPatternStepBytes
	steps := tmpl.RegexpSteps(pattern, text, all, affordableSteps)
	if key := [2]string{pattern, flags}; !r.patterns[key] || steps > affordableSteps {
		r.patterns[key] = true
		price += float64(steps)*jqPatternStepBytes + jqSize(flags)
	}
	return price
}

// jqSize counts a shared part each time that it occurs, as printing or comparing would. It stops at the limit.
func jqSize(value any) float64 {
	size := float64(jqItemBytes)
	switch v := value.(type) {
	case string:
		size += float64(len(v))
	case json.Number:
		if len(v) > maxJQDigits {
			return maxJQBytes + 1
		}
	case *big.Int:
		if float64(v.BitLen())*math.Log10(2) > maxJQDigits {
			return maxJQBytes + 1
		}
	case []any:
		for i := 0; i < len(v) && size <= maxJQBytes; i++ {
			size += jqSize(v[i])
		}
	case map[string]any:
		for key, item := range v {
			if size > maxJQBytes {
				break
			}
			size += jqItemBytes + float64(len(key)) + jqSize(item)
		}
	}
	return size
}

func jqLength(value any) float64 {
	list, _ := value.([]any)
	object, _ := value.(map[string]any)
	return float64(len(list) + len(object))
}

// jqNumber returns a number as a count, which is finite and never negative, and 0 for any other value.
func jqNumber(value any) (count float64) {
	switch v := value.(type) {
	case int:
		count = float64(v)
	case float64:
		count = v
	case json.Number:
		count, _ = strconv.ParseFloat(string(v), 64) // it is infinite if it is out of range
	case *big.Int:
		count, _ = v.Float64()
	}
	if math.IsNaN(count) {
		return 0
	}
	return min(max(count, 0), math.MaxInt32)
}
