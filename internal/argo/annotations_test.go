package argo

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCheckMetadata(t *testing.T) {
	const freezes, warns, fine = "freezes", "warns", ""
	for _, c := range []struct {
		place                   Place
		label                   bool
		key, value, want, words string
	}{
		{OnSet, false, "deltaset.io/approved", "any text", fine, ""},
		{OnSet, false, "deltaset.io/brake", "10%", fine, ""},
		{OnSet, false, "deltaset.io/takes-from", "old, older", fine, ""},
		{InTemplate, false, "deltaset.io/paused", "true", fine, ""},
		{InTemplate, false, "deltaset.io/protected", "{{.keep}}", fine, ""},
		{InTemplate, false, "deltaset.io/{{.key}}", "true", fine, ""},
		{OnApplication, false, "deltaset.io/target", "", fine, ""},
		{OnApplication, true, "deltaset.io/set", "shop", fine, ""},
		{OnApplication, true, "deltaset.io/hub", "main", fine, ""},
		{OnSet, false, "dataset.io/url", "", fine, ""},
		{OnSet, false, "example.com/protected", "", fine, ""},
		{OnSet, false, "deltaset.example.com/url", "", fine, ""},
		{OnSet, true, "deltaset", "true", fine, ""},
		{OnSet, true, "deltaset-version", "1", fine, ""},

		{OnSet, false, "deltaset.io/pull-request", "", freezes, "did you mean deltaset.io/pull-requests?"},
		{OnSet, false, "deltaset.io/pull_requests", "", freezes, "deltaset.io/pull-requests?"},
		{OnSet, false, "deltaset.io/takesFrom", "", freezes, "deltaset.io/takes-from?"},
		{OnSet, false, "deltaset.io/break", "", freezes, "deltaset.io/brake?"},
		{OnSet, false, "deltaset.io/protection", "", freezes, "deltaset.io/protected?"},
		{OnSet, false, "DeltaSet.io/Paused", "", freezes, "deltaset.io/paused?"},
		{OnSet, false, "deltaset.io.protected", "", freezes, "deltaset.io/protected?"},
		{OnSet, false, "deltaset.com/protected", "", freezes, "deltaset.io/protected?"},
		{OnSet, false, "deltaset/protected", "", freezes, "deltaset.io/protected?"},
		{OnSet, false, "delta-set.io/protected", "", freezes, "deltaset.io/protected?"},
		{OnSet, false, "detlaset.io/pause", "", freezes, "deltaset.io/paused?"},
		{OnSet, false, "deltaset.io/targets", "", freezes, "deltaset.io/target, in spec.template.metadata.annotations?"},

		{OnSet, false, "deltaset.io/target", "asia", freezes, "move it to spec.template.metadata.annotations"},
		{InTemplate, false, "deltaset.io/pull-requests", "", freezes, "move it to the set's metadata.annotations"},
		{InTemplate, false, "deltaset.io/brake", "3", freezes, "the set's"},
		{InTemplate, false, "deltaset.io/takes-from", "old", freezes, "the set's"},
		{InTemplate, false, "deltaset.io/report", "comment", freezes, "the set's"},
		{InChildTemplate, false, "deltaset.io/protected", "true", freezes, "never used"},
		{OnSet, true, "deltaset.io/protected", "true", freezes, "a label has no effect"},
		{InTemplate, true, "deltaset.io/target", "asia", freezes, "a label has no effect"},
		{OnSet, false, "deltaset.io/url", "https://example.com", warns, "move it"},

		{OnSet, false, "deltaset.io/protected", "yes", freezes, "use true or false"},
		{OnSet, false, "deltaset.io/protected", "{{.keep}}", freezes, "use true or false"},
		{OnApplication, false, "deltaset.io/protected", "", freezes, "use true or false"},
		{OnSet, false, "deltaset.io/brake", "ten", freezes, "no limit"},
		{OnSet, false, "deltaset.io/takes-from", " ", freezes, "no set is named"},
		{OnSet, false, "deltaset.io/takes-from", "old,shop", freezes, "is this set"},
		{OnSet, false, "deltaset.io/takes-from", "argocd/old", freezes, "without the namespace"},
		{OnSet, false, "deltaset.io/paused", "yes", warns, "use true or false"},
		{OnSet, false, "deltaset.io/report", "status", warns, "use comment"},

		{OnSet, false, "deltaset.io/rollout", "", warns, "one of deltaset.io/paused"},
		{OnSet, false, "deltaset.io/brake-window", "", warns, "unknown annotation"},
		{InTemplate, true, "deltaset.io/team", "", warns, "unknown label"},
	} {
		meta := Metadata{Name: "shop", Annotations: map[string]string{c.key: c.value}}
		if c.label {
			meta.Labels, meta.Annotations = meta.Annotations, nil
		}
		faults := CheckMetadata(&meta, c.place)
		if c.want == fine {
			require.Empty(t, faults, c.key)
			continue
		}
		require.Len(t, faults, 1, "%+v", c)
		require.Equal(t, c.want == freezes, faults[0].Freezes, "%+v", c)
		require.Contains(t, faults[0].Message, c.words, "%+v", c)
	}
}

func TestALabelMayRepeatAnAnnotation(t *testing.T) {
	both := map[string]string{TargetAnnotation: "asia"}
	require.Empty(t, CheckMetadata(&Metadata{Labels: both, Annotations: both}, InTemplate))
}

func TestSoundMetadataIsCheckedWithoutAllocating(t *testing.T) {
	meta := &Metadata{
		Labels:      map[string]string{"app.kubernetes.io/name": "shop"},
		Annotations: map[string]string{"argocd.argoproj.io/sync-wave": "1", ProtectedAnnotation: "true", TargetAnnotation: "asia"},
	}
	require.Zero(t, testing.AllocsPerRun(10, func() { CheckMetadata(meta, OnApplication) }))
}
