package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	gogit "github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
	"github.com/go-git/go-git/v5/plumbing/format/index"
	gitobject "github.com/go-git/go-git/v5/plumbing/object"

	"github.com/deltaset/deltaset/internal/fact"
)

// Checkout returns a local folder as it is on disk: what a commit would hold after "git add --all".
// Commit is the id of HEAD if the folder is the top of a repository that has one.
func Checkout(ctx context.Context, dir string) (*fact.Snapshot, error) {
	w := &workTree{dir: dir, tracked: map[string]index.Entry{}}
	commit, err := w.readRepository()
	if err != nil {
		return nil, fmt.Errorf("reading the git repository in %s: %w", dir, err)
	}
	root, err := w.folder(ctx, nil, readPatterns(filepath.Join(dir, ".git", "info", "exclude"), nil), false)
	if err != nil {
		return nil, err
	}
	return &fact.Snapshot{Commit: commit, Tip: commit, Root: root, Modules: modulesOf(root)}, nil
}

type workTree struct {
	dir string
	// tracked has the index's paths and the folders above them. Ignore rules do not apply to these.
	tracked map[string]index.Entry
}

func (w *workTree) readRepository() (commit string, err error) {
	repository, err := gogit.PlainOpenWithOptions(w.dir, &gogit.PlainOpenOptions{EnableDotGitCommonDir: true})
	if errors.Is(err, gogit.ErrRepositoryNotExists) {
		return "", nil
	}
	if errors.Is(err, gogit.ErrUnknownExtension) && strings.Contains(err.Error(), "objectformat") {
		return "", errSHA256
	}
	if err != nil {
		return "", err
	}
	if _, err := repository.Worktree(); err != nil {
		return "", err
	}
	staged, err := repository.Storer.Index()
	if err != nil {
		return "", err
	}
	for _, entry := range staged.Entries {
		w.tracked[entry.Name] = *entry
		for dir := path.Dir(entry.Name); dir != path.Dir(dir); dir = path.Dir(dir) {
			w.tracked[dir] = index.Entry{Mode: filemode.Dir}
		}
	}
	head, err := repository.Head()
	if errors.Is(err, plumbing.ErrReferenceNotFound) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	return head.Hash().String(), nil
}

func (w *workTree) folder(
	ctx context.Context, at []string, patterns []gitignore.Pattern, inIgnored bool,
) (*fact.Object, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(at) > maxTreeDepth {
		return nil, errTooDeep
	}
	dir := filepath.Join(w.dir, filepath.Join(at...))
	children, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	patterns = slices.Concat(patterns, readPatterns(filepath.Join(dir, ".gitignore"), at))
	matcher := gitignore.NewMatcher(patterns)
	var entries []fact.Entry
	var encoded []gitobject.TreeEntry
	for _, child := range children {
		name, onDisk := child.Name(), filepath.Join(dir, child.Name())
		childAt := append(slices.Clip(at), name)
		staged, isTracked := w.tracked[path.Join(childAt...)]
		ignored := inIgnored || matcher.Match(childAt, child.IsDir())
		if name == ".git" || ignored && !isTracked {
			continue
		}
		isNestedRepo := child.IsDir() && !isTracked && exists(filepath.Join(onDisk, ".git"))
		var mode filemode.FileMode
		var object *fact.Object
		switch {
		case isNestedRepo, child.IsDir() && staged.Mode == filemode.Submodule:
			mode, object = filemode.Submodule, &fact.Object{ID: submoduleCommit(onDisk, staged.Hash)}
		case child.IsDir():
			mode = filemode.Dir
			object, err = w.folder(ctx, childAt, patterns, ignored)
		case child.Type() == fs.ModeSymlink:
			mode = filemode.Symlink
			object, err = readLink(onDisk)
		case child.Type().IsRegular():
			object, mode, err = readFile(onDisk)
		default:
			continue
		}
		if err != nil {
			return nil, err
		}
		if mode == filemode.Dir && len(object.Entries) == 0 {
			continue // Git has no empty folders.
		}
		entries = append(entries, fact.Entry{Name: name, Kind: kinds[mode&typeBits], Object: object})
		encoded = append(encoded, gitobject.TreeEntry{Mode: mode, Name: name, Hash: object.ID})
	}
	data := encodeTree(encoded)
	return newTree(plumbing.ComputeHash(plumbing.TreeObject, data), data, entries), nil
}

// submoduleCommit returns the commit that is checked out in dir or, if none is, the staged one.
func submoduleCommit(dir string, staged plumbing.Hash) plumbing.Hash {
	if repository, err := gogit.PlainOpen(dir); err == nil {
		if head, err := repository.Head(); err == nil {
			return head.Hash()
		}
	}
	return staged
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// readPatterns, like git, takes a file that it cannot read to ignore nothing.
func readPatterns(name string, at []string) (patterns []gitignore.Pattern) {
	text, _ := os.ReadFile(name)
	for line := range strings.Lines(string(text)) {
		if strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "#") {
			patterns = append(patterns, gitignore.ParsePattern(strings.TrimRight(line, "\r\n"), at))
		}
	}
	return patterns
}

func readLink(name string) (*fact.Object, error) {
	target, err := os.Readlink(name)
	if err != nil {
		return nil, err
	}
	return newBlob([]byte(filepath.ToSlash(target))), nil
}

func readFile(name string) (*fact.Object, filemode.FileMode, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, 0, err
	}
	mode, err := filemode.NewFromOSFileMode(info.Mode())
	if err != nil {
		return nil, 0, err
	}
	if info.Size() > fact.MaxFileBytes {
		hasher := plumbing.NewHasher(plumbing.BlobObject, info.Size())
		_, err := io.Copy(hasher, file)
		return &fact.Object{ID: hasher.Sum(), TooLarge: true}, mode, err
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, 0, fmt.Errorf("reading %s: %w", name, err)
	}
	return newBlob(data), mode, nil
}

func newBlob(data []byte) *fact.Object {
	return &fact.Object{ID: plumbing.ComputeHash(plumbing.BlobObject, data), Data: data}
}
