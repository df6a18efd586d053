package tmpl

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"text/template"
)

// Limits on the templates of one row. text/template cannot be cancelled, so they are counted from inside.
const (
	maxSteps      = 1_000_000
	maxValueBytes = 8 << 20
	maxTotalBytes = 128 << 20
	maxValueDepth = 100
	// maxLoopDepth bounds the time that an error takes to leave nested loops, which grows with the square of it.
	maxLoopDepth = 200
)

var (
	errSteps = fmt.Errorf("the templates of one row took over %d steps; "+
		"shorten their loops, or give their functions less to work on", maxSteps)
	errValue = fmt.Errorf("a value is over %d MiB, or nested over %d deep; build a smaller one",
		maxValueBytes>>20, maxValueDepth)
	errTotal = fmt.Errorf("the templates of one row made over %d MiB of values; shorten their loops", maxTotalBytes>>20)
	errLoops = fmt.Errorf("loops nest over %d deep; end the recursion sooner, or nest fewer", maxLoopDepth)
)

type budget struct {
	steps, bytes int
	// loops counts the ranges around the calls of templates that are under way.
	loops int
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

// functions returns what an instrumented template calls. Each prints nothing, or passes its value on.
func (b *budget) functions() template.FuncMap {
	return template.FuncMap{
		"_step": b.step, "_nest": b.nest, "_measure": b.measure, "_compare": b.compare, "_range": b.startRange,
	}
}

func (b *budget) step(steps int) (string, error) { return "", b.charge(steps) }

func (b *budget) nest(loops int) (string, error) {
	b.loops += loops
	if b.loops > maxLoopDepth {
		return "", errLoops
	}
	return "", nil
}

func (b *budget) measure(value any) (any, error) {
	if err := b.charge(1); err != nil {
		return nil, err
	}
	return value, b.spend(sizeOf(reflect.ValueOf(value), 0))
}

func (b *budget) compare(value any) (any, error) {
	if _, isText := value.(string); !isText {
		return b.measure(value) // a comparison that fails prints its operands
	}
	return value, b.charge(1 + textSteps(reflect.ValueOf(value)))
}

func (b *budget) startRange(value any) (any, error) {
	return value, b.charge(1 + sortSteps(reflect.ValueOf(value)))
}

// meter makes a function's arguments and result count against the budget. text/template turns its panics into errors.
func (b *budget) meter(name string, function any) any {
	name, inner := plainName(name), reflect.ValueOf(function)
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
		if measureArguments {
			for _, arg := range args {
				must(b.spend(sizeOf(arg, 0)))
			}
		}
		must(b.charge(estimateSteps(name, args, maxSteps-b.steps)))
		if estimateSize(name, args) > maxValueBytes {
			panic(errValue)
		}
		results := call(args)
		size := sizeOf(results[0], 0)
		must(b.spend(size))
		must(b.charge(resultSteps(name, size)))
		return results
	}).Interface()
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
