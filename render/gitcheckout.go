package render

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
)

// A few repositories that have each other as submodules many times could stand for any number of fetches.
const (
	maxSubmodules     = 1000
	maxSubmoduleDepth = 10
)

// A checkout is a commit as Argo CD would have it on disk, with those submodules that the patterns lead into.
type checkout struct {
	top *repository
	// submodules are by their paths, which have no link in them.
	submodules map[string]*repository
	// reader depends on the submodules' commits. Without one, every submodule is an empty directory.
	reader *cell
}

// A repository is the commit of a generator or of a submodule.
type repository struct {
	key      fact.Git
	snapshot *fact.Snapshot
	err      error
	// dir is where it stands in the checkout, and depth how many repositories are above it.
	dir   string
	depth int
}

func emptyRepository() *repository {
	return &repository{snapshot: &fact.Snapshot{Root: &fact.Object{}}}
}

func emptyCheckout() *checkout { return &checkout{top: emptyRepository()} }

// readSubmodules reads those that a walk would enter. One that fails is no error here, but at its own path.
func (c *checkout) readSubmodules(reader *cell, walk treeDiff) error {
	c.reader, c.submodules = reader, map[string]*repository{}
	walk.before = c // with no difference to report, it goes only where links and submodules are
	if err := walk.run(); err != nil {
		return err
	}
	if len(c.submodules) > maxSubmodules {
		return fmt.Errorf("the patterns reach into more than %d submodules; narrow them", maxSubmodules)
	}
	for _, module := range c.submodules {
		if isPending(module.err) {
			return fact.ErrPending
		}
	}
	return nil
}

// keepSubmodules holds on to their facts while the next commit is not known, so that none is fetched again.
func (c *checkout) keepSubmodules() {
	for _, module := range c.submodules {
		if module.key != (fact.Git{}) {
			_, _ = read(c.reader, module.key)
		}
	}
}

// open returns the submodule that parent has at dir.
func (c *checkout) open(parent *repository, dir string, commit [20]byte) *repository {
	if module := c.submodules[dir]; module != nil {
		return module
	}
	if c.reader == nil || len(c.submodules) > maxSubmodules {
		return emptyRepository()
	}
	module := emptyRepository()
	c.submodules[dir], module.dir, module.depth = module, dir, parent.depth+1
	modules := cmp.Or(parent.snapshot.Modules, &fact.Modules{})
	section, isListed := modules.ByPath[strings.TrimPrefix(dir, parent.dir+"/")]
	switch err := cmp.Or(modules.Err, section.Err); {
	case err != nil:
		module.err = err
	case !isListed:
		module.err = errors.New("no section of .gitmodules has its path; add one, or remove the submodule")
	case section.Skipped:
	case module.depth > maxSubmoduleDepth:
		module.err = fmt.Errorf("submodules nest more than %d deep; narrow the pattern", maxSubmoduleDepth)
	default:
		if module.key, module.err = parent.key.Submodule(section.URL, hex.EncodeToString(commit[:])); module.err == nil {
			module.snapshot, module.err = read(c.reader, module.key)
		}
	}
	if module.err != nil {
		module.err = fmt.Errorf("the submodule %s: %w", dir, module.err)
	}
	return module
}

// A step is an entry on the way from the root, and the repository that has what is beneath it.
type step struct {
	fact.Entry
	in *repository
}

// enter makes a directory of the trail's last step, if that is a submodule.
func (c *checkout) enter(trail []step) error {
	last := &trail[len(trail)-1]
	if last.Kind != fact.Submodule {
		return nil
	}
	var dir string
	for _, s := range trail {
		dir = path.Join(dir, s.Name)
	}
	module := c.open(last.in, dir, last.Object.ID)
	if module.err == nil {
		last.Kind, last.Object, last.in = fact.Directory, module.snapshot.Root, module
	}
	return module.err
}

// follow resolves a path as a file system would. It looks into a submodule at the very end only if asked to.
func (c *checkout) follow(name string, isLink, entersLast bool) item {
	byName := func(e fact.Entry, name string) int { return strings.Compare(e.Name, name) }
	dangling := item{kind: fact.Link, viaLink: true}
	trail := []step{{fact.Entry{Kind: fact.Directory, Object: c.top.snapshot.Root}, c.top}}
	for rest, hops := strings.Split(name, "/"), 0; len(rest) > 0; {
		segment, here := rest[0], &trail[len(trail)-1]
		rest = rest[1:]
		switch {
		case here.Kind == fact.File || segment == ".." && len(trail) == 1:
			return dangling
		case segment == "..":
			trail = trail[:len(trail)-1]
			continue
		case segment == "." || segment == "":
			continue
		}
		if err := c.enter(trail); err != nil {
			return item{kind: fact.Link, viaLink: true, err: err}
		}
		i, found := slices.BinarySearchFunc(here.Object.Entries, segment, byName)
		if !found {
			return dangling
		}
		next := here.Object.Entries[i]
		if next.Kind != fact.Link {
			trail = append(trail, step{next, here.in})
			continue
		}
		target := string(next.Object.Data)
		hops++
		if hops > maxLinkHops || target == "" || path.IsAbs(target) {
			return dangling
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	var err error
	if entersLast {
		err = c.enter(trail)
	}
	end := trail[len(trail)-1]
	return item{kind: end.Kind, object: end.Object, viaLink: isLink, err: err}
}
