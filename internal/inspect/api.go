package inspect

import (
	"strings"

	"github.com/deltaset/deltaset/internal/history"
)

// These are what the API answers. In each, Next is the cursor of the following page, if there is one.

// Missing says what an answer lacks, because a stage did not answer in time.
type Missing struct {
	Writer bool `json:"writer,omitempty"`
	// Workers says that some worker did not, and Sets are those of which none has spoken, be it for a long evaluation.
	Workers bool     `json:"workers,omitempty"`
	Sets    []string `json:"sets,omitempty"`
}

// Any reports whether anything is missing.
func (m Missing) Any() bool { return m.Writer || m.Workers || len(m.Sets) > 0 }

// Sentences says it for people.
func (m Missing) Sentences() (sentences []string) {
	if m.Writer {
		sentences = append(sentences, "the writer does not answer, so nothing is known of the Applications")
	}
	if len(m.Sets) > 0 {
		sentences = append(sentences, "no worker answers for these sets: "+strings.Join(m.Sets, ", "))
	} else if m.Workers {
		sentences = append(sentences, "a worker does not answer")
	}
	return sentences
}

// Status is how the sets are doing. Those that need a person come first.
type Status struct {
	Sets []Set `json:"sets"`
	// Total and NeedPerson count the sets of all pages.
	Total      int     `json:"total"`
	NeedPerson int     `json:"needPerson"`
	Missing    Missing `json:"missing,omitzero"`
	Next       string  `json:"next,omitempty"`
}

// Rows are those of a set, or those that are about a subject.
type Rows struct {
	Rows  []Row `json:"rows"`
	Total int   `json:"total"`
	// Because says why there are none.
	Because []string `json:"because,omitempty"`
	Missing Missing  `json:"missing,omitzero"`
	Next    string   `json:"next,omitempty"`
}

// History is newest first.
type History struct {
	Entries []history.Entry `json:"entries"`
	Next    string          `json:"next,omitempty"`
}

// Quotas are those of every credential.
type Quotas struct {
	Quotas  []Quota `json:"quotas"`
	Missing Missing `json:"missing,omitzero"`
	Next    string  `json:"next,omitempty"`
}
