package diff

import (
	"github.com/deltaset/deltaset/internal/history"
	"github.com/deltaset/deltaset/internal/plan"
)

// Actions of a Change.
const (
	Create = "create"
	Update = "update"
	// Move gives an Application to another set. Its UID and its workloads stay.
	Move = "move"
	// Replace deletes an Application once another, with a new name, deploys the same.
	Replace = "replace"
	Delete  = "delete"
	// Recreate deletes an Application with its set, after which another set makes it again.
	Recreate = "recreate"
)

// A Change is what would be done to one Application.
type Change struct {
	Action string `json:"action"`
	// Set gives the Application afterwards or, if none does, owns it now. From is the one that it leaves.
	Set       string `json:"set,omitempty"`
	From      string `json:"from,omitempty"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Target    string `json:"target,omitempty"`
	// Step is where the set's rollout syncs it: from 1, or -1 if no step fits.
	Step int `json:"step,omitempty"`
	// ReplacedBy names the Applications that take its place.
	ReplacedBy []string `json:"replacedBy,omitempty"`
	// KeepsWorkloads says that a deletion is known to leave the workloads running.
	KeepsWorkloads bool `json:"keepsWorkloads,omitempty"`
	// Held is why the change would wait for a person: for an approval, or for the end of a pause.
	Held plan.Reason `json:"held,omitempty"`
	// Waits is why it would wait for something that comes by itself.
	Waits plan.Reason `json:"waits,omitempty"`
	// Advice is a sentence for people. Many changes may have the same.
	Advice string          `json:"advice,omitempty"`
	Fields []history.Field `json:"fields,omitempty"`
}

// Deletes reports whether the Application would go, now or once nothing keeps it.
func (c Change) Deletes() bool {
	return c.Action == Delete || c.Action == Replace || c.Action == Recreate
}

// Paused reports whether what holds the change is a pause.
func (c Change) Paused() bool { return c.Held.IsPause() }
