package fakeforge

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"time"
)

type (
	object  = map[string]any
	handler func(*request) answer
)

type answer struct {
	status int
	body   any
}

func ok(body any) answer { return answer{http.StatusOK, body} }

type request struct {
	*http.Request
	reply http.Header
}

func (r *request) query(name string) string { return r.URL.Query().Get(name) }

// number returns a parameter of the query or the path, or a default in place of none or zero.
func (r *request) number(name string, otherwise int) int {
	given, _ := strconv.Atoi(cmp.Or(r.query(name), r.PathValue(name)))
	return cmp.Or(given, otherwise)
}

// each converts items, and gives an empty list for none.
func each[T any](items []T, convert func(T) object) []object {
	converted := []object{}
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

func window[T any](items []T, start, size int) (part []T, hasMore bool) {
	start = min(start, len(items))
	end := min(start+size, len(items))
	return items[start:end:end], end < len(items)
}

func reversedIf[T any](reverse bool, items []T) []T {
	if reverse {
		slices.Reverse(items)
	}
	return items
}

func setRetryAfter(h http.Header, wait time.Duration) {
	if wait > 0 {
		h.Set("Retry-After", strconv.Itoa(int(wait.Seconds())))
	}
}
