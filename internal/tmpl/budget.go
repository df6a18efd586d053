package tmpl

import (
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Limits on the templates of one row. text/template cannot be cancelled, so they are counted from inside.
const (
	maxSteps      = 1_000_000
	maxValueBytes = 8 << 20
	maxTotalBytes = 128 << 20
	maxValueDepth = 100

	// callSteps bounds the depth of recursion, and with it the stack.
	callSteps = 100
	// cryptoSteps is the price of a function that is slow on purpose.
	cryptoSteps = maxSteps / 5
	// itemBytes stands for the memory that any value takes beside its text.
	itemBytes = 16
)

var (
	errSteps = fmt.Errorf("the templates of one row took over %d steps; shorten their loops", maxSteps)
	errValue = fmt.Errorf("a value is over %d MiB, or nested over %d deep; build a smaller one",
		maxValueBytes>>20, maxValueDepth)
	errTotal = fmt.Errorf("the templates of one row made over %d MiB of values; shorten their loops", maxTotalBytes>>20)
)

type budget struct {
	steps, bytes int
	// checkpoint, if set, is called at each charge.
	checkpoint func() error
}

func (b *budget) charge(steps int) error {
	b.steps += min(max(steps, 0), maxSteps+1)
	if b.steps > maxSteps {
		return errSteps
	}
	if b.checkpoint != nil {
		return b.checkpoint()
	}
	return nil
}

func (b *budget) step(steps int) (string, error) { return "", b.charge(steps) }

func (b *budget) spend(bytes int) error {
	if bytes > maxValueBytes {
		return errValue
	}
	b.bytes += bytes
	if b.bytes > maxTotalBytes {
		return errTotal
	}
	return nil
}

func (b *budget) measure(value any) (any, error) {
	return value, b.spend(sizeOf(reflect.ValueOf(value), 0))
}

// meter makes a function's arguments and result count against the budget. text/template turns its panics into errors.
func (b *budget) meter(name string, function any) any {
	inner := reflect.ValueOf(function)
	call := inner.Call
	if inner.Type().IsVariadic() {
		call = inner.CallSlice
	}
	// These are often given all the parameters, and never walk them.
	measureArguments := !slices.Contains([]string{"get", "hasKey", "dig", "default", "empty", "kindIs", "typeIs"}, name)
	must := func(err error) {
		if err != nil {
			panic(err)
		}
	}
	return reflect.MakeFunc(inner.Type(), func(args []reflect.Value) []reflect.Value {
		must(b.charge(estimateSteps(name, args)))
		if measureArguments {
			for _, arg := range args {
				must(b.spend(sizeOf(arg, 0)))
			}
		}
		if estimateSize(name, args) > maxValueBytes {
			panic(errValue)
		}
		results := call(args)
		must(b.spend(sizeOf(results[0], 0)))
		return results
	}).Interface()
}

// estimateSteps counts the steps of the functions that take far longer than it takes to read their arguments.
func estimateSteps(name string, args []reflect.Value) int {
	switch {
	case strings.HasPrefix(name, "gen") || name == "bcrypt" || name == "htpasswd" || name == "derivePassword":
		return cryptoSteps
	case (name == "uniq" || name == "mustUniq") && args[0].Elem().Kind() == reflect.Slice:
		items := args[0].Elem().Len()
		return items * items / 100
	}
	return 0
}

var formatWidth = regexp.MustCompile(`\d+|\*|\[`)

// estimateSize bounds the result of the functions that can allocate far more than they are given.
func estimateSize(name string, args []reflect.Value) float64 {
	number := func(i int) float64 { return math.Abs(float64(args[i].Int())) }
	length := func(i int) float64 { return float64(args[i].Len()) }
	count := func(i int, part string) float64 { return float64(strings.Count(args[i].String(), part) + 1) }
	span := func(from, to, step int64) float64 {
		if max(math.Abs(float64(from)), math.Abs(float64(to)), math.Abs(float64(step))) > math.MaxInt64/4 {
			return math.Inf(1) // the counter would overflow and never end
		}
		return math.Abs(float64(to-from)) / max(math.Abs(float64(step)), 1) * itemBytes
	}
	switch name {
	case "repeat":
		return number(0) * length(1)
	case "until":
		return span(0, args[0].Int(), 1)
	case "untilStep":
		return span(args[0].Int(), args[1].Int(), args[2].Int())
	case "seq":
		switch bounds := args[0]; bounds.Len() {
		case 1:
			return span(1, bounds.Index(0).Int(), 1)
		case 2:
			return span(bounds.Index(0).Int(), bounds.Index(1).Int(), 1)
		case 3:
			return span(bounds.Index(0).Int(), bounds.Index(2).Int(), bounds.Index(1).Int())
		}
	case "randAlpha", "randAlphaNum", "randAscii", "randNumeric", "randBytes":
		return number(0)
	case "indent", "nindent":
		return number(0) * count(1, "\n")
	case "replace":
		return count(2, args[0].String()) * length(1)
	case "wrapWith":
		return length(2) / max(number(0)/2, 1) * length(1)
	case "join":
		if list := args[1].Elem(); list.Kind() == reflect.Slice {
			return float64(list.Len()) * length(0)
		}
	case "regexReplaceAll", "regexReplaceAllLiteral", "mustRegexReplaceAll", "mustRegexReplaceAllLiteral":
		return estimateReplacement(args[0].String(), args[1].String(), args[2].String())
	case "split", "splitList":
		return count(1, args[0].String()) * itemBytes
	case "splitn":
		if parts := count(2, args[0].String()); args[1].Int() < 0 || parts < number(1) {
			return parts * itemBytes
		}
		return number(1) * itemBytes
	case "regexSplit", "mustRegexSplit", "regexFindAll", "mustRegexFindAll":
		// A match takes more than an item.
		return estimateReplacement(args[0].String(), args[1].String(), strings.Repeat(" ", 4*itemBytes))
	case "fromJson", "mustFromJson", "fromYaml", "fromYamlArray":
		return (count(0, ",") + count(0, "\n")) * itemBytes
	case "printf":
		return estimateFormat(args[0].String(), args[1])
	}
	return 0
}

func estimateReplacement(expression, text, replacement string) float64 {
	if worst := float64(len(text)+1) * float64(len(replacement)); worst <= maxValueBytes {
		return worst
	}
	compiled, err := regexp.Compile(expression)
	if err != nil {
		return 0 // the function reports it
	}
	matches := len(compiled.FindAllStringIndex(text, maxValueBytes/len(replacement)+1))
	return float64(matches*len(replacement) + strings.Count(replacement, "$")*len(text))
}

var formatVerb = regexp.MustCompile(`%[^a-zA-Z%]*`)

func estimateFormat(format string, operands reflect.Value) (size float64) {
	const widest = 1e6 // fmt ignores a greater width
	given, greatest := float64(sizeOf(operands, 0)), 0.0
	for _, operand := range operands.Seq2() {
		if number := operand.Elem(); number.CanInt() {
			greatest = max(greatest, math.Abs(float64(number.Int())))
		}
	}
	for _, verb := range formatVerb.FindAllString(format, -1) {
		for _, part := range formatWidth.FindAllString(verb, -1) {
			width, _ := strconv.ParseFloat(part, 64)
			switch part {
			case "[":
				size += given
			case "*":
				width = greatest
			}
			size += min(width, widest) * given / itemBytes // each item of a list is padded
		}
	}
	return size
}

// sizeOf estimates the printed size of a value. It gives up just above the limit, so cycles end too.
func sizeOf(v reflect.Value, depth int) int {
	if depth > maxValueDepth {
		return maxValueBytes + 1
	}
	size := itemBytes
	switch v.Kind() {
	case reflect.String:
		size += v.Len()
	case reflect.Interface:
		return sizeOf(v.Elem(), depth)
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			return size + v.Len()
		}
		for i := 0; i < v.Len() && size <= maxValueBytes; i++ {
			size += sizeOf(v.Index(i), depth+1)
		}
	case reflect.Map:
		for entry := v.MapRange(); size <= maxValueBytes && entry.Next(); {
			size += sizeOf(entry.Key(), depth+1) + sizeOf(entry.Value(), depth+1)
		}
	}
	return size
}

// output collects a rendered text.
type output struct {
	text   strings.Builder
	budget *budget
}

func (o *output) Write(p []byte) (int, error) {
	if o.text.Len()+len(p) > maxValueBytes {
		return 0, errValue
	}
	if err := o.budget.spend(len(p)); err != nil {
		return 0, err
	}
	return o.text.Write(p)
}
