package plan

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/itchyny/gojq"
)

// Limits on one jq expression, for one Application.
const (
	jqTimeout      = time.Second
	maxJQSteps     = 2_000_000
	maxJQBytes     = 64 << 20
	maxJQTextBytes = 16 << 10
	// maxJQDigits keeps every number so small that steps bound the memory of arithmetic.
	maxJQDigits = 100
)

var (
	errJQTime   = fmt.Errorf("it ran for over %s or %d steps; simplify it", jqTimeout, maxJQSteps)
	errJQMemory = fmt.Errorf("it needs over %d MiB, or a number of over %d digits; "+
		"select fields without building large values", maxJQBytes>>20, maxJQDigits)
)

// parseJQ returns a query that gives the paths which an expression selects, and pays for what it builds.
func parseJQ(expression string) (*gojq.Query, error) {
	if len(expression) > maxJQTextBytes {
		return nil, fmt.Errorf("it is over %d KiB; split it into several", maxJQTextBytes>>10)
	}
	query, err := gojq.Parse("path(" + expression + ")")
	if err == nil {
		_, err = gojq.Compile(query)
	}
	if err != nil {
		return nil, fmt.Errorf("%q is no jq path; correct it: %w", expression, err)
	}
	if query.Term == nil || query.Term.SuffixList != nil {
		return nil, fmt.Errorf("%q closes a bracket that it did not open; give each path as an entry of its own", expression)
	}
	meterJQ(query)
	return query, nil
}

// A jqRun is the context of one run of a query. It ends when a limit is passed, which the query cannot catch.
type jqRun struct {
	context.Context //nolint:containedctx // it is itself the context
	stop            context.CancelCauseFunc
	steps           int
	bytes           float64
	// largest bounds the size of any one value so far.
	largest float64
	natives map[signature]*gojq.Code
	// patterns holds the regular expressions, with their flags, that the code in natives has compiled and keeps.
	patterns map[[2]string]bool
}

// Done counts a step, since gojq calls it at each one.
func (r *jqRun) Done() <-chan struct{} {
	r.steps++
	if r.steps > maxJQSteps {
		r.stop(errJQTime)
	}
	return r.Context.Done()
}

func (r *jqRun) spend(bytes float64) {
	r.bytes += bytes
	if r.bytes > maxJQBytes {
		r.stop(errJQMemory)
	}
}

// measure returns the size of a new value.
func (r *jqRun) measure(value any) float64 {
	size := jqSize(value)
	r.largest = max(r.largest, size)
	return size
}

// pay is payFunction. Its arguments are an operation's name and operands.
func (r *jqRun) pay(input any, args []any) any {
	r.spend(r.price(args[0].(string), input, args[1:]))
	return input
}

// call is callFunction. It runs a native function only if its price can be paid, and then pays for any excess.
func (r *jqRun) call(input any, args []any) any {
	name, operands := args[0].(string), slices.Clip(args[1:])
	price := r.price(name, input, operands)
	if r.spend(price); r.Err() != nil {
		return r.Err()
	}
	function := signature{name, len(operands)}
	if r.natives[function] == nil {
		r.natives[function], _ = function.compile() // the meter has found that it exists
	}
	result, _ := r.natives[function].Run(input, operands...).Next()
	if name == "setpath" { // its result shares most of its input, and would be slow to measure each time
		r.largest += jqSize(operands)
	} else {
		r.spend(max(r.measure(result)-price, 0))
	}
	return result
}

// selectJQ runs a query of parseJQ. One that fails on this document selects nothing, as in Argo CD.
func selectJQ(query *gojq.Query, document any) ([][]any, error) {
	ctx, cancel := context.WithTimeoutCause(context.Background(), jqTimeout, errJQTime)
	defer cancel()
	run := &jqRun{largest: jqSize(document), natives: map[signature]*gojq.Code{}, patterns: map[[2]string]bool{}}
	run.Context, run.stop = context.WithCancelCause(ctx)
	code, err := gojq.Compile(query,
		gojq.WithFunction(payFunction, 1, 2, run.pay), gojq.WithFunction(callFunction, 1, 4, run.call))
	if err != nil {
		return nil, err
	}
	var paths [][]any
	for results := code.RunWithContext(run, document); ; {
		result, more := results.Next()
		path, isPath := result.([]any)
		switch {
		case run.Err() != nil:
			return nil, context.Cause(run.Context)
		case !more:
			return paths, nil
		case !isPath:
			return nil, nil
		}
		paths = append(paths, path)
	}
}
