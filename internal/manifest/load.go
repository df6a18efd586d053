// Package manifest loads Kubernetes manifests as people save them, and finds the line of a field in its file.
package manifest

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const maxFileBytes = 16 << 20

// Load reads files, folders and "-" for stdin. In a folder it reads every *.yaml, *.yml and *.json at any depth,
// in order of name, and passes over hidden names, so that a mounted ConfigMap's ..data is not read twice.
// It returns the objects of the readable files together with the joined errors of the others.
func Load(paths []string, stdin io.Reader) ([]Object, error) {
	var l loader
	for _, path := range paths {
		if path == "-" {
			l.read("stdin", stdin)
		} else if info, err := os.Stat(path); err == nil && info.IsDir() {
			l.folder(path, []fs.FileInfo{info})
		} else {
			l.file(path)
		}
	}
	return l.objects, errors.Join(l.errs...)
}

type loader struct {
	objects []Object
	errs    []error
}

// folder follows links, except back to one of its ancestors.
func (l *loader) folder(dir string, ancestors []fs.FileInfo) {
	entries, err := os.ReadDir(dir)
	l.errs = append(l.errs, err)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		isManifest := slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
		info, err := os.Stat(path)
		switch {
		case err != nil:
			// A broken link may have led to a folder of manifests, whatever its name.
			l.errs = append(l.errs, err)
		case info.IsDir():
			if !slices.ContainsFunc(ancestors, func(a fs.FileInfo) bool { return os.SameFile(a, info) }) {
				l.folder(path, append(ancestors, info))
			}
		case isManifest && info.Mode().IsRegular():
			l.file(path)
		}
	}
}

func (l *loader) file(path string) {
	file, err := os.Open(path)
	if err != nil {
		l.errs = append(l.errs, err)
		return
	}
	defer file.Close()
	l.read(path, file)
}

func (l *loader) read(name string, r io.Reader) {
	data, err := io.ReadAll(io.LimitReader(r, maxFileBytes+1))
	if err != nil {
		l.errs = append(l.errs, fmt.Errorf("%s: %w", name, err))
		return
	}
	objects, err := Decode(name, data)
	l.objects = append(l.objects, objects...)
	l.errs = append(l.errs, err)
}
