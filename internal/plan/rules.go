package plan

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
)

// Settings are the controller's flags that bear on writing.
type Settings struct {
	// Policy is sync, create-only, create-update or create-delete. Empty means sync.
	Policy string
	// PolicyOverride lets a set's applicationsSync win over Policy.
	PolicyOverride                        bool
	PreservedAnnotations, PreservedLabels []string
	// The brake holds deletions once those within brakeWindow pass both BrakeCount and BrakePercent of the set.
	BrakeCount, BrakePercent int
	// DeletionDelay is how long an Application outlives its row, for another set to take it or the row to come back.
	DeletionDelay time.Duration
}

// Rules are how one version of a set writes.
type Rules struct {
	Set                  *argo.Set
	MayUpdate, MayDelete bool

	settings            Settings
	annotations, labels []string
	ignores             []ignoreRule
	// ignoreErr is why the ignore rules cannot be used. It stops updates, not creation.
	ignoreErr  error
	statusHold Hold
	takesFrom  []string
	// ownBrake is nil for a set that goes by the settings.
	ownBrake *argo.Brake
}

// NewRules returns the rules of a set.
func NewRules(set *argo.Set, settings Settings) *Rules {
	policy := settings.Policy
	if own := set.Spec.SyncPolicy.ApplicationsSync; own != nil && settings.PolicyOverride {
		policy = *own
	} else if policy == "" {
		policy = "sync"
	}
	r := &Rules{
		Set: set, settings: settings, statusHold: HoldOf(set), takesFrom: set.TakesFrom(),
		MayUpdate: policy == "sync" || policy == "create-update",
		MayDelete: policy == "sync" || policy == "create-delete",
		labels:    slices.Concat(set.Spec.PreservedFields.Labels, settings.PreservedLabels),
		annotations: slices.Concat(set.Spec.PreservedFields.Annotations, settings.PreservedAnnotations,
			[]string{"notified.notifications.argoproj.io", argo.RefreshApplicationAnnotation, "argocd.argoproj.io/hydrate"}),
	}
	if value, given := set.Annotations[argo.BrakeAnnotation]; given {
		own, _ := argo.ParseBrake(value) // one that cannot be read holds every deletion
		r.ownBrake = &own
	}
	r.ignores, r.ignoreErr = compileIgnores(set.Spec.IgnoreApplicationDifferences)
	return r
}

// A Change is one write. The zero Change is none.
type Change struct {
	// Create is the new Application, or else Patch is a merge patch that holds only for the version that was seen.
	Create *Live
	Patch  []byte
	// Adopts says that the Patch takes over an Application that the set did not own.
	Adopts bool
}

// None reports whether there is nothing to write.
func (c Change) None() bool { return c.Create == nil && c.Patch == nil }

// Paused returns the pause, if any, that keeps the set from writing an Application.
func (r *Rules) Paused(seen Seen) Reason {
	switch {
	case Paused(&r.Set.ObjectMeta) || seen.From.Rules != nil && Paused(&seen.From.Set.ObjectMeta):
		return SetPaused
	case seen.Live != nil && Paused(&seen.Live.ObjectMeta):
		return ApplicationPaused
	}
	return ""
}

// Plan returns what makes an Application agree with a desired record.
func (r *Rules) Plan(record *desired.Record, seen Seen, now time.Time) (Change, error) {
	if err := r.checkOwner(seen); err != nil || r.Paused(seen) != "" {
		return Change{}, err
	}
	return r.planUnpaused(record, seen, now)
}

func (r *Rules) checkOwner(seen Seen) error {
	if seen.Live == nil || seen.Live.Terminating() || seen.Moving || seen.TakenBy != "" {
		return nil
	}
	switch owner, other := seen.Ownership.Owner(seen.Live); {
	case other:
		return errors.New("something else controls an Application of this name; rename one of them")
	case owner != "" && owner != seen.Ownership.SetName(r.Set):
		return fmt.Errorf("the ApplicationSet %s owns an Application of this name; rename one of them or, to move it, "+
			"drop its row there or give this set the annotation %s: %[1]s", owner, argo.TakesFromAnnotation)
	}
	return nil
}

