package plan

import (
	"encoding/json"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/itchyny/gojq"

	"github.com/deltaset/deltaset/internal/tmpl"
)

// Operations of the interpreter that are paid for, beside native functions.
const (
	keepValue    = "keep"
	iterateValue = "iterate"
	enterBody    = "enter"
	useKey       = "key"
	followPath   = "follow"
)

const (
	// jqItemBytes stands for the memory that any value takes beside its text.
	jqItemBytes = 32
	// jqSlotBytes is the memory of one place in a list.
	jqSlotBytes = 16
	// jqLevelBytes stands for a map that setpath makes, and for the stack that it takes to descend into it.
	jqLevelBytes = 1024
	// jqForkBytes stands for the places that gojq keeps to go back to, for one comma, iteration, try or label.
	jqForkBytes = 384
	// jqDateBytes is the most that one byte of a date's format becomes.
	jqDateBytes = 256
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
	case keepValue:
		return r.measure(input)
	case enterBody:
		return jqNumber(operands[0])
	case iterateValue:
		return jqLength(input) * jqItemBytes
	case useKey:
		return r.searchingPrice(input)
	case followPath:
		path, _ := input.([]any)
		return jqSize(input) + r.searchingPrice(path...)
	case "setpath":
		return settingPrice(input, operands[0]) + jqSize(operands)
	case "delpaths":
		return jqSize(input)*(1+countSlices(operands[0])) + jqSize(operands)
	case "tostring", "tojson", "format", "_tohtml", "_touri", "_tocsv", "_totsv", "_tosh", "_tobase64":
		return jqSize(input)*jqEscapedBytes + jqSize(operands)
	case "explode", "fromjson":
		return jqSize(input) * jqItemBytes
	case "tonumber": // reading a long integer takes quadratic time
		return jqSize(input) + comparingPrice(input, input)
	case "strftime", "strflocaltime":
		return jqSize(operands) * jqDateBytes
	case "jn", "yn": // these loop as often as their order says
		return math.Abs(jqNumber(operands[0])) * jqItemBytes
	case "transpose", "min", "max":
		return pairingPrice(input)
	case "_min_by", "_max_by":
		return pairingPrice(operands[0])
	case "join":
		return jqSize(input) + jqLength(input)*jqSize(operands[0])
	case "contains", "inside":
		return comparingPrice(input, operands[0])
	case "index", "rindex", "indices": // these turn texts into lists
		return comparingPrice(input, operands[0]) + textLength(input)*(jqSlotBytes+textLength(operands[0])) +
			textLength(operands[0])*jqSlotBytes
	case "split":
		return splittingPrice(input, operands[0])
	case "_match":
		return r.matchingPrice(input, operands)
	case "_subtract":
		return comparingPrice(operands[0], operands[1])
	case "_divide":
		return splittingPrice(operands[0], operands[1])
	case "_multiply":
		return jqSize(operands) + textLength(operands[0])*max(jqNumber(operands[1]), 0) +
			textLength(operands[1])*max(jqNumber(operands[0]), 0)
	}
	if len(operands) > 1 { // such a function does not read its input
		return jqSize(operands)
	}
	return jqSize(input) + jqSize(operands)
}

// roomFor bounds what a node of a query holds while its function runs. Any node can need a variable.
func roomFor(node any) int {
	var forks bool
	switch n := node.(type) {
	case *gojq.Try, *gojq.Label:
		forks = true
	case *gojq.Suffix:
		forks = n.Index == nil
	case *gojq.Query:
		forks = n.Op == gojq.OpComma || n.Op == gojq.OpAlt
	}
	if forks {
		return jqForkBytes
	}
	return jqItemBytes
}

// searchingPrice is for keys that are lists, which gojq searches for in the list that they index.
func (r *jqRun) searchingPrice(keys ...any) (price float64) {
	for _, key := range keys {
		if _, isList := key.([]any); isList {
			price += r.largest * jqSize(key) / (2 * jqItemBytes)
		}
	}
	return price
}

// settingPrice is for a copy of each map and list along a path, and for the nulls that lead up to a new index.
func settingPrice(value, path any) (price float64) {
	keys, _ := path.([]any)
	for _, key := range keys {
		price += jqLevelBytes + max(jqNumber(key), 0)*jqSlotBytes
	}
	for i, key := range keys {
		price += jqLength(value) * jqItemBytes
		object, _ := value.(map[string]any)
		list, _ := value.([]any)
		if name, isName := key.(string); isName {
			value = object[name]
		} else if index, isIndex := key.(int); isIndex && index >= 0 && index < len(list) {
			value = list[index]
		} else {
			return price + jqSize(value)*float64(len(keys)-i-1)
		}
	}
	return price
}

// countSlices counts the slices in paths, for each of which delpaths copies a list.
func countSlices(value any) (count float64) {
	list, _ := value.([]any)
	for _, item := range list {
		count += countSlices(item)
	}
	if _, isSlice := value.(map[string]any); isSlice {
		return 1
	}
	return count
}

// pairingPrice is for work that can be that of a list's largest item, for each of its items.
func pairingPrice(value any) float64 {
	list, _ := value.([]any)
	largest := 0.0
	for _, item := range list {
		largest = max(largest, jqSize(item))
	}
	return float64(len(list)) * largest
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

// matchingPrice takes the operands of _match: a pattern, flags, and whether it only tests.
func (r *jqRun) matchingPrice(input any, operands []any) float64 {
	text, _ := input.(string)
	pattern, _ := operands[0].(string)
	flags, _ := operands[1].(string)
	if strings.Contains(flags, "i") {
		pattern = "(?i)" + pattern
	}
	all := strings.Contains(flags, "g")
	price := float64(len(pattern)+len(flags)) * jqEscapedBytes // an error quotes them
	if operands[2] != true {
		matches := 1
		if all {
			matches += len(text)
		}
		// gojq counts the characters before each match and each group.
		each := (jqMatchBytes + len(text)/16) * (1 + strings.Count(pattern, "("))
		price += jqSize(text) + float64(matches)*float64(each)
	}
	if price > maxJQBytes {
		return price
	}
	// A pattern is paid for once. The timeout sees to further searches, unless one alone would outlast it.
	const affordableSteps = maxJQBytes / jqPatternStepBytes
	steps := tmpl.RegexpSteps(pattern, text, all, affordableSteps)
	if key := [2]string{pattern, flags}; !r.patterns[key] || steps > affordableSteps {
		r.patterns[key] = true
		price += float64(steps) * jqPatternStepBytes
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
		size += float64(cap(v)-len(v)) * jqSlotBytes // setpath copies a slice with all the room behind it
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
	return float64(cap(list) + len(object))
}

func textLength(value any) float64 {
	text, _ := value.(string)
	return float64(len(text))
}

// jqNumber returns a number as a count, which is finite, and 0 for any other value.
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
	return min(max(count, math.MinInt32), math.MaxInt32)
}
