//go:build shared

package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// TestValidatePublicSets needs manifests from public repositories, which are kept beside this one for their licences' sake.
func TestValidatePublicSets(t *testing.T) {
	manifests, err := filepath.Glob("../../../shared/public/applicationsets/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, manifests, "../shared/public/applicationsets is missing")
	for _, manifest := range manifests {
		fault := map[string]string{"04": "head_branch", "13": "context"}[filepath.Base(manifest)[:2]]
		if fault != "" {
			require.Contains(t, run(t, 1, "validate", manifest).stdout, fault)
		} else {
			run(t, 0, "validate", "--portable", "--argocd-has-token", manifest)
		}
	}
}
