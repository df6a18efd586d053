package diff

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/history"
)

const (
	// markdownLimit is in bytes. GitHub takes 65,536 characters, and a workflow needs some for a heading.
	markdownLimit = 63_000
	// shortPage is how many lines are read more easily in full than as examples.
	shortPage = 100
	// examples is how many values are shown of a field that differs between Applications.
	examples = 3
	// wrapAt is about what a comment shows without scrolling.
	wrapAt = 104

	unlimited = math.MaxInt
)

// detail is how much a page shows. No limit applies to the names of deletions.
type detail struct {
	variants   int  // unequal changes to the same fields that are shown apart; more become one group, with examples
	valueBytes int  // of each value
	fields     int  // of each group
	names      int  // of each group
	groups     int  // and as many pieces of advice, up to 20
	bare       bool // deletions go without their sets and states
}

// details lists the pages to try, from the fullest to the least.
func details() []detail {
	d := detail{variants: unlimited, valueBytes: 4000, fields: unlimited, names: unlimited, groups: unlimited}
	list := []detail{d}
	lower := func(limit *int, steps ...int) {
		for _, step := range steps {
			*limit = step
			list = append(list, d)
		}
	}
	lower(&d.variants, 5)
	lower(&d.valueBytes, 1000, 200)
	lower(&d.fields, 30, 10, 3, 0)
	lower(&d.names, 1000, 100, 10, 1)
	lower(&d.groups, 300, 100, 10, 0)
	d.bare = true
	return append(list, d)
}

// PrintMarkdown prints the changes for a comment: the deletions, and then as much of the rest as fits. Users' text is
// all inside one fence, which it cannot close, since every line starts with a mark.
func PrintMarkdown(out io.Writer, changes []Change) {
	summary := "**" + Summary(changes) + "**\n"
	deletions, others := inOrder(changes)
	sentences := advice(slices.Concat(deletions, others))
	going, staying := entries(deletions), entries(others)
	changedLines := map[fieldID][]string{}
	var p page
	for _, d := range details() {
		p = page{detail: d, changedLines: changedLines}
		p.addChanges(going, unlimited)
		p.addAdvice(sentences)
		p.addChanges(staying, d.groups)
		text := summary + p.fence() + p.leftOut()
		if len(text) <= markdownLimit && (d.variants != unlimited || len(p.lines) <= shortPage) {
			fmt.Fprint(out, text)
			return
		}
	}
	const tooLong = "\n**The %d deletions alone are too long for a comment, so all else is left out.** " +
		"If the list ends early, `-o text` or `-o json` has it all.\n"
	fmt.Fprint(out, summary, fmt.Sprintf(tooLong, len(deletions)), p.fence())
}

// A fieldID is a hash of a field's path and values, so that large ones are compared only once.
type fieldID [sha256.Size]byte

// An entry is a change with the keys that it is grouped by.
type entry struct {
	Change
	ids           []fieldID
	paths, values string
}

func entries(changes []Change) (list []entry) {
	for _, c := range changes {
		var ids []fieldID
		var paths, values []byte
		for _, field := range c.Fields {
			id := sha256.Sum256([]byte(history.AsJSON(field)))
			ids = append(ids, id)
			paths = fmt.Appendf(paths, "%q", field.Path)
			values = append(values, id[:]...)
		}
		list = append(list, entry{c, ids, string(paths), string(values)})
	}
	return list
}

// A page is the changes at one level of detail.
type page struct {
	detail
	changedLines map[fieldID][]string // kept from page to page, since they are slow to find
	lines        []string
	cut          struct{ values, fields, names, replacements, advice, states int }
}

func (p *page) add(line string) { p.lines = append(p.lines, printable(line)) }

func (p *page) addWrapped(prefix string, words []string) {
	for len(words) > 0 {
		n, width := 1, len(words[0])
		for ; n < len(words) && width+len(words[n]) < wrapAt; n++ {
			width += 1 + len(words[n])
		}
		p.add(prefix + strings.Join(words[:n], " "))
		words = words[n:]
	}
}

func (p *page) startBlock() {
	if len(p.lines) > 0 {
		p.lines = append(p.lines, "")
	}
}

func (p *page) fence() string { return optional("\n```diff\n%s\n```\n", strings.Join(p.lines, "\n")) }

