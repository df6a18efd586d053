package render_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/render"
)

// repos are files by the name of their repository. A submodule's repository is named like its directory.
type repos map[string]map[string]string

func (r repos) read(key fact.Git) fact.State {
	files, exists := r[path.Base(key.URL)]
	if !exists {
		return fact.State{Err: errors.New("not found")}
	}
	if files == nil {
		return fact.State{Err: fact.ErrPending}
	}
	modules := &fact.Modules{ByPath: map[string]fact.Module{}}
	for name, content := range files {
		if content == submodule && path.Base(name) != "unlisted" {
			modules.ByPath[name] = fact.Module{URL: "../" + path.Base(name), Skipped: path.Base(name) == "skipped"}
		}
	}
	return fact.State{Value: &fact.Snapshot{Root: tree(files), Modules: modules}}
}

func (w *world) repositoriesRead() (names []string) {
	for key := range w.watched {
		if key, isGit := key.(fact.Git); isGit && key.Superproject != "" {
			names = append(names, path.Base(key.URL))
		}
	}
	slices.Sort(names)
	return names
}

func byPath(patterns string) spec {
	return spec{generators: git(patterns), name: `{{.path.path | replace "/" "."}}`, shown: `{{or .x "-"}}`}
}

func TestWhatPatternsSeeOfSubmodules(t *testing.T) {
	all := repos{
		"deploy": {"top/c.yaml": "x: top", "v/lib": submodule, "v/skipped": submodule, "link/c.yaml": "-> ../v/lib/deep/d/c.yaml", "alias": "-> v/lib"},
		"lib":    {"one/c.yaml": "x: one", "up/c.yaml": "-> ../../../top/c.yaml", "deep": submodule},
		"deep":   {"d/c.yaml": "x: deep"},
	}
	globs, off := render.Options{NewGlobbing: true}, render.Options{NoSubmodules: true}
	for patterns, c := range map[string]struct {
		options    render.Options
		rows, read string
	}{
		"directories: [{path: '*/*'}]":              {rows: "[v.lib v.skipped]", read: "[]"},
		"directories: [{path: '*/*/*'}]":            {rows: "[v.lib.deep v.lib.one v.lib.up]", read: "[lib]"},
		"directories: [{path: 'v/lib/deep/*'}]":     {rows: "[v.lib.deep.d]", read: "[deep lib]"},
		"directories: [{path: v/*}, {path: v/*/*}]": {options: off, rows: "[v.lib v.skipped]", read: "[]"},
		"files: [{path: 'v/*/c.yaml'}]":             {rows: "[]", read: "[]"},
		"files: [{path: 'top/c.yaml'}]":             {rows: "[top]", read: "[]"},
		"files: [{path: '*.yaml'}]":                 {rows: "[link top]", read: "[deep lib]"},
		"files: [{path: 'v/**/c.yaml'}]":            {options: globs, rows: "[v.lib.deep.d v.lib.one v.lib.up]", read: "[deep lib]"},
		"files: [{path: 'alias/{one,up}/c.yaml'}]":  {options: globs, rows: "[alias.one alias.up]", read: "[lib]"},
		"files: [{path: '{top,absent}/**/c.yaml'}]": {options: globs, rows: "[top]", read: "[]"},
	} {
		w := (&world{options: c.options, git: all.read}).start(t, byPath(patterns))
		require.Empty(t, w.flush(t), patterns)
		require.Equal(t, c.rows, fmt.Sprint(slices.Sorted(maps.Keys(w.shown))), patterns)
		require.Equal(t, c.read, fmt.Sprint(w.repositoriesRead()), patterns)
	}
}

func TestASubmoduleThatFailsFreezesOnlyItsRows(t *testing.T) {
	all := repos{"deploy": {"top/c.yaml": "x: 1", "old/c.yaml": "x: 1", "lib": submodule}, "lib": {"one/c.yaml": "x: 1"}}
	w := (&world{options: render.Options{NewGlobbing: true}, git: all.read}).start(t, byPath("files: [{path: '**/c.yaml'}]"))
	require.Empty(t, w.flush(t))

	delete(all, "lib")
	all["deploy"]["top/c.yaml"] = "x: 2"
	require.Contains(t, w.flush(t), "the submodule lib: reading")
	require.Equal(t, map[string]string{"top": "2", "old": "1", "lib.one": "1"}, w.shown)

	all["lib"] = map[string]string{"two/c.yaml": "x: 3"}
	require.Empty(t, w.flush(t))
	require.Equal(t, map[string]string{"top": "2", "old": "1", "lib.one": "removed", "lib.two": "3"}, w.shown)
}

