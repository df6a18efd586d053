package render

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/tmpl"
)

type gitGenerator struct {
	at       position
	spec     *argo.GitGenerator
	key      fact.Git
	patterns patterns
	// shown is the commit that the rows stand for.
	shown *fact.Snapshot
	// keysOf lists the rows of each path.
	keysOf map[string][]string
	table  table
}

func startGit(at position, spec *argo.GitGenerator) (node, error) {
	g := &gitGenerator{
		at: at, spec: spec, shown: &fact.Snapshot{}, keysOf: map[string][]string{}, table: table{e: at.e, out: at.out},
		key: fact.Git{URL: spec.RepoURL, Revision: spec.Revision, Namespace: at.e.set.Namespace},
	}
	project := at.e.set.Spec.Template.Spec.Project
	templated := strings.Contains(project, "{{")
	if !templated {
		g.key.Project = project
	}
	var err error
	if g.patterns, err = compilePatterns(spec, at.e.options.NewGlobbing); err != nil {
		return nil, err
	}
	l := newLeaf(at, func(l *leaf) (map[string]*row, error) {
		if !templated {
			if err := g.checkProject(&l.cell); err != nil {
				return nil, err
			}
		}
		snapshot, err := read(&l.cell, g.key)
		if err == nil && snapshot != g.shown {
			walk := treeDiff{before: g.shown.Root, after: snapshot.Root, followLinks: g.patterns.followLinks, enter: g.patterns.reachInto, changed: g.putPath}
			g.shown = snapshot
			if err = walk.run(); err != nil {
				g.close() // the rows stand for no commit now, and the unknown row keeps their Applications
				g.shown, g.keysOf = &fact.Snapshot{}, map[string][]string{}
			}
		}
		return nil, err
	})
	l.setInner("paths", g)
	return l, nil
}

func (g *gitGenerator) close() { g.table.replace(nil) }

func (g *gitGenerator) checkProject(c *cell) error {
	registry, err := read(c, fact.Registry{})
	if err != nil {
		return err
	}
	switch project := registry.Projects[g.key.Project]; {
	case project == nil && !registry.Partial:
		return fmt.Errorf("project %q does not exist; create the AppProject or correct spec.template.spec.project", g.key.Project)
	case project != nil && project.DemandsSignatures(g.spec.RepoURL):
		return fmt.Errorf("project %q demands signed commits, which deltaset does not verify; use a project without signatureKeys or sourceIntegrity", g.key.Project)
	}
	return nil
}

// putPath brings the rows of one path up to date. An item of no kind is gone.
func (g *gitGenerator) putPath(name string, found item) {
	origin := desired.Origin{Repo: g.key.PublicURL(), File: name, Commit: g.shown.Commit}
	rows, err := g.rowsOf(name, found)
	if err != nil {
		rows = []*row{g.at.unknownRow(fmt.Errorf("%s in %s: %w", name, g.key, err))}
	}
	keys := make([]string, len(rows))
	for i, r := range rows {
		r.origin, keys[i] = origin, subkey(g.at.key, "path ", name, " #", i)
		g.table.put(keys[i], r)
	}
	for i, key := range g.keysOf[name] {
		if i >= len(keys) {
			g.table.put(key, nil)
		}
	}
	if g.keysOf[name] = keys; len(keys) == 0 {
		delete(g.keysOf, name)
	}
}

func (g *gitGenerator) rowsOf(name string, found item) ([]*row, error) {
	if found.kind == fact.Submodule && g.patterns.reachIntoSubmodule(name) {
		return nil, errors.New("a pattern reaches into this submodule, which deltaset does not read; narrow the pattern, or add a generator for the submodule's repository")
	}
	included, excludedBy := g.patterns.match(name, found)
	if !included && excludedBy == "" {
		return nil, nil
	}
	if !g.patterns.directories {
		if err := found.readable(); err != nil {
			return nil, err
		}
	}
	switch {
	case !included:
		return nil, nil
	case excludedBy != "":
		return []*row{{dropped: fmt.Sprintf("%s: excluded by the pattern %q", g.at.field, excludedBy)}}, nil
	case g.patterns.directories:
		r, err := g.row(nil, name, "")
		return []*row{r}, err
	case found.object.TooLarge:
		return nil, fmt.Errorf("the file is over %d MiB; split it or exclude it", fact.MaxFileBytes>>20)
	}
	g.at.e.work.FilesParsed++
	contents := make([]map[string]any, 1)
	if err := tmpl.ParseYAML(found.object.Data, &contents[0]); err != nil {
		if contents = nil; tmpl.ParseYAML(found.object.Data, &contents) != nil {
			return nil, fmt.Errorf("want a YAML or JSON map, or a list of maps: %w", err)
		}
	}
	rows := make([]*row, len(contents))
	for i, content := range contents {
		var err error
		if rows[i], err = g.row(content, path.Dir(name), path.Base(name)); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func (g *gitGenerator) row(content map[string]any, dir, file string) (*row, error) {
	about := map[string]any{"basename": path.Base(dir), "basenameNormalized": tmpl.Normalize(path.Base(dir))}
	if file != "" {
		about["filename"], about["filenameNormalized"] = file, tmpl.Normalize(file)
	}
	params, segments := g.at.fromDecoded(content), strings.Split(dir, "/")
	if g.at.goTemplate() {
		about["path"], about["segments"] = dir, segments
		if g.spec.PathParamPrefix == "" {
			params["path"] = about
		} else {
			params[g.spec.PathParamPrefix] = map[string]any{"path": about}
		}
		return g.at.withValues(&row{params: params}, g.spec.Values)
	}
	name := "path"
	if g.spec.PathParamPrefix != "" {
		name = g.spec.PathParamPrefix + ".path"
	}
	params[name] = dir
	for key, value := range about {
		params[name+"."+key] = value
	}
	for i, segment := range segments {
		params[fmt.Sprintf("%s[%d]", name, i)] = segment
	}
	return g.at.withValues(&row{params: params}, g.spec.Values)
}
