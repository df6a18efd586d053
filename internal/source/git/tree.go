package git

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/deltaset/deltaset/internal/fact"
)

// typeBits is the part of a mode that is not permissions, which old versions of git wrote freely.
const typeBits = 0o170000

var kinds = map[filemode.FileMode]fact.EntryKind{
	filemode.Regular & typeBits: fact.File,
	filemode.Dir:                fact.Directory,
	filemode.Symlink:            fact.Link,
	filemode.Submodule:          fact.Submodule,
}

// A treeEntry is an entry as git encodes it.
type treeEntry struct {
	mode filemode.FileMode
	name string
	id   plumbing.Hash
}

// cutEntry takes the first entry off an encoded tree. Its mode keeps the type bits only.
func cutEntry(data *[]byte) (treeEntry, error) {
	octal, rest, _ := bytes.Cut(*data, []byte{' '})
	name, rest, _ := bytes.Cut(rest, []byte{0})
	mode, err := strconv.ParseUint(string(octal), 8, 32)
	entry := treeEntry{mode: filemode.FileMode(mode) & typeBits, name: string(name)}
	if err != nil || kinds[entry.mode] == 0 || len(rest) < len(entry.id) {
		return entry, errors.New("malformed entry")
	}
	if entry.name == "" || entry.name == "." || entry.name == ".." || strings.Contains(entry.name, "/") {
		return entry, fmt.Errorf("invalid name %q", entry.name)
	}
	*data = rest[copy(entry.id[:], rest):]
	return entry, nil
}

func encodeTree(entries []treeEntry) (data []byte) {
	// Git sorts a folder as if its name ended in a slash.
	key := func(e treeEntry) string {
		if e.mode == filemode.Dir {
			return e.name + "/"
		}
		return e.name
	}
	slices.SortFunc(entries, func(a, b treeEntry) int { return strings.Compare(key(a), key(b)) })
	for _, e := range entries {
		data = fmt.Appendf(data, "%o %s\x00%s", uint32(e.mode), e.name, e.id[:])
	}
	return data
}

func newTree(id plumbing.Hash, data []byte, entries []fact.Entry) *fact.Object {
	slices.SortFunc(entries, byName)
	hasLinks := slices.ContainsFunc(entries, func(e fact.Entry) bool {
		return e.Kind == fact.Link || e.Kind == fact.Submodule || e.Object.HasLinks
	})
	return &fact.Object{ID: id, Data: data, Entries: entries, HasLinks: hasLinks}
}

func byName(a, b fact.Entry) int {
	return strings.Compare(a.Name, b.Name)
}

func typeOf(kind fact.EntryKind) plumbing.ObjectType {
	if kind == fact.Directory {
		return plumbing.TreeObject
	}
	return plumbing.BlobObject
}