func (p *page) leftOut() string {
	return optional("\nLeft out: %s. `-o text` or `-o json` has it all.\n", tallies(
		tally{p.cut.states, "set(s) and state(s) of deletions"},
		tally{p.cut.replacements, "name(s) of replacements"},
		tally{p.cut.names, "name(s) of Applications that are not deleted"},
		tally{p.cut.fields, "field change(s)"},
		tally{p.cut.values, "long value(s) in part"},
		tally{p.cut.advice, "piece(s) of advice"}))
}

func (p *page) addAdvice(sentences []string) {
	shown := sentences[:min(len(sentences), p.groups, 20)]
	p.cut.advice = len(sentences) - len(shown)
	for _, sentence := range shown {
		p.startBlock()
		p.addWrapped("# ", strings.Fields(p.clip(sentence, 1000)))
	}
}

func (p *page) addChanges(list []entry, maxGroups int) {
	for i, group := range p.group(list) {
		if i >= maxGroups {
			for _, e := range group {
				p.cut.names++
				p.cut.fields += len(e.Fields)
			}
			continue
		}
		if !p.bare {
			p.startBlock()
		}
		p.addGroup(group)
	}
}

// common is what the Applications of a group share, and its heading says.
func (p *page) common(c Change) Change {
	if p.bare {
		return Change{Action: c.Action, Namespace: c.Namespace}
	}
	c.ReplacedBy = nil
	return c
}

func (p *page) group(list []entry) (groups [][]entry) {
	alike := groupBy(list, func(e entry) [2]string {
		if p.fields == 0 {
			e.paths = ""
		}
		return [2]string{heading(p.common(e.Change), e.Namespace), e.paths}
	})
	for _, group := range alike {
		equal := groupBy(group, func(e entry) string { return e.values })
		if p.fields > 0 && len(equal) <= p.variants {
			groups = append(groups, equal...)
		} else {
			groups = append(groups, group)
		}
	}
	return groups
}

// addGroup puts the fields before a list of names, which may be long, except where the names are deletions.
func (p *page) addGroup(group []entry) {
	c := p.common(group[0].Change)
	if p.bare {
		p.cut.states += len(group)
	}
	var names []string
	for _, e := range group {
		if p.names != unlimited {
			p.cut.replacements += len(e.ReplacedBy)
			e.ReplacedBy = nil
		}
		names = append(names, shownName(e.Change)+optional(" (by %s)", strings.Join(e.ReplacedBy, " and ")))
		if len(group) == 1 {
			c.Target, c.Name, c.ReplacedBy = e.Target, e.Name, e.ReplacedBy
			p.add(title(c))
			p.addFields(group)
			return
		}
	}
	p.add(heading(c, fmt.Sprintf("%d Applications in %s", len(group), c.Namespace)))
	if c.Deletes() {
		p.addWrapped("-   ", names)
		p.addFields(group)
		return
	}
	if more := len(names) - p.names; more > 0 {
		p.cut.names += more
		names = append(names[:p.names], fmt.Sprintf("and %d more", more))
	}
	p.addFields(group)
	p.add("#   The Applications:")
	p.addWrapped("#   ", names)
}

// addFields shows the values that a group shares, and then the commonest of those that differ.
func (p *page) addFields(group []entry) {
	for _, e := range group {
		p.cut.fields += len(e.Fields) // those that are shown are taken off below
	}
	var differing []int
	for i := range min(len(group[0].Fields), p.fields) {
		if slices.ContainsFunc(group, func(e entry) bool { return e.ids[i] != group[0].ids[i] }) {
			differing = append(differing, i)
			continue
		}
		p.addField(group[0].Fields[i], group[0].ids[i], "")
		p.cut.fields -= len(group)
	}
	for _, i := range differing {
		variants := groupBy(group, func(e entry) fieldID { return e.ids[i] })
		slices.SortStableFunc(variants, func(a, b []entry) int { return cmp.Compare(len(b), len(a)) })
		p.add(fmt.Sprintf("#   %d different values, such as:", len(variants)))
		for _, same := range variants[:min(len(variants), examples)] {
			p.addField(same[0].Fields[i], same[0].ids[i], "  # "+andMore(shownName(same[0].Change), len(same)-1))
			p.cut.fields -= len(same)
		}
	}
	if more := len(group[0].Fields) - p.fields; more > 0 && p.fields > 0 {
		p.add(fmt.Sprintf("#     and %d more field(s)", more))
	}
}
