package tmpl

import (
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"
)

// itemBytes stands for the memory that any value takes beside its text.
const itemBytes = 16

var formatWidth = regexp.MustCompile(`\d+|\*|\[`)

// estimateSize bounds the result of the functions that can allocate far more than they are given, by plain name.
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
	case "randBytes":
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
	case "regexReplaceAll", "regexReplaceAllLiteral":
		return estimateReplacement(args[0].String(), args[1].String(), args[2].String())
	case "split", "splitList":
		return count(1, args[0].String()) * itemBytes
	case "splitn":
		if parts := count(2, args[0].String()); args[1].Int() < 0 || parts < number(1) {
			return parts * itemBytes
		}
		return number(1) * itemBytes
	case "regexSplit", "regexFindAll":
		// A match takes more than an item.
		return estimateReplacement(args[0].String(), args[1].String(), strings.Repeat(" ", 4*itemBytes))
	case "fromJson", "fromYaml", "fromYamlArray":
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
	case reflect.Interface, reflect.Pointer:
		return sizeOf(v.Elem(), depth)
	case reflect.Struct: // a version, a certificate or a time
		for i := range v.NumField() {
			if field := v.Field(i); field.Kind() == reflect.String {
				size += field.Len()
			}
		}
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