func TestACommitCountsOnlyWithItsSubmodules(t *testing.T) {
	all := repos{"deploy": {"a.yaml": "name: cart", "lib": submodule}, "lib": {"b.yaml": "name: feed", "c.yaml": "name: shop"}}
	s := spec{generators: git("files: [{path: '**/*.yaml'}]"), name: "{{.name}}", shown: "{{.path.path}}"}
	w := (&world{options: render.Options{NewGlobbing: true}, git: all.read}).start(t, s)
	require.Empty(t, w.flush(t))
	update := func() render.Changes {
		for key := range w.watched {
			w.evaluator.Update(key, w.Watch(key, 0))
		}
		changes, err := w.evaluator.Flush(false)
		require.NoError(t, err)
		require.Empty(t, changes.Summary.Problems)
		return changes
	}

	all["deploy"], all["lib"] = map[string]string{"b.yaml": "name: feed", "lib": submodule}, nil
	require.Empty(t, update().Records)
	require.True(t, w.evaluator.Pending())

	all["lib"] = map[string]string{"a.yaml": "name: cart", "c.yaml": "name: shop"}
	changes := update()
	require.Len(t, changes.Records, 2)
	require.Equal(t, render.Work{FilesParsed: 2, RowsRendered: 2}, changes.Work)
}

func TestSubmodulesThatCannotBeFollowed(t *testing.T) {
	many := map[string]string{}
	for i := range 1001 {
		many[fmt.Sprint(i, "/lib")] = submodule
	}
	for problem, all := range map[string]repos{
		"no section of .gitmodules has its path": {"deploy": {"unlisted": submodule}},
		"nest more than 10 deep":                 {"deploy": {"deploy": submodule}},
		"more than 1000 submodules":              {"deploy": many, "lib": {}},
		"link/c.yaml in revision":                {"deploy": {"link/c.yaml": "-> ../.hidden/gone/c.yaml", ".hidden/gone": submodule}},
	} {
		w := (&world{options: render.Options{NewGlobbing: true}, git: all.read}).start(t, spec{generators: one, name: "old", shown: "kept"})
		require.Empty(t, w.flush(t))
		w.evaluator.Use(byPath("files: [{path: '**/c.yaml'}]").set(t))
		require.Contains(t, w.flush(t), problem)
		require.Equal(t, map[string]string{"old": "kept"}, w.shown)
	}
}

func TestIncrementalEqualsFreshAcrossSubmodules(t *testing.T) {
	paths := []string{"c.yaml", "a/c.yaml", "b/c.yaml", "lib", "a/lib", "deep", "link"}
	files := []string{"x: 1", "x: 2", "-> ../lib/c.yaml", "-> ../c.yaml"}
	links := []string{"-> lib", "-> deep/a", "-> a/lib/b", "-> b"}
	submodulesOf := map[string][]string{"deploy": {"lib", "deep"}, "lib": {"deep"}}
	for patterns, globs := range map[string]bool{
		"files: [{path: '**/c.yaml'}]": true, "files: [{path: '*/c.yaml'}]": false, "directories: [{path: '*/*'}, {path: '*/*/*'}]": false,
	} {
		random, all := rand.New(rand.NewPCG(1, 2)), repos{"deploy": {}, "lib": {}, "deep": {}}
		s := byPath(patterns)
		s.name = "at-{{sha1sum .path.path}}"
		start := func() *world {
			return (&world{options: render.Options{NewGlobbing: globs}, git: all.read}).start(t, s)
		}
		incremental, compared := start(), 0
		for range 150 {
			repo, name := []string{"deploy", "lib", "deep"}[random.IntN(3)], paths[random.IntN(len(paths))]
			switch choice := random.IntN(5); {
			case choice == 4:
				delete(all[repo], name)
			case slices.Contains(submodulesOf[repo], path.Base(name)):
				all[repo][name] = submodule
			case name == "link":
				all[repo][name] = links[choice]
			case path.Ext(name) == ".yaml":
				all[repo][name] = files[max(0, choice-random.IntN(8))]
			}
			saved := all["deep"]
			if random.IntN(8) == 0 {
				delete(all, "deep")
			}
			fresh := start()
			problems := fresh.flush(t)
			require.Equal(t, problems, incremental.flush(t))
			require.Equal(t, fresh.repositoriesRead(), incremental.repositoriesRead())
			if all["deep"] = saved; problems == "" {
				maps.DeleteFunc(incremental.shown, func(_, shown string) bool { return shown == "removed" })
				require.Equal(t, fresh.shown, incremental.shown)
				compared++
			}
		}
		require.Greater(t, compared, 30, patterns)
	}
}
