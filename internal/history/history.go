// Package history defines what is kept of each write, and of each step of an event.
// See docs/reliability.md before changing a type.
package history

import (
	"fmt"
	"time"

	"github.com/deltaset/deltaset/internal/desired"
)

// An Action is what was done to an Application.
type Action string

// The actions. Held and Released are of its deletion, and Moved is from one set to another.
const (
	Created  Action = "created"
	Updated  Action = "updated"
	Moved    Action = "moved"
	Held     Action = "held"
	Released Action = "released"
	Deleted  Action = "deleted"
)

// An Entry is one thing that was done to an Application.
type Entry struct {
	Time time.Time `json:"time"`
	// Set is namespace/name, and Application has its target, if any, before a colon.
	Set         string `json:"set"`
	Application string `json:"application"`
	Action      Action `json:"action"`
	// Detail is the set that it came from, or the reason for a hold or a deletion.
	Detail string  `json:"detail,omitempty"`
	Cause  Cause   `json:"cause"`
	Fields []Field `json:"fields,omitempty"`
	// FieldsOmitted counts those that are too many to keep.
	FieldsOmitted int `json:"fieldsOmitted,omitempty"`
}

// A Cause is what led to a change.
type Cause struct {
	Trigger  desired.Trigger `json:"trigger"`
	Delivery string          `json:"delivery,omitempty"`
	Received time.Time       `json:"received,omitzero"`
	// Pull, as owner/name#number, and Commit are those of the Application's row.
	Pull   string `json:"pull,omitempty"`
	Commit string `json:"commit,omitempty"`
}

// CauseOf returns what led to a record.
func CauseOf(record *desired.Record) Cause {
	from, origin := record.Cause, record.Origin
	cause := Cause{Trigger: from.Kind(), Delivery: from.Delivery, Received: from.Received, Commit: origin.Commit}
	if origin.Pull.Number != 0 {
		cause.Pull = origin.Pull.String()
	}
	if !record.State.Wanted() {
		cause.Commit = "" // it is the last one that had the row
	}
	return cause
}

func (c Cause) String() string {
	text := c.Trigger.Words()
	switch {
	case c.Delivery == "" && c.Trigger == desired.ByDelivery:
		text = "one of several deliveries that were evaluated together"
	case c.Trigger == desired.ByDelivery || c.Trigger == desired.ByReplay:
		text += " " + c.Delivery
	case c.Delivery != "":
		text += ", after delivery " + c.Delivery
	}
	if c.Pull != "" {
		text += ", " + c.Pull
	}
	if c.Commit != "" {
		text += fmt.Sprintf(", commit %.7s", c.Commit)
	}
	return text
}

// A Step is one piece of the work that an event led to.
type Step struct {
	Delivery string `json:"delivery"`
	Verb     Verb   `json:"verb"`
	// What is the fact that was read, the rows that were rendered, or the Application that was written.
	What  string        `json:"what"`
	Set   string        `json:"set,omitempty"`
	Began time.Time     `json:"began"`
	Took  time.Duration `json:"nanoseconds"`
}

// A Verb is the kind of a Step.
type Verb string

// The verbs.
const (
	Read     Verb = "read"
	Rendered Verb = "rendered"
	Wrote    Verb = "wrote"
)
