package git

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/deltaset/deltaset/internal/fact"
)

var errTooDeep = fmt.Errorf("folders nest more than %d deep", maxTreeDepth)

// A builder makes a commit's tree from a pack and the previous tree. It walks both side by side,
// since an unchanged object, and the base of a delta, is nearly always at the same path.
type builder struct {
	pack          *pack
	absentIsLarge bool
	previous      fact.Entry
	// previousByID is made only when something is not at its old path.
	previousByID map[plumbing.Hash]fact.Entry
}

func build(p *pack, commit plumbing.Hash, previous *fact.Snapshot, absentIsLarge bool) (*fact.Object, error) {
	object := p.objects[commit]
	if object == nil || object.kind != plumbing.CommitObject {
		return nil, fmt.Errorf("the server sent no commit %s", commit)
	}
	firstLine, _, _ := strings.Cut(string(object.data), "\n")
	tree, ok := strings.CutPrefix(firstLine, "tree ")
	if !ok || !plumbing.IsHash(tree) {
		return nil, fmt.Errorf("commit %s names no tree", commit)
	}
	b := &builder{pack: p, absentIsLarge: absentIsLarge}
	if previous != nil {
		b.previous = fact.Entry{Kind: fact.Directory, Object: previous.Root}
	}
	return b.object(plumbing.NewHash(tree), plumbing.TreeObject, b.previous, 0)
}

// object returns the tree or blob with this id. old is what the previous tree had at its path.
func (b *builder) object(id plumbing.Hash, kind plumbing.ObjectType, old fact.Entry, depth int) (*fact.Object, error) {
	if old.Object != nil && old.Object.ID == id && typeOf(old.Kind) == kind {
		return old.Object, nil
	}
	if err := b.supply(old); err != nil {
		return nil, err
	}
	if b.pack.objects[id] == nil && b.previousByID == nil {
		b.previousByID = map[plumbing.Hash]fact.Entry{}
		if err := b.index(b.previous); err != nil {
			return nil, err
		}
	}
	if moved, ok := b.previousByID[id]; ok && typeOf(moved.Kind) == kind {
		return moved.Object, b.checkMoved(moved.Object, depth)
	}
	raw := b.pack.objects[id]
	switch {
	case raw == nil && kind == plumbing.BlobObject && b.absentIsLarge:
		return &fact.Object{ID: id, TooLarge: true}, nil
	case raw == nil || raw.kind != kind:
		return nil, fmt.Errorf("the server sent no %s %s", kind, id)
	case kind == plumbing.TreeObject:
		return b.tree(id, raw.data, old, depth)
	case raw.isDropped || len(raw.data) > fact.MaxFileBytes:
		return &fact.Object{ID: id, TooLarge: true}, nil
	default:
		return &fact.Object{ID: id, Data: raw.data}, nil
	}
}

// tree builds a subtree anew at each path that has it, and pays each time.
// So a few trees that name each other many times cannot stand for billions of paths.
func (b *builder) tree(id plumbing.Hash, data []byte, old fact.Entry, depth int) (*fact.Object, error) {
	if depth > maxTreeDepth {
		return nil, errTooDeep
	}
	var before []fact.Entry
	if old.Kind == fact.Directory {
		before = old.Object.Entries
	}
	entries := make([]fact.Entry, 0, len(before))
	for rest := data; len(rest) > 0; {
		child, err := cutEntry(&rest)
		if err != nil {
			return nil, fmt.Errorf("tree %s: %w", id, err)
		}
		if err := b.pack.spend(int64(len(child.Name))); err != nil {
			return nil, err
		}
		entry := fact.Entry{Name: child.Name, Kind: kinds[child.Mode]}
		if entry.Kind == fact.Submodule {
			entry.Object = &fact.Object{ID: child.Hash}
		} else {
			var was fact.Entry
			if i, ok := slices.BinarySearchFunc(before, entry, byName); ok {
				was = before[i]
			}
			if entry.Object, err = b.object(child.Hash, typeOf(entry.Kind), was, depth+1); err != nil {
				return nil, err
			}
		}
		entries = append(entries, entry)
	}
	tree := newTree(id, data, entries)
	for i := 1; i < len(entries); i++ {
		if entries[i-1].Name == entries[i].Name {
			return nil, errors.New("a folder has two entries named " + entries[i].Name)
		}
	}
	return tree, nil
}

// checkMoved holds an object that was moved or copied to the limits of one that was fetched.
func (b *builder) checkMoved(object *fact.Object, depth int) error {
	for _, entry := range object.Entries {
		if depth > maxTreeDepth {
			return errTooDeep
		}
		if err := b.pack.spend(int64(len(entry.Name))); err != nil {
			return err
		}
		if entry.Kind == fact.Directory {
			if err := b.checkMoved(entry.Object, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *builder) supply(old fact.Entry) error {
	if old.Object == nil || old.Object.TooLarge {
		return nil
	}
	return b.pack.supply(old.Object.ID, typeOf(old.Kind), old.Object.Data)
}

func (b *builder) index(old fact.Entry) error {
	if old.Object == nil || b.previousByID[old.Object.ID].Object != nil {
		return nil
	}
	b.previousByID[old.Object.ID] = old
	for _, entry := range old.Object.Entries {
		if err := b.index(entry); err != nil {
			return err
		}
	}
	return b.supply(old)
}
