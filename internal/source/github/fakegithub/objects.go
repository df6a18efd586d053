package fakegithub

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sort"
	"strings"
	"time"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/storage/memory"

	"github.com/deltaset/deltaset/internal/nested"
)

// Commit ids depend on this signature, and the recorded cases hold commit ids.
var (
	epoch     = time.Unix(1700000000, 0).UTC()
	committer = object.Signature{Name: "rig", Email: "rig@example.com", When: epoch}
)

// An objectStore is a git repository in memory. Most are never fetched, so it
// reaches the disk only on export.
type objectStore struct {
	objects   *memory.Storage
	refs      map[string]plumbing.Hash
	snapshots map[plumbing.Hash]Files // by commit

	disk     *git.Repository
	unsaved  []plumbing.Hash
	lastText map[string]string // of each file that export wrote
}

func newObjectStore() *objectStore {
	return &objectStore{
		objects: memory.NewStorage(), refs: map[string]plumbing.Hash{},
		snapshots: map[plumbing.Hash]Files{}, lastText: map[string]string{},
	}
}

func (o *objectStore) head(ref string) string {
	if commit, exists := o.refs[ref]; exists {
		return commit.String()
	}
	return ""
}

func (o *objectStore) commit(parent plumbing.Hash, message string, files Files) plumbing.Hash {
	commit := object.Commit{Author: committer, Committer: committer, Message: message + "\n", TreeHash: o.tree(files)}
	if !parent.IsZero() {
		commit.ParentHashes = []plumbing.Hash{parent}
	}
	id := o.add(commit.Encode)
	o.snapshots[id] = files
	return id
}

func (o *objectStore) tree(files Files) plumbing.Hash {
	var tree object.Tree
	dirs := nested.Map[string, string, string]{}
	for path, content := range files {
		if dir, below, inDir := strings.Cut(path, "/"); inDir {
			dirs.Put(dir, below, content)
			continue
		}
		content, isLink := strings.CutPrefix(content, "-> ")
		mode := either(isLink, filemode.Symlink, filemode.Regular)
		tree.Entries = append(tree.Entries, object.TreeEntry{Name: path, Mode: mode, Hash: o.blob(content)})
	}
	for name, dir := range dirs {
		tree.Entries = append(tree.Entries, object.TreeEntry{Name: name, Mode: filemode.Dir, Hash: o.tree(dir)})
	}
	sort.Sort(object.TreeEntrySorter(tree.Entries))
	return o.add(tree.Encode)
}

func (o *objectStore) blob(content string) plumbing.Hash {
	return o.add(func(blob plumbing.EncodedObject) error {
		blob.SetType(plumbing.BlobObject)
		w, err := blob.Writer()
		if err == nil {
			_, err = w.Write([]byte(content))
		}
		return err
	})
}

func (o *objectStore) add(fill func(plumbing.EncodedObject) error) plumbing.Hash {
	encoded := o.objects.NewEncodedObject()
	err := fill(encoded)
	if err == nil && o.objects.HasEncodedObject(encoded.Hash()) != nil {
		o.unsaved = append(o.unsaved, encoded.Hash())
		_, err = o.objects.SetEncodedObject(encoded)
	}
	if err != nil { // memory does not fail, so the description is one that git cannot hold
		panic(fmt.Errorf("fakegithub: %w", err))
	}
	return encoded.Hash()
}

// export brings the bare repository in dir up to date.
func (o *objectStore) export(dir, defaultBranch string) (err error) {
	if o.disk == nil {
		if o.disk, err = git.PlainInit(dir, true); err != nil {
			return err
		}
	}
	if err := o.savePack(); err != nil {
		return err
	}
	var refs strings.Builder
	for _, ref := range sortedKeys(o.refs) {
		fmt.Fprintln(&refs, o.refs[ref], ref)
	}
	return errors.Join(
		o.replace(filepath.Join(dir, "packed-refs"), refs.String()),
		o.replace(filepath.Join(dir, "HEAD"), "ref: "+heads+defaultBranch+"\n"),
	)
}

func (o *objectStore) savePack() error {
	if len(o.unsaved) == 0 {
		return nil
	}
	pack, err := o.disk.Storer.(storer.PackfileWriter).PackfileWriter()
	if err != nil {
		return err
	}
	_, err = packfile.NewEncoder(pack, o.objects, false).Encode(o.unsaved, 0)
	if err = errors.Join(err, pack.Close()); err == nil {
		o.unsaved = nil
	}
	return err
}

// replace renames the file into place, since git may be reading it for another client.
func (o *objectStore) replace(path, text string) error {
	if o.lastText[path] == text {
		return nil
	}
	if err := os.WriteFile(path+".tmp", []byte(text), 0o600); err != nil {
		return err
	}
	if err := os.Rename(path+".tmp", path); err != nil {
		return err
	}
	o.lastText[path] = text
	return nil
}