func (r *Rules) planUnpaused(record *desired.Record, seen Seen, now time.Time) (Change, error) {
	var want argo.Application
	if err := json.Unmarshal(record.ApplicationJSON(), &want); err != nil {
		return Change{}, err
	}
	ours := seen.Ownership.Owns(r.Set, seen.Live)
	switch {
	case seen.TakenBy != "":
		return Change{}, nil
	case seen.Live == nil:
		return Change{Create: r.owned(want, seen)}, nil
	case seen.Live.Terminating():
		return Change{}, nil // it is created again once it has gone
	case ours && !r.MayUpdate:
		return Change{}, nil
	case r.ignoreErr != nil:
		return Change{}, r.ignoreErr
	}
	patch, err := r.patch(want, seen, now)
	return Change{Patch: patch, Adopts: patch != nil && !ours}, err
}

// owned returns an Application as it is written: with this set as its only one, beside any other owners.
func (r *Rules) owned(app argo.Application, seen Seen) *Live {
	out, owner := document(app, nil), ""
	if seen.Live != nil {
		out.OwnerReferences = slices.Clone(seen.Live.OwnerReferences)
		owner, _ = seen.Ownership.Owner(seen.Live)
	}
	if seen.Ownership != "" {
		out.Labels = with(maps.Clone(out.Labels), argo.SetLabel, seen.Ownership.SetName(r.Set))
		out.Labels[argo.HubLabel] = string(seen.Ownership)
	} else if i := slices.IndexFunc(out.OwnerReferences, refersTo(cmp.Or(owner, r.Set.Name))); i >= 0 {
		out.OwnerReferences[i] = OwnerReference(r.Set)
	} else {
		out.OwnerReferences = append(out.OwnerReferences, OwnerReference(r.Set))
	}
	return out
}

func document(app argo.Application, owners []metav1.OwnerReference) *Live {
	spec, _ := json.Marshal(app.Spec) // it was decoded into this type
	m := app.Metadata
	return &Live{
		TypeMeta: metav1.TypeMeta{APIVersion: argo.APIVersion, Kind: argo.KindApplication}, Spec: Spec{Raw: spec},
		ObjectMeta: metav1.ObjectMeta{
			Name: m.Name, Namespace: m.Namespace, Labels: m.Labels, Annotations: m.Annotations,
			Finalizers: m.Finalizers, OwnerReferences: owners,
		},
	}
}

func with(entries map[string]string, key, value string) map[string]string {
	if entries == nil {
		entries = map[string]string{}
	}
	entries[key] = value
	return entries
}

func (r *Rules) patch(want argo.Application, seen Seen, now time.Time) ([]byte, error) {
	live := seen.Live
	have := argo.Application{Metadata: argo.Metadata{
		Name: live.Name, Namespace: live.Namespace,
		Labels: live.Labels, Annotations: live.Annotations, Finalizers: live.Finalizers,
	}}
	// Fields that we do not know are left out of the comparison, and so they stay.
	if err := json.Unmarshal(live.Spec.Raw, &have.Spec); err != nil && len(live.Spec.Raw) > 0 {
		return nil, fmt.Errorf("the live Application's spec is unreadable: %w", err)
	}
	have.Spec = have.Spec.Normalized()
	r.preserve(&want.Metadata, live)
	want, err := r.keepIgnored(have, want, now)
	if err != nil {
		return nil, err
	}
	before, _ := json.Marshal(document(have, live.OwnerReferences))
	after, _ := json.Marshal(r.owned(want, seen))
	if bytes.Equal(before, after) {
		return nil, nil
	}
	patch, err := jsonpatch.CreateMergePatch(before, after)
	if err != nil {
		return nil, err
	}
	// Normalising hides empty blocks, so the patch may ask only for what is there.
	whole, _ := json.Marshal(live)
	patched, err := jsonpatch.MergePatch(whole, patch)
	if err != nil {
		return nil, err
	}
	// Not jsonpatch.Equal, which panics on a null in a list.
	if effect, err := jsonpatch.CreateMergePatch(whole, patched); err != nil || string(effect) == "{}" {
		return nil, err
	}
	return jsonpatch.MergeMergePatches(patch, MetadataPatch(&live.ObjectMeta, "name", live.Name))
}

func (r *Rules) preserve(want *argo.Metadata, live *Live) {
	for _, key := range r.annotations {
		if value, has := live.Annotations[key]; has {
			want.Annotations = with(want.Annotations, key, value)
		}
	}
	for _, key := range r.labels {
		if value, has := live.Labels[key]; has {
			want.Labels = with(want.Labels, key, value)
		}
	}
	for _, hook := range hookFinalizers {
		for _, finalizer := range live.Finalizers {
			if strings.HasPrefix(finalizer, hook) && !slices.Contains(want.Finalizers, finalizer) {
				want.Finalizers = append(want.Finalizers, finalizer)
			}
		}
	}
}
