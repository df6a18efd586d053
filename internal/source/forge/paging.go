package forge

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// A Page is one part of a list.
type Page[T any] struct {
	Items []T
	// Next is what the Pager needs to find the next one, and is empty after the last.
	Next      string
	Unchanged bool
}

// A Position is how far a walk through a list has come.
type Position struct {
	// Page is the number of the one to read, from 1. Items is how many the earlier ones had.
	Page, Items int
	// Next is that of the page before.
	Next string
}

// A Pager reads one page.
type Pager[T any] func(context.Context, Read, Position) (Page[T], error)

const maxPages, maxPasses = 2000, 5

// List reads all pages of a list. Pages shift when an item goes during the walk, which would hide another,
// so a list of several pages counts only when a second pass finds the same items.
func List[T any, ID comparable](ctx context.Context, r Read, pager Pager[T], idOf func(T) ID) ([]T, error) {
	var before []T
	for pass := range maxPasses {
		var items []T
		at, unchanged := Position{}, true
		for at.Page == 0 || at.Next != "" && !r.firstPage {
			if at.Page++; at.Page > maxPages {
				return nil, fmt.Errorf("the list has over %d pages", maxPages)
			}
			page, err := pager(ctx, r, at)
			if err != nil {
				return nil, err
			}
			if slices.ContainsFunc(page.Items, func(item T) bool { return idOf(item) == *new(ID) }) {
				return nil, errors.New("the list has an item with no id")
			}
			items, unchanged = append(items, page.Items...), unchanged && page.Unchanged
			at.Items, at.Next = len(items), page.Next
		}
		sameIDs := pass > 0 && slices.EqualFunc(before, items, func(a, b T) bool { return idOf(a) == idOf(b) })
		if at.Page == 1 || unchanged || sameIDs {
			return items, nil
		}
		before = items
	}
	return nil, errors.New("the list kept changing while it was read")
}

// Numbered pages a list as GitHub and GitLab do. path ends in ? or &.
func Numbered[T any](path string, size int) Pager[T] {
	return func(ctx context.Context, r Read, at Position) (Page[T], error) {
		items, reply, err := Get[[]T](ctx, r, fmt.Sprintf("%sper_page=%d&page=%d", path, size, at.Page))
		if len(items) == size { // a full last page keeps its ETag when a new page begins after it
			reply.Next = More
		}
		return Page[T]{items, reply.Next, reply.Unchanged}, err
	}
}

// More is the Next of a Pager that only counts.
const More = "more"
