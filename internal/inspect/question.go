// Package inspect defines the questions that workers and the writer answer, and what the API makes of the answers.
package inspect

import "github.com/deltaset/deltaset/internal/desired"

// A Stage is who is asked.
type Stage string

// The stages that answer.
const (
	Workers Stage = "workers"
	Writer  Stage = "writer"
)

// A Topic is what a Question asks for.
type Topic string

// The topics.
const (
	// AboutSets asks for Sets. A worker gives only their names.
	AboutSets Topic = "sets"
	// AboutRows asks a worker for Rows, and the writer for what became of their Applications.
	AboutRows Topic = "rows"
	// AboutPulls asks a worker for the Notes of a set.
	AboutPulls Topic = "pulls"
	AboutQuota Topic = "quota"
)

// A Question costs no call to a forge or a cluster.
type Question struct {
	Topic Topic `json:"topic"`
	// Set, as namespace/name, and Subject, as `explain` takes it, each narrow the question.
	Set     string `json:"set,omitempty"`
	Subject string `json:"subject,omitempty"`
	// Show and Filter narrow a set's rows, of which Limit are wanted from Offset on.
	Show   Show   `json:"show,omitempty"`
	Filter string `json:"filter,omitempty"`
	Offset int    `json:"offset,omitempty"`
	Limit  int    `json:"limit,omitempty"`
	// Applications are those of the rows that the workers gave.
	Applications []Ref `json:"applications,omitempty"`
}

// Show chooses among a set's rows.
type Show string

// The choices. The default leaves out the pull requests that the set does not concern.
const (
	ShowDropped Show = "dropped"
	ShowFailed  Show = "failed"
	// ShowLeaving is for the Applications that no row gives any more.
	ShowLeaving Show = "leaving"
)

// A Ref names an Application of a set.
type Ref struct {
	Set string `json:"set"`
	desired.Key
}

// An Answer is that of one shard, or of the writer.
type Answer struct {
	Error string `json:"error,omitempty"`
	Sets  []Set  `json:"sets,omitempty"`
	// Rows are some of Total. The writer's are the Applications that have no row any more.
	Rows  []Row `json:"rows,omitempty"`
	Total int   `json:"total,omitempty"`
	// Because says why a set has no row about the subject.
	Because []string `json:"because,omitempty"`
	// Applications has an entry for each of the question's.
	Applications []Application `json:"applications,omitempty"`
	Notes        []PullNote    `json:"notes,omitempty"`
	// Process tells the Quotas of one process from those of another, since it may run several stages.
	Process string  `json:"process,omitempty"`
	Quotas  []Quota `json:"quotas,omitempty"`
}

// HasSets reports, of an answer about one set, whether it comes from the worker that has that set.
func (a Answer) HasSets() bool { return len(a.Sets) > 0 }
