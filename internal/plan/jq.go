package plan

import (
	"context"
	"fmt"
	"time"

	"github.com/itchyny/gojq"
)

// Limits on one jq expression, for one Application.
const (
	jqTimeout      = time.Second
	maxJQSteps     = 1_000_000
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
	return query, meterJQ(query)
}

// A jqRun is the context of one run of a query. It ends when a limit is passed, which the query cannot catch.
type jqRun struct {
	context.Context //nolint:containedctx // it is itself the context
	stop            context.CancelCauseFunc
	steps           int
	bytes           float64
	// patterns holds the regular expressions, with their flags, that gojq has compiled and keeps.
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

// pay is the function that meterJQ inserts. Its arguments are an operation's name and operands.
func (r *jqRun) pay(input any, args []any) any {
	r.bytes += r.price(args[0].(string), input, args[1:])
	if r.bytes > maxJQBytes {
		r.stop(errJQMemory)
	}
	return input
}

// selectJQ runs a query of parseJQ. One that fails on this document selects nothing, as in Argo CD.
func selectJQ(query *gojq.Query, document any) ([][]any, error) {
	ctx, cancel := context.WithTimeoutCause(context.Background(), jqTimeout, errJQTime)
	defer cancel()
	run := &jqRun{patterns: map[[2]string]bool{}}
	run.Context, run.stop = context.WithCancelCause(ctx)
	// Compiled code would keep the patterns of all its runs, so each run has its own.
	code, err := gojq.Compile(query, gojq.WithFunction(payFunction, 1, 4, run.pay))
	if err != nil {
		return nil, err
	}
	var paths [][]any
	for results := code.RunWithContext(run, document); ; {
		result, more := results.Next()
		path, isPath := result.([]any)
		run.pay(path, []any{keepValue})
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
