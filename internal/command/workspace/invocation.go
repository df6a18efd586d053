package workspace

import (
	"errors"
	"fmt"

	"github.com/deltaset/deltaset/internal/manifest"
	"github.com/deltaset/deltaset/internal/plan"
)

// An invocation is what the Workspaces of one command share.
type invocation struct {
	// comparing is set by Compare, and sides if that is with other files.
	comparing bool
	sides     [][]string

	// files holds each path as it was read, since a pipe can be read only once.
	files map[string]loadedPath
	// checkouts has each one that was given, and whether a generator has read it.
	checkouts map[checkout]bool
	// listed is what the cluster holds.
	listed map[Place]plan.Applications
	said   map[string]bool
}

type checkout struct{ url, dir string }

type loadedPath struct {
	objects []manifest.Object
	err     error
}

func (o *Options) invocation() *invocation {
	if o.shared == nil {
		o.shared = &invocation{
			files: map[string]loadedPath{}, checkouts: map[checkout]bool{},
			listed: map[Place]plan.Applications{}, said: map[string]bool{},
		}
	}
	return o.shared
}

// Compare says, before Open, that paths will be compared with against or, if that is empty, with the cluster.
// Missing knowledge is then an error, and a side that lacks clusters or settings takes those of the other.
func (o *Options) Compare(paths, against []string) {
	o.invocation().comparing = true
	if len(against) > 0 {
		o.shared.sides = [][]string{paths, against}
	}
}

// say prints a line on standard error, once for all sides.
func (o *Options) say(format string, args ...any) {
	line, said := fmt.Sprintf(format, args...), o.invocation().said
	if !said[line] {
		said[line] = true
		fmt.Fprintln(o.ErrOrStderr(), line)
	}
}

func (o *Options) load(paths []string) (objects []manifest.Object, err error) {
	files := o.invocation().files
	for _, path := range paths {
		loaded, known := files[path]
		if !known {
			loaded.objects, loaded.err = manifest.Load([]string{path}, o.InOrStdin())
			files[path] = loaded
		}
		objects, err = append(objects, loaded.objects...), errors.Join(err, loaded.err)
	}
	return objects, err
}
