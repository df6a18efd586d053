package kubetest

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/require"
)

const (
	assetsVariable = "KUBEBUILDER_ASSETS"
	setupEnvtest   = "sigs.k8s.io/controller-runtime/tools/setup-envtest@v0.25.3"
	helmModule     = "helm.sh/helm/v3/cmd/helm@v3.19.0"
)

// Tool returns the path of a program. It looks in KUBEBUILDER_ASSETS and on
// PATH, and else installs helm in the user's cache, with micromamba or with Go.
func Tool(t testing.TB, name string) string {
	t.Helper()
	if assets := os.Getenv(assetsVariable); assets != "" && installed(filepath.Join(assets, name)) {
		return filepath.Join(assets, name)
	}
	if path, err := exec.LookPath(name); err == nil {
		return path
	}
	require.True(t, name == "helm", "%s is not on PATH", name)
	bin, err := once(name, func(dir string) (string, error) {
		if installed("micromamba") {
			return conda(dir, "kubernetes-helm")
		}
		install := exec.Command("go", "install", helmModule)
		install.Env = append(os.Environ(), "GOBIN="+dir)
		_, err := output(install)
		return dir, err
	})
	require.NoError(t, err, "install %s, or put it on PATH", name)
	return filepath.Join(bin, name)
}

// serverDir returns the directory that holds etcd and kube-apiserver.
func serverDir() (string, error) {
	if assets := os.Getenv(assetsVariable); assets != "" {
		return assets, nil
	}
	return once("kube-apiserver", func(dir string) (string, error) {
		if installed("micromamba") {
			return conda(dir, "kubernetes-server", "etcd")
		}
		return output(exec.Command("go", "run", setupEnvtest, "use", "-p", "path"))
	})
}

// once installs a program unless an earlier run did, and returns its directory.
// The lock is for test packages, which run as parallel processes.
func once(program string, install func(dir string) (bin string, err error)) (string, error) {
	cache, err := os.UserCacheDir()
	dir := filepath.Join(cache, "deltaset", program)
	if err = cmp.Or(err, os.MkdirAll(filepath.Dir(dir), 0o750)); err != nil {
		return "", err
	}
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()

	pathFile := dir + ".path"
	if bin, err := os.ReadFile(pathFile); err == nil && installed(filepath.Join(string(bin), program)) {
		return string(bin), nil
	}
	if err := os.RemoveAll(dir); err != nil { // what an interrupted run left
		return "", err
	}
	bin, err := install(dir)
	if err != nil {
		return "", err
	}
	return bin, os.WriteFile(pathFile, []byte(bin), 0o600)
}

func conda(prefix string, packages ...string) (bin string, err error) {
	args := append([]string{"create", "-y", "-p", prefix, "-c", "conda-forge"}, packages...)
	_, err = output(exec.Command("micromamba", args...))
	return filepath.Join(prefix, "bin"), err
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

func output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, exit.Stderr)
	}
	return strings.TrimSpace(string(out)), err
}
