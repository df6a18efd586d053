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
		if filepath.Base(manifest) == "06-loft-pr-gitea.yaml" {
			require.Regexp(t, `^.*: the provider gitea is not supported.*\nsets: 1, errors: 1,`, run(t, 1, "validate", manifest).stdout)
		} else {
			run(t, 0, "validate", "--portable", manifest)
		}
	}
}
