package render

import (
	"cmp"
	"errors"
	"fmt"
	"path"

	"github.com/deltaset/deltaset/internal/fact"
)

// An item is what a path stands for once links are followed. Its kind is Link if that leads nowhere.
type item struct {
	kind    fact.EntryKind
	object  *fact.Object
	viaLink bool
	// err says why a submodule at the path, or on the way of its link, cannot be looked into.
	err error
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
	sameError := i.err == nil && other.err == nil || fmt.Sprint(i.err) == fmt.Sprint(other.err)
	return sameObject && sameError && i.kind == other.kind && i.viaLink == other.viaLink
}

// A treeDiff reports the paths that differ between two commits, without looking into trees of equal id.
type treeDiff struct {
	before, after *checkout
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
	d.compare("", d.before.top.snapshot.Root, d.after.top.snapshot.Root, 0)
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
		hasLinks := old.Kind == fact.Link || old.Kind == fact.Submodule || old.Kind == fact.Directory && old.Object.HasLinks
		// An unchanged link may still lead to something that changed, and a submodule may have become known.
		if old != current || hasLinks {
			name := path.Join(dir, current.Name)
			d.compareItems(name, d.itemAt(d.before, name, old), d.itemAt(d.after, name, current), hops)
		}
	}
}

// itemAt follows a link, and looks into a submodule, only where the patterns make something of it.
func (d *treeDiff) itemAt(in *checkout, name string, entry fact.Entry) item {
	switch entry.Kind {
	case fact.Link:
		enters := d.patterns.followLinks && d.patterns.reachInto(name)
		if included, excludedBy := d.patterns.match(name, item{kind: fact.File}); enters || included || excludedBy != "" {
			return in.follow(name, true, enters)
		}
		return item{kind: fact.Link, viaLink: true}
	case fact.Submodule:
		if d.patterns.seeIntoSubmodules() && d.patterns.reachInto(name) {
			return in.follow(name, false, true)
		}
		return item{kind: fact.Submodule}
	}
	return item{kind: entry.Kind, object: entry.Object}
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
