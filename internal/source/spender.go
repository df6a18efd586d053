package source

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/desired"
)

// A Spender is for whom a request is made, and why.
type Spender struct {
	// Sets has namespace/name for each set that shares the read.
	Sets    []string
	Trigger desired.Trigger
}

type spenderKey struct{}

// WithSpender has the requests made with the returned context counted for a spender.
func WithSpender(ctx context.Context, spender Spender) context.Context {
	return context.WithValue(ctx, spenderKey{}, spender)
}

// SpenderOf returns that of the requests made with a context.
func SpenderOf(ctx context.Context) Spender {
	spender, _ := ctx.Value(spenderKey{}).(Spender)
	spender.Trigger = cmp.Or(spender.Trigger, desired.Unrecorded)
	return spender
}

// Names returns those of the first few sets.
func (s Spender) Names() string {
	const few = 3
	sets := slices.Compact(slices.Sorted(slices.Values(s.Sets)))
	if len(sets) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(sets[:few], ", "), len(sets)-few)
	}
	return strings.Join(sets, ", ")
}
