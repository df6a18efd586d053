package writer

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/guard"
	"github.com/deltaset/deltaset/internal/plan"
)

// A set's status costs time in proportion to the set, so it is batched and stays off the path of an event.
const (
	statusWriters = 16
	statusDelay   = 100 * time.Millisecond
	// During a bulk change, the list of resources is written only this often.
	busyResourcesInterval = 30 * time.Second
)

// inTargetMessage begins the health message of a resource in a target, since the schema has no other place for that.
const inTargetMessage = "in the target "

type statusState struct {
	statusDue bool
	// conditions are those of the last update.
	conditions []argo.Condition
	// resourcesStale says that Applications came, went or changed their health since resourcesAt.
	resourcesStale bool
	resourcesAt    time.Time
	shownLabels    []string
	// sentHealth is remembered since the CRDs of older releases of Argo CD drop the field.
	sentHealth argo.Health
}

func (w *writer) scheduleStatus(s *setState) {
	if !s.statusDue {
		s.statusDue = true
		w.statusAfter(s, statusDelay)
	}
}

func (w *writer) statusAfter(s *setState, delay time.Duration) {
	w.statuses.AddAfter(objectName{s.rules.Set.Namespace, s.rules.Set.Name}, delay)
}

// A snapshot is what is to be shown of a set, copied under the lock. Each part is nil if it needs no update.
type snapshot struct {
	set        *argo.Set
	conditions []argo.Condition
	health     *argo.Health
	resources  map[desired.Key]*plan.Live
	rollout    *plan.RolloutStatus
	metadata   []byte
	pulls      *pullSnapshot
}

// updateStatus sweeps a set's deletions, and brings its status, metadata, metrics and comments up to date.
func (w *writer) updateStatus(ctx context.Context, name objectName) error {
	var s *setState
	err := guard.Run(w.Log, func() error {
		var shown snapshot
		s, shown = w.takeSnapshot(name)
		if s == nil || ctx.Err() != nil {
			return nil
		}
		w.Queue.Announce(shown.set.Key())
		defer w.comment(ctx, s, shown.set, shown.pulls)
		switch status := w.statusPatch(shown); {
		case w.DryRun:
		case status != nil: // a new status brings a new version, and with it another update
			return w.Sets.Patch(ctx, shown.set, status, "status")
		case shown.metadata != nil:
			return w.Sets.Patch(ctx, shown.set, shown.metadata)
		}
		return nil
	})
	if err == nil || apierrors.IsNotFound(err) {
		return nil
	}
	if !apierrors.IsConflict(err) && ctx.Err() == nil {
		w.Log.Warn().Err(err).Str("set", name.namespace+"/"+name.name).Msg("could not update the set")
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if s != nil {
		s.resourcesStale, s.rolloutStale, s.sentHealth = true, true, argo.Health{}
	}
	return err
}

func (w *writer) takeSnapshot(name objectName) (s *setState, shown snapshot) {
	w.mu.Lock()
	defer w.mu.Unlock()
	s = w.byName[name]
	if s != nil {
		s.statusDue = false
	}
	if s == nil || !w.caughtUp || !w.knows(w.targets[""], name.namespace) {
		return nil, shown
	}
	w.sweepIfDue(s)
	set := s.rules.Set
	shown = snapshot{set: set, metadata: w.metadataPatch(s), pulls: w.snapshotPulls(s)}
	if set.DeletionTimestamp == nil {
		if s.resourcesAt.IsZero() {
			s.conditions, s.resourcesAt = set.Status.Conditions, w.Clock.Now()
		}
		var progress argo.Condition
		progress, shown.rollout = w.snapshotRollout(s)
		w.watchProgress(s, progress)
		atRest := w.updateConditions(s, progress)
		if !slices.EqualFunc(s.conditions, set.Status.Conditions, sameCondition) {
			shown.conditions = append([]argo.Condition{}, s.conditions...)
		}
		shown.resources = w.snapshotResources(s, atRest, shown.conditions != nil)
	} else {
		shown.conditions = w.deleteNext(s)
	}
	concerns := w.concerns(s)
	health := healthOf(s.conditions, concerns)
	isNew := health != set.Status.Health && health != s.sentHealth && len(s.conditions) > 0
	if set.DeletionTimestamp == nil && (isNew || shown.conditions != nil) {
		shown.health, s.sentHealth = &health, health
	} else if shown.conditions != nil {
		shown.health = new(healthOf(shown.conditions, nil))
	}
	w.updateMetrics(s, concerns)
	return s, shown
}

// listPause is the rest between two writes of a list, each of which the API server and every watcher go through whole.
func listPause(s *setState) time.Duration {
	return time.Duration(min(len(s.ledger.Entries), 5000)) * 2 * time.Millisecond
}

func (w *writer) snapshotResources(s *setState, atRest, writingAnyway bool) map[desired.Key]*plan.Live {
	if !s.resourcesStale {
		return nil
	}
	pause := listPause(s)
	if !atRest {
		pause = busyResourcesInterval
	}
	if left := pause - w.Clock.Since(s.resourcesAt); left > 0 && (!writingAnyway || !atRest) {
		w.statusAfter(s, left)
		return nil
	}
	s.resourcesStale, s.resourcesAt = false, w.Clock.Now()
	owned := make(map[desired.Key]*plan.Live, w.countOwned(s))
	for _, shown := range s.rules.Set.Status.Resources {
		name, inTarget := strings.CutPrefix(shown.Health.Message, inTargetMessage)
		if t := w.targets[name]; inTarget && t != nil && !t.listed(shown.Namespace) { // out of sight is not gone
			last := &plan.Live{}
			last.Status.Sync.Status, last.Status.Health.Status = shown.Status, shown.Health.Status
			owned[desired.Key{Target: name, Name: shown.Name}] = last
		}
	}
	for _, t := range w.targets {
		for name, live := range t.ownedBy(s.rules.Set) {
			owned[desired.Key{Target: t.name, Name: name}] = live
		}
	}
	return owned
}

// statusPatch returns the patch, if any, that brings a set's status up to date.
func (w *writer) statusPatch(shown snapshot) []byte {
	set, status := shown.set, map[string]any{}
	if shown.conditions != nil {
		status["conditions"] = shown.conditions
	}
	if shown.health != nil {
		status["health"] = shown.health
	}
	var resources []argo.Resource
	for _, key := range slices.SortedFunc(maps.Keys(shown.resources), desired.Key.Compare) {
		if len(resources) == w.MaxResources && w.MaxResources > 0 {
			break
		}
		status := shown.resources[key].Status
		resource := argo.Resource{
			Group: argo.Group, Version: "v1alpha1", Kind: argo.KindApplication, Namespace: set.Namespace, Name: key.Name,
			Status: status.Sync.Status, Health: argo.Health{Status: status.Health.Status},
		}
		if key.Target != "" {
			resource.Health.Message = inTargetMessage + key.Target
		}
		resources = append(resources, resource)
	}
	same := len(shown.resources) == set.Status.ResourcesCount && slices.Equal(resources, set.Status.Resources)
	if shown.resources != nil && !same {
		status["resources"], status["resourcesCount"] = resources, len(shown.resources)
	} else {
		resources = set.Status.Resources
	}
	if entries := changedEntries(set, shown.rollout, resources); entries != nil {
		status["applicationStatus"] = entries
	}
	if len(status) == 0 {
		return nil
	}
	patch, _ := json.Marshal(map[string]any{"metadata": map[string]any{"uid": set.UID}, "status": status})
	return patch
}
