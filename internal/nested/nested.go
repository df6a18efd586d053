// Package nested has a map of maps.
package nested

// A Map holds no empty inner map, so its length counts the outer keys that are in use.
type Map[Outer, Inner comparable, V any] map[Outer]map[Inner]V

// Put adds or replaces a value.
func (m Map[Outer, Inner, V]) Put(outer Outer, inner Inner, value V) {
	if m[outer] == nil {
		m[outer] = map[Inner]V{}
	}
	m[outer][inner] = value
}

// Delete removes a value, if it is there.
func (m Map[Outer, Inner, V]) Delete(outer Outer, inner Inner) {
	delete(m[outer], inner)
	if len(m[outer]) == 0 {
		delete(m, outer)
	}
}
