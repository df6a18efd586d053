package git

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	gitobject "github.com/go-git/go-git/v5/plumbing/object"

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

// cutEntry takes the first entry off an encoded tree. Its mode keeps the type bits only.
func cutEntry(data *[]byte) (gitobject.TreeEntry, error) {
	octal, rest, _ := bytes.Cut(*data, []byte{' '})
	name, rest, _ := bytes.Cut(rest, []byte{0})
	mode, err := strconv.ParseUint(string(octal), 8, 32)
	entry := gitobject.TreeEntry{Mode: filemode.FileMode(mode) & typeBits, Name: string(name)}
	if err != nil || kinds[entry.Mode] == 0 || len(rest) < len(entry.Hash) {
		return entry, errors.New("malformed entry")
	}
	if entry.Name == "" || entry.Name == "." || entry.Name == ".." || strings.Contains(entry.Name, "/") {
		return entry, fmt.Errorf("invalid name %q", entry.Name)
	}
	*data = rest[copy(entry.Hash[:], rest):]
	return entry, nil
}

func encodeTree(entries []gitobject.TreeEntry) (data []byte) {
	sort.Sort(gitobject.TreeEntrySorter(entries))
	for _, e := range entries {
		data = fmt.Appendf(data, "%o %s\x00%s", uint32(e.Mode), e.Name, e.Hash[:])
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
	switch kind {
	case fact.Directory:
		return plumbing.TreeObject
	case fact.Submodule:
		return plumbing.CommitObject
	}
	return plumbing.BlobObject
}
