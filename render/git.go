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
	table
	spec     *argo.GitGenerator
	key      fact.Git
	patterns patterns
	// shown is the commit that the rows stand for.
	shown *fact.Snapshot
}

func startGit(at position, spec *argo.GitGenerator) node {
	key := fact.Git{URL: spec.RepoURL, Revision: spec.Revision, Namespace: at.e.set.Namespace}
	g := &gitGenerator{table: table{at: at}, spec: spec, key: key, shown: &fact.Snapshot{}}
	project := at.e.set.Spec.Template.Spec.Project
	templated := strings.Contains(project, "{{")
	if !templated {
		g.key.Project = project
	}
	var err error
	if g.patterns, err = compilePatterns(spec, at.e.options.NewGlobbing); err != nil {
		return at.failed(err)
	}
	l := newLeaf(at, func(l *leaf) (map[string]*row, error) {
		if !templated {
			if err := g.checkProject(&l.cell); err != nil {
				return nil, err
			}
		}
		snapshot, err := read(&l.cell, g.key)
		if err == nil && snapshot != g.shown {
			walk := treeDiff{
				before: g.shown.Root, after: snapshot.Root, patterns: g.patterns,
				changed: g.putPath, abandoned: at.e.abandoned,
			}
			g.shown = snapshot
			if err = walk.run(); err != nil {
				g.replace(nil) // the rows stand for no commit now, and the unknown row keeps their Applications
				g.shown = &fact.Snapshot{}
			}
		}
		return nil, err
	})
	l.onClose = func() { g.replace(nil) }
	return l
}

func (g *gitGenerator) checkProject(c *cell) error {
	registry, err := read(c, fact.Registry{})
	if err != nil {
		return err
	}
	name := g.key.Project
	switch project := registry.Projects[name]; {
	case project == nil && !registry.Partial:
		return fmt.Errorf("project %q does not exist; create the AppProject or correct spec.template.spec.project", name)
	case project != nil && project.DemandsSignatures(g.spec.RepoURL):
		return fmt.Errorf("project %q demands signed commits, which deltaset does not verify; "+
			"use a project without signatureKeys or sourceIntegrity", name)
	}
	return nil
}

// putPath brings the rows of one path up to date. An item of no kind is gone.
func (g *gitGenerator) putPath(name string, found item) {
	origin := desired.Origin{Repo: g.key.PublicURL(), File: name, Commit: g.shown.Commit}
	rows, err := g.rowsOf(name, found)
	if err != nil {
		rows = []*row{g.at.unknownRow(fmt.Errorf("%s in %s: %w", name, g.key, err))}
		rows[0].standsFor = subkey(g.at.key, "path ", name)
	}
	key := func(i int) string { return subkey(g.at.key, "path ", name, " #", i) }
	for i, r := range rows {
		r.origin = origin
		g.put(key(i), r)
	}
	for i := len(rows); g.rows[key(i)] != nil; i++ {
		g.put(key(i), nil)
	}
}

func (g *gitGenerator) rowsOf(name string, found item) ([]*row, error) {
	if found.kind == fact.Submodule && g.patterns.reachIntoSubmodule(name) {
		return nil, errors.New("a pattern reaches into this submodule, which deltaset does not read; " +
			"narrow the pattern, or add a generator for the submodule's repository")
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
		contents = nil
		if tmpl.ParseYAML(found.object.Data, &contents) != nil {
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
