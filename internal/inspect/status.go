package inspect

import (
	"slices"
	"strings"
	"time"

	"github.com/deltaset/deltaset/internal/desired"
)

// A Set is how one set is doing.
type Set struct {
	// Name is namespace/name.
	Name         string    `json:"name"`
	Applications int       `json:"applications"`
	Health       string    `json:"health"`
	Concerns     []Concern `json:"concerns,omitempty"`
	// Steps are those of its rollout.
	Steps []Step `json:"steps,omitempty"`
}

// NeedsPerson reports whether anything is wrong that will not end by itself.
func (s Set) NeedsPerson() bool {
	return slices.ContainsFunc(s.Concerns, func(c Concern) bool { return c.NeedsPerson })
}

// A Concern is something that is wrong with a set, or that it waits for.
type Concern struct {
	Kind    ConcernKind `json:"kind"`
	Message string      `json:"message"`
	// Since is absent where nobody knows.
	Since       time.Time `json:"since,omitzero"`
	NeedsPerson bool      `json:"needsPerson"`
	// Next is what to do about it, and Command does that.
	Next    string `json:"next,omitempty"`
	Command string `json:"command,omitempty"`
}

// A ConcernKind sorts concerns for programs.
type ConcernKind string

// The kinds of concern.
const (
	ErrorConcern       ConcernKind = "error"
	UnknownRowsConcern ConcernKind = "unknown-rows"
	HoldConcern        ConcernKind = "hold"
	PauseConcern       ConcernKind = "pause"
	RolloutConcern     ConcernKind = "rollout"
	TargetConcern      ConcernKind = "target"
	WaitConcern        ConcernKind = "waiting"
	WarningConcern     ConcernKind = "warning"
	NoAnswerConcern    ConcernKind = "no-answer"
)

// A Step is one of a rollout.
type Step struct {
	Applications int `json:"applications"`
	Finished     int `json:"finished"`
	UnderWay     int `json:"underWay"`
}

// A Quota is one of a credential's, as the forge last told it.
type Quota struct {
	Forge      string `json:"forge"`
	Credential string `json:"credential"`
	Resource   string `json:"resource,omitempty"`
	// Limit is zero where the forge names none.
	Limit     int64     `json:"limit,omitempty"`
	Remaining int64     `json:"remaining"`
	Reset     time.Time `json:"reset,omitzero"`
	AsOf      time.Time `json:"asOf,omitzero"`
	// Spent is of the last hour.
	Spent []Spending `json:"spent,omitempty"`
}

// Name names the quota for people.
func (q Quota) Name() string {
	return strings.TrimSuffix(q.Forge+", "+q.Credential+", "+q.Resource, ", ")
}

// Spending is what has been spent for one cause. A read that several sets share is counted once, under all their names.
type Spending struct {
	Sets    string          `json:"sets,omitempty"`
	Trigger desired.Trigger `json:"trigger"`
	Amount  int             `json:"amount"`
}
