package k8s_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/server/connect"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
)

func TestAKubeconfigSignsInWithOIDC(t *testing.T) {
	t.Parallel()
	kube := kubetest.Shared(t)
	for _, writable := range []bool{true, false} {
		path, before := filepath.Join(t.TempDir(), "kubeconfig"), kube.OIDC(t).Kubeconfig(t, "someone")
		require.NoError(t, os.WriteFile(path, before, 0o600))
		if !writable {
			require.NoError(t, os.Mkdir(path+".lock", 0o700)) // file modes do not stop root
		}
		cluster, err := (&connect.Kube{Kubeconfig: path}).Connect(zerolog.Nop())
		require.NoError(t, err)
		require.NoError(t, cluster.Load(t.Context(), inputs.NewStore("argocd", false)))
		after, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Equal(t, writable, string(after) != string(before), "the new refresh token is saved, for kubectl too")
	}
}
