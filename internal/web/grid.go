package web

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/maruel/natural"

	"github.com/deltaset/deltaset/internal/inspect"
)

// maxColumns is how many a table may have and still be read.
const maxColumns = 40

// A grid is the rows of one of a set's generators. Its last child gives the columns, and the others give the lines.
type grid struct {
	Generator string
	// Columns is empty where the lines have little in common, as the pull requests of different repositories do.
	Columns []string
	Lines   []line
}

// A line without a Label has all rows of a generator that is no matrix.
type line struct {
	Label string
	Cells []cell
}

// A cell has no Row where the matrix has none.
type cell struct {
	Label string
	*inspect.Row
}

// gridsOf takes rows that are sorted by their labels.
func gridsOf(rows []inspect.Row) (grids []grid) {
	byGenerator := map[string][]*inspect.Row{}
	for i, row := range rows {
		generator, _, _ := strings.Cut(row.Key, " ")
		byGenerator[generator] = append(byGenerator[generator], &rows[i])
	}
	for _, generator := range slices.SortedFunc(maps.Keys(byGenerator), natural.Compare) {
		grids = append(grids, gridOf(generator, byGenerator[generator]))
	}
	return grids
}

func gridOf(generator string, rows []*inspect.Row) grid {
	g, depth, columns, placed := grid{Generator: generator}, 1, map[string]bool{}, 0
	for _, row := range rows {
		depth = max(depth, len(row.Labels))
	}
	fitsTable := true
	for _, row := range rows {
		of, label := row.Labels, cmp.Or(string(row.State), "row") // a row that stands for a whole line
		if len(of) == depth {
			of, label = of[:depth-1], of[depth-1]
			columns[label], placed = true, placed+1
		}
		if name := strings.Join(of, " › "); len(g.Lines) == 0 || g.Lines[len(g.Lines)-1].Label != name {
			g.Lines = append(g.Lines, line{Label: name})
		}
		last := &g.Lines[len(g.Lines)-1]
		isTwice := len(last.Cells) > 0 && last.Cells[len(last.Cells)-1].Label == label
		fitsTable = fitsTable && len(row.Labels) == depth && !isTwice && !strings.HasPrefix(label, "#")
		last.Cells = append(last.Cells, cell{label, row})
	}
	names := slices.SortedFunc(maps.Keys(columns), natural.Compare)
	if fitsTable && depth > 1 && len(names) <= maxColumns && 2*placed >= len(names)*len(g.Lines) {
		g.align(names)
	}
	g.shorten(names)
	return g
}

func (g *grid) align(columns []string) {
	g.Columns = slices.Clone(columns)
	for i, l := range g.Lines {
		g.Lines[i].Cells = make([]cell, len(columns))
		for _, c := range l.Cells {
			g.Lines[i].Cells[slices.Index(columns, c.Label)] = c
		}
	}
}

// shorten leaves out the folder and the file name that all columns share, as in apps/NAME/config.yaml.
func (g *grid) shorten(columns []string) {
	if len(columns) < 2 {
		return
	}
	prefix, suffix := path.Dir(columns[0]), "/"+path.Base(columns[0])
	for _, column := range columns {
		for prefix != "." && prefix != "/" && !strings.HasPrefix(column, prefix+"/") {
			prefix = path.Dir(prefix)
		}
		if !strings.HasSuffix(column, suffix) {
			suffix = ""
		}
	}
	short := func(label string) string { return strings.TrimSuffix(strings.TrimPrefix(label, prefix+"/"), suffix) }
	for i, column := range g.Columns {
		g.Columns[i] = short(column)
	}
	for _, l := range g.Lines {
		for i, c := range l.Cells {
			l.Cells[i].Label = short(c.Label)
		}
	}
}
