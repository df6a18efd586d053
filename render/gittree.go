package render

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
)

// An item is what a path stands for once links are followed. Its kind is Link if that leads nowhere.
type item struct {
	kind    fact.EntryKind
	object  *fact.Object
	viaLink bool
}

func (i item) readable() error {
	switch i.kind {
	case fact.Link:
		return errors.New("the link leads to no file of the repository; mend or remove it")
	case fact.Directory, fact.Submodule:
		return errors.New("a file pattern matches this directory; make the pattern end in a file name")
	}
	return nil
}

func (i item) same(other item) bool {
	sameObject := i.object == other.object || i.object != nil && other.object != nil && i.object.ID == other.object.ID
	return sameObject && i.kind == other.kind && i.viaLink == other.viaLink
}

// A treeDiff reports the paths that differ between two commits, without looking into trees of equal id.
type treeDiff struct {
	before, after *fact.Object
	patterns      patterns
	changed       func(name string, now item)
	// abandoned ends the walk early.
	abandoned func() bool
	// linkSteps counts the entries seen through links, each once for every link on the way to it.
	linkSteps int
}

// Links to directories can form loops, or multiply a tree without bound.
const (
	maxLinkHops  = 40
	maxLinkSteps = 300_000
)

// run may have reported any part of the difference when it fails.
func (d *treeDiff) run() error {
	d.compare("", d.before, d.after, 0)
	if d.linkSteps > maxLinkSteps {
		return errors.New("the repository's links to directories multiply without end; " +
			"remove the loop, or narrow the pattern")
	}
	return nil
}

func (d *treeDiff) compare(dir string, before, after *fact.Object, hops int) {
	var empty fact.Object
	was, now := cmp.Or(before, &empty).Entries, cmp.Or(after, &empty).Entries
	for len(was)+len(now) > 0 && d.linkSteps <= maxLinkSteps && !d.abandoned() {
		d.linkSteps += hops
		var old, current fact.Entry
		switch {
		case len(now) == 0 || len(was) > 0 && was[0].Name < now[0].Name:
			old, was = was[0], was[1:]
			current.Name = old.Name
		case len(was) == 0 || now[0].Name < was[0].Name:
			current, now = now[0], now[1:]
		default:
			old, current, was, now = was[0], now[0], was[1:], now[1:]
		}
		hasLinks := old.Kind == fact.Link || old.Kind == fact.Directory && old.Object.HasLinks
		// An unchanged link may still lead to something that changed.
		if old != current || hasLinks {
			name := path.Join(dir, current.Name)
			d.compareItems(name, follow(d.before, name, old), follow(d.after, name, current), hops)
		}
	}
}

func (d *treeDiff) compareItems(name string, old, current item, hops int) {
	same := old.same(current)
	if !same {
		d.changed(name, current)
	}
	before, after := d.tree(old), d.tree(current)
	nothingBeneath := before == nil && after == nil || same && !after.HasLinks
	if nothingBeneath || !d.patterns.reachInto(name) {
		return
	}
	if old.viaLink || current.viaLink {
		hops++
	}
	if hops <= maxLinkHops {
		d.compare(name, before, after, hops)
	}
}

func (d *treeDiff) tree(i item) *fact.Object {
	if i.kind == fact.Directory && (d.patterns.followLinks || !i.viaLink) {
		return i.object
	}
	return nil
}

// follow resolves an entry, which is at name beneath root, as a file system would.
func follow(root *fact.Object, name string, entry fact.Entry) item {
	if entry.Kind != fact.Link {
		return item{kind: entry.Kind, object: entry.Object}
	}
	byName := func(e fact.Entry, name string) int { return strings.Compare(e.Name, name) }
	dangling := item{kind: fact.Link, viaLink: true}
	trail := []fact.Entry{{Kind: fact.Directory, Object: root}}
	for rest, hops := strings.Split(name, "/"), 0; len(rest) > 0; {
		segment, here := rest[0], trail[len(trail)-1]
		rest = rest[1:]
		switch {
		case here.Kind != fact.Directory || segment == ".." && len(trail) == 1:
			return dangling
		case segment == "..":
			trail = trail[:len(trail)-1]
			continue
		case segment == "." || segment == "":
			continue
		}
		i, found := slices.BinarySearchFunc(here.Object.Entries, segment, byName)
		if !found {
			return dangling
		}
		next := here.Object.Entries[i]
		if next.Kind != fact.Link {
			trail = append(trail, next)
			continue
		}
		target := string(next.Object.Data)
		hops++
		if hops > maxLinkHops || target == "" || path.IsAbs(target) {
			return dangling
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	end := trail[len(trail)-1]
	return item{kind: end.Kind, object: end.Object, viaLink: true}
}
