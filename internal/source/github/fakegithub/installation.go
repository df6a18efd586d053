package fakegithub

import "slices"

// selectionChange is the part of an installation_repositories event that says what changed.
type selectionChange struct {
	Selection string           `json:"repository_selection"`
	Added     []selectionEntry `json:"repositories_added"`
	Removed   []selectionEntry `json:"repositories_removed"`
}

type selectionEntry struct {
	ID       int64  `json:"id"`
	NodeID   string `json:"node_id"`
	Name     string `json:"name"`
	FullName string `json:"full_name"`
	Private  bool   `json:"private"`
}

// AddToInstallation is Reveal with its installation_repositories event, which a new repository sends too.
func (s *Server) AddToInstallation(name string) []Delivery {
	return s.mutate(name, func(c *change) {
		c.hidden = false
		c.announceSelection("added", []selectionEntry{c.selectionEntry()}, []selectionEntry{})
	})
}

// RemoveFromInstallation is Hide with its installation_repositories event, which a deletion sends too.
func (s *Server) RemoveFromInstallation(name string) []Delivery {
	return s.mutate(name, func(c *change) {
		c.hidden = true
		c.announceSelection("removed", []selectionEntry{}, []selectionEntry{c.selectionEntry()})
	})
}

// SelectRepositories takes the installation from all of an account's repositories to those named,
// and hides the rest. As on GitHub, the event names none of the rest.
func (s *Server) SelectRepositories(first string, others ...string) []Delivery {
	return s.mutate(first, func(c *change) {
		selected := []*repository{c.repository}
		for _, name := range others {
			selected = append(selected, s.find(name))
		}
		for _, r := range s.ownedBy(address{host: c.host, owner: c.owner}) {
			r.hidden = !slices.Contains(selected, r)
		}
		s.selection = "selected"
		c.announceSelection("removed", []selectionEntry{}, []selectionEntry{})
	})
}

func (r *repository) selectionEntry() selectionEntry {
	return selectionEntry{r.id, r.nodeID(), r.name, r.fullName(), r.spec.Private}
}

func (c *change) announceSelection(action string, added, removed []selectionEntry) {
	c.sent = append(c.sent, newDelivery("installation_repositories", c.host, payload{
		Action: action, selectionChange: &selectionChange{c.server.selection, added, removed},
		Installation: c.server.installationAt(c.address).Installation, Sender: user(developer),
	}))
}
