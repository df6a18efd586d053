package desired

import (
	"cmp"
	"time"
)

// Cause is what led to a change: a webhook, or else a Trigger. The first release stored no Trigger.
type Cause struct {
	Delivery string    `json:"delivery"`
	Received time.Time `json:"received"`
	Replay   bool      `json:"replay,omitempty"`
	Trigger  Trigger   `json:"trigger,omitempty"`
}

// Live reports whether somebody is waiting for the change.
func (c Cause) Live() bool { return c.Delivery != "" && !c.Replay }

// Kind returns the trigger, whether or not that is a webhook.
func (c Cause) Kind() Trigger {
	switch {
	case c.Replay:
		return ByReplay
	case c.Delivery != "":
		return ByDelivery
	}
	return cmp.Or(c.Trigger, Unrecorded)
}

// A Trigger is a kind of cause, be it of a read or of a write.
type Trigger string

// The triggers. They are stored.
const (
	ByDelivery    Trigger = "delivery"
	ByReplay      Trigger = "replay"
	ByNewSet      Trigger = "first-evaluation"
	ByStart       Trigger = "start"
	ByEdit        Trigger = "edit"
	ByCluster     Trigger = "cluster"
	BySecret      Trigger = "secret"
	ByCheck       Trigger = "periodic-check"
	ByRefresh     Trigger = "refresh"
	ByIdleness    Trigger = "idle"
	ByDrift       Trigger = "drift"
	ByApproval    Trigger = "approval"
	BySetDeletion Trigger = "set-deleted"
	ByComment     Trigger = "comment"
	Unrecorded    Trigger = "unrecorded"
)

var triggerWords = map[Trigger]string{
	ByNewSet:      "the set's first evaluation",
	ByStart:       "a difference found at a start",
	ByEdit:        "an edit of the set",
	ByCluster:     "a change of a cluster or project",
	BySecret:      "a change of a Secret or ConfigMap",
	ByCheck:       "a periodic check",
	ByRefresh:     "a refresh",
	ByIdleness:    "the end of idleFor",
	ByDrift:       "a repair of drift",
	ByApproval:    "an approval",
	BySetDeletion: "the deletion of the set",
	ByComment:     "comments on pull requests",
	Unrecorded:    "a cause that was not recorded",
}

// Words names the trigger for people.
func (t Trigger) Words() string { return cmp.Or(triggerWords[t], string(t)) }
