package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/google/renameio/v2"
	"github.com/rs/zerolog"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/plan"
)

// A Folder keeps one YAML file for each Application, and touches no other file.
type Folder struct {
	dir   string
	store *inputs.Store
	log   zerolog.Logger

	// mu is held while a change is made and reported, so that reports come in order.
	mu          sync.Mutex
	files       map[string]seenFile
	put, remove func(*plan.Live)
	warned      map[string]bool
}

type seenFile struct {
	info fs.FileInfo
	// live is nil for a file that is not ours. set is what its header says.
	live *plan.Live
	set  *argo.Set
}

// NewFolder makes dir if need be.
func NewFolder(dir string, store *inputs.Store, log zerolog.Logger) (*Folder, error) {
	f := &Folder{dir: dir, store: store, log: log, warned: map[string]bool{}, files: map[string]seenFile{}}
	f.put, f.remove = func(*plan.Live) {}, func(*plan.Live) {}
	return f, os.MkdirAll(dir, 0o750)
}

// Names are DNS names, so they hold no slash and no underscore.
func (f *Folder) fileName(namespace, name string) string {
	if namespace != f.store.Namespace {
		name = namespace + "_" + name
	}
	return name + ".yaml"
}

// Watch reports the files that deltaset wrote and, while Follow runs, their changes.
func (f *Folder) Watch(_ context.Context, put, remove func(*plan.Live)) error {
	f.mu.Lock()
	f.files, f.put, f.remove = map[string]seenFile{}, put, remove
	f.mu.Unlock()
	return f.scan()
}

// Follow looks for changes every second, until ctx ends.
func (f *Folder) Follow(ctx context.Context) {
	for clock.Sleep(ctx, nil, pollInterval) {
		if err := f.scan(); err != nil {
			f.log.Error().Err(err).Msg("cannot read --out")
		}
	}
}

func (f *Folder) scan() error {
	entries, err := os.ReadDir(f.dir)
	names := map[string]bool{}
	for _, entry := range entries {
		names[entry.Name()] = true
	}
	f.mu.Lock()
	for name := range f.files {
		names[name] = true
	}
	f.mu.Unlock()
	for name := range names {
		if strings.HasSuffix(name, ".yaml") {
			f.mu.Lock()
			_, refreshErr := f.refresh(name)
			f.mu.Unlock()
			err = errors.Join(err, refreshErr)
		}
	}
	return err
}

// refresh reads a file again if it has changed, and reports the change.
func (f *Folder) refresh(name string) (*plan.Live, error) {
	old, path := f.files[name], filepath.Join(f.dir, name)
	info, err := os.Lstat(path)
	var now seenFile
	switch {
	case errors.Is(err, fs.ErrNotExist):
		delete(f.files, name)
	case err != nil:
		return nil, err
	case os.SameFile(old.info, info) && old.info.ModTime().Equal(info.ModTime()) && old.info.Size() == info.Size():
		return old.live, nil
	default:
		now.info = info
		if info.Mode().IsRegular() {
			data, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			now.live, now.set = f.decode(name, data)
		}
		f.files[name] = now
	}
	if now.live != nil {
		f.put(now.live)
	} else if old.live != nil {
		f.remove(old.live)
	}
	return now.live, nil
}

// Get returns nil for a file that is absent or not ours.
func (f *Folder) Get(_ context.Context, namespace, name string) (*plan.Live, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.refresh(f.fileName(namespace, name))
}

// change runs do on the file of an Application, provided that this is still the version that was seen.
func (f *Folder) change(seen *plan.Live, do func(path string) error) (*plan.Live, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	name := f.fileName(seen.Namespace, seen.Name)
	live, err := f.refresh(name)
	switch _, exists := f.files[name]; {
	case err != nil:
		return nil, err
	case live == nil && exists:
		return nil, fmt.Errorf("deltaset did not write %s; move that file away", filepath.Join(f.dir, name))
	case live == nil && seen.ResourceVersion != "" || live != nil && live.ResourceVersion != seen.ResourceVersion:
		return nil, apierrors.NewConflict(schema.GroupResource{Resource: "files"}, name, errors.New("it has changed"))
	}
	if err := do(filepath.Join(f.dir, name)); err != nil {
		return nil, err
	}
	return f.refresh(name)
}

func (f *Folder) write(path string, app plan.Live) error {
	set := f.store.Set(app.Namespace, metav1.GetControllerOf(&app).Name)
	if set == nil {
		return errors.New("its set has been removed")
	}
	app.TypeMeta = metav1.TypeMeta{APIVersion: argo.APIVersion, Kind: argo.KindApplication}
	app.OwnerReferences, app.UID, app.ResourceVersion = nil, "", ""
	text, err := yaml.Marshal(app)
	if err != nil {
		return err
	}
	return f.writeText(path, set, text)
}

func (f *Folder) writeText(path string, set *argo.Set, text []byte) error {
	return renameio.WriteFile(path, append(header(set), text...), 0o644, renameio.WithTempDir(f.dir))
}

// Create writes a new file.
func (f *Folder) Create(_ context.Context, app *plan.Live) error {
	_, err := f.change(app, func(path string) error { return f.write(path, *app) })
	return err
}

// Patch writes a file again.
func (f *Folder) Patch(_ context.Context, seen *plan.Live, patch []byte) (*plan.Live, error) {
	return f.change(seen, func(path string) error {
		app, err := plan.Patched(seen, patch)
		if err != nil {
			return err
		}
		return f.write(path, *app)
	})
}

// Delete removes a file.
func (f *Folder) Delete(_ context.Context, seen *plan.Live) error {
	_, err := f.change(seen, os.Remove)
	return err
}
