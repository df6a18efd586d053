package fakegithub

import (
	"maps"

	"github.com/go-git/go-git/v5/plumbing"
)

const (
	heads = "refs/heads/"
	tags  = "refs/tags/"
)

// BranchHead returns the commit id of a branch, or "" if there is no such branch.
func (s *Server) BranchHead(name, branch string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.find(name).git.head(heads + branch)
}

// Rewind force-pushes a branch to a commit that the repository once had.
func (s *Server) Rewind(name, branch, sha string) []Delivery {
	return s.mutate(name, func(c *change) {
		to := plumbing.NewHash(sha)
		files, known := c.git.snapshots[to]
		if !known {
			panic("fakegithub: no commit " + sha + " in " + name)
		}
		c.spec.Branches[branch] = files
		c.push(heads+branch, to, true)
	})
}

func (c *change) syncRefs(prefix string, old, now map[string]Files) {
	for _, name := range sortedKeys(old, now) {
		_, existed := old[name]
		files, exists := now[name]
		switch ref := prefix + name; {
		case !exists:
			c.push(ref, plumbing.ZeroHash, false)
		case !existed || !maps.Equal(files, old[name]):
			c.push(ref, c.git.commit(c.git.refs[ref], c.name+" "+name, files), false)
		}
	}
}

// push moves a ref, or deletes it for the zero hash.
func (c *change) push(ref string, to plumbing.Hash, forced bool) {
	from := c.git.refs[ref]
	c.git.refs[ref] = to
	c.pushes++
	if to.IsZero() {
		delete(c.git.refs, ref)
	}
	p := &push{
		Ref: ref, Before: from.String(), After: to.String(),
		Created: from.IsZero(), Deleted: to.IsZero(), Forced: forced, Commits: []pushedCommit{},
	}
	if !to.IsZero() {
		p.HeadCommit = &pushedCommit{ID: p.After, Added: []string{}, Removed: []string{}, Modified: []string{}}
	}
	// A rewind adds no commit, so its payload names none of the files that it changes.
	if !to.IsZero() && !forced {
		p.HeadCommit.compare(c.git.snapshots[from], c.git.snapshots[to])
		p.Commits = append(p.Commits, *p.HeadCommit)
	}
	c.emit("push", payload{push: p})
}

func (c *pushedCommit) compare(old, now Files) {
	for _, path := range sortedKeys(old, now) {
		was, existed := old[path]
		content, exists := now[path]
		switch {
		case !existed:
			c.Added = append(c.Added, path)
		case !exists:
			c.Removed = append(c.Removed, path)
		case was != content:
			c.Modified = append(c.Modified, path)
		}
	}
}

// resolve finds the commit for a commit id, a ref in any spelling, or "" for the default branch.
func (r *repository) resolve(name string) (plumbing.Hash, bool) {
	if _, known := r.git.snapshots[plumbing.NewHash(name)]; known {
		return plumbing.NewHash(name), true
	}
	if name == "" || name == "HEAD" {
		name = r.spec.DefaultBranch
	}
	for _, prefix := range []string{heads, tags, "refs/", ""} {
		if commit, exists := r.git.refs[prefix+name]; exists {
			return commit, true
		}
	}
	return plumbing.ZeroHash, false
}
