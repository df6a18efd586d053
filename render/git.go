package render

import (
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
	shown *checkout
}

func startGit(at position, spec *argo.GitGenerator) node {
	key := fact.Git{URL: spec.RepoURL, Revision: spec.Revision, Namespace: at.e.set.Namespace}
	g := &gitGenerator{table: table{at: at}, spec: spec, key: key, shown: emptyCheckout()}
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
		if !templated { // as in Argo CD, since which project's policy holds is known only from the rows
			if err := g.checkProject(&l.cell); err != nil {
				return nil, err
			}
		}
		err := g.update(&l.cell)
		if err != nil {
			g.shown.keepSubmodules()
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
	project := registry.Projects[g.key.Project]
	if project == nil && !registry.Partial {
		return fmt.Errorf("project %q does not exist; create the AppProject or correct spec.template.spec.project",
			g.key.Project)
	}
	g.key.Audited = project != nil && project.HasSignaturePolicy() && !g.at.e.options.NoSignatures
	return nil
}

// update brings the rows to the commit that the revision names.
func (g *gitGenerator) update(c *cell) error {
	snapshot, err := read(c, g.key)
	if err != nil {
		return err
	}
	switch audit := snapshot.Audit; {
	case audit == nil:
	case audit.Err != nil: // the commit that is shown may be no better, so nothing more is made of it
		return g.forget(fmt.Errorf("project %q does not accept %s: %w", g.key.Project, g.key, audit.Err))
	case audit.Skipped:
		g.at.e.warn(fmt.Sprintf("%s: a local folder stands in for %s, so the signatures that project %q demands "+
			"are not verified", g.at.field, g.key.PublicURL(), g.key.Project))
	}
	if snapshot == g.shown.top.snapshot && len(g.shown.submodules) == 0 {
		return nil
	}
	next := &checkout{top: &repository{key: g.key, snapshot: snapshot}}
	walk := treeDiff{after: next, patterns: g.patterns, changed: g.putPath, abandoned: g.at.e.abandoned}
	if snapshot.Modules != nil && !g.at.e.options.NoSubmodules {
		// A commit can move a file into or out of a submodule, so no row changes until all that it needs is read.
		if err := next.readSubmodules(c, walk); isPending(err) {
			return err
		} else if err != nil {
			return g.forget(err)
		}
	}
	walk.before, g.shown = g.shown, next
	if err := walk.run(); err != nil {
		return g.forget(err)
	}
	return nil
}

// forget leaves the rows standing for no commit. The unknown row that err becomes keeps their Applications.
func (g *gitGenerator) forget(err error) error {
	g.replace(nil)
	g.shown = emptyCheckout()
	return err
}

// putPath brings the rows of one path up to date. An item of no kind is gone.
func (g *gitGenerator) putPath(name string, found item) {
	origin := desired.Origin{Repo: g.key.PublicURL(), File: name, Commit: g.shown.top.snapshot.Commit}
	rows, err := g.rowsOf(name, found)
	if err != nil {
		rows = []*row{g.at.unknownRow(fmt.Errorf("%s in %s: %w", name, g.key, err))}
		if found.err == nil { // a submodule stands for more paths than its own
			rows[0].standsFor = subkey(g.at.key, "path ", name)
		}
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
	if found.err != nil {
		return nil, found.err
	}
	if found.kind == fact.Submodule && g.patterns.pathspecInto(name) != "" {
		g.at.e.warn(fmt.Sprintf("%s: as in Argo CD, the pattern %q sees no file of the submodule %s; "+
			"it would with --enable-new-git-file-globbing", g.at.field, g.patterns.pathspecInto(name), name))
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
	return g.fileRows(name, found.object.Data)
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
