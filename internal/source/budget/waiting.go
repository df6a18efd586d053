package budget

import (
	"slices"

	"github.com/deltaset/deltaset/internal/source"
)

// A WaitingList is sorted by turn, with the first at the end.
type WaitingList[T any] []waiter[T]

type waiter[T any] struct {
	turn source.Turn
	item T
}

// Add puts an item in its place.
func (l *WaitingList[T]) Add(turn source.Turn, item T) {
	i, _ := slices.BinarySearchFunc(*l, turn, func(w waiter[T], turn source.Turn) int { return w.turn.Compare(turn) })
	*l = slices.Insert(*l, i, waiter[T]{turn, item})
}

// First returns the item whose turn it is. The list must not be empty.
func (l *WaitingList[T]) First() (source.Turn, T) {
	first := (*l)[len(*l)-1]
	return first.turn, first.item
}

// DropFirst removes that item.
func (l *WaitingList[T]) DropFirst() { *l = slices.Delete(*l, len(*l)-1, len(*l)) }
