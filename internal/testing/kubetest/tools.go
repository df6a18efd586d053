package kubetest

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/require"
)

const (
	assetsVariable   = "KUBEBUILDER_ASSETS"
	setupEnvtest     = "sigs.k8s.io/controller-runtime/tools/setup-envtest@v0.25.3"
	helmModule       = "helm.sh/helm/v3/cmd/helm@v3.19.0"
	promtoolModule   = "github.com/prometheus/prometheus/cmd/promtool@v0.316.0"
	actionlintModule = "github.com/rhysd/actionlint/cmd/actionlint@v1.7.12"
	// kubernetesRelease is a minor and patch version. Kubernetes has it after v1, and its libraries after v0.
	kubernetesRelease = "36.1"
)

// installers has the conda-forge packages of each program that Tool can install, and the way to build it with Go.
var installers = map[string]struct {
	condaPackages string
	build         func(dir string) error
}{
	"helm":            {"kubernetes-helm", goInstall(helmModule)},
	controllerManager: {"kubernetes-server", buildControllerManager},
	"gitea":           {"gitea", needsConda},
	"actionlint":      {"actionlint", goInstall(actionlintModule)},
	"shellcheck":      {"shellcheck", needsConda},
	"buildah":         {"buildah netavark", needsConda},
	"promtool":        {"", installPromtool}, // conda-forge's prometheus has only the server
}

func needsConda(string) error { return errors.New("micromamba is not on PATH") }

// Tool returns the path of a program. It looks in KUBEBUILDER_ASSETS and on PATH, and else
// installs one of installers in the user's cache, with micromamba or, where it can, with Go.
func Tool(t testing.TB, name string) string {
	t.Helper()
	if assets := os.Getenv(assetsVariable); assets != "" && installed(filepath.Join(assets, name)) {
		return filepath.Join(assets, name)
	}
	if path, err := exec.LookPath(name); err == nil {
		return path
	}
	installer, known := installers[name]
	require.True(t, known, "%s is not on PATH", name)
	bin, err := once(name, func(dir string) (string, error) {
		if installer.condaPackages != "" && installed("micromamba") {
			return conda(dir, strings.Fields(installer.condaPackages)...)
		}
		return dir, installer.build(dir)
	})
	require.NoError(t, err, "install %s, and put it on PATH", name)
	return filepath.Join(bin, name)
}

func goInstall(module string) func(dir string) error {
	return func(dir string) error {
		install := exec.Command("go", "install", module)
		install.Env = append(os.Environ(), "GOBIN="+dir)
		_, err := output(install)
		return err
	}
}

// installPromtool unpacks the package of Debian or Ubuntu, which needs no root. Go takes minutes to build it.
func installPromtool(dir string) error {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	unpack := exec.Command("sh", "-c", `(apt-get download promtool || apt-get download prometheus) &&
		dpkg-deb --fsys-tarfile *.deb | tar -x --strip-components 3 ./usr/bin/promtool && rm *.deb`)
	unpack.Dir = dir
	if unpack.Run() == nil {
		return nil
	}
	return goInstall(promtoolModule)(dir)
}

// buildControllerManager takes minutes. `go install` refuses Kubernetes, which requires its libraries at v0.0.0 and
// replaces them with folders, so a module made for the purpose replaces them with their published versions.
func buildControllerManager(dir string) error {
	const module = "k8s.io/kubernetes"
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	goCommand := func(args ...string) (string, error) {
		cmd := exec.Command("go", args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off")
		return output(cmd)
	}
	path, err := goCommand("list", "-m", "-f", "{{.GoMod}}", module+"@v1."+kubernetesRelease)
	if err != nil {
		return err
	}
	theirs, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	ours := fmt.Appendf(nil, "module build\nrequire %s v1.%s\n", module, kubernetesRelease)
	for _, library := range regexp.MustCompile(`(\S+) => \./staging/`).FindAllSubmatch(theirs, -1) {
		ours = fmt.Appendf(ours, "replace %s => %[1]s v0.%s\n", library[1], kubernetesRelease)
	}
	if err := os.WriteFile(filepath.Join(dir, "go.mod"), ours, 0o600); err != nil {
		return err
	}
	_, err = goCommand("build", "-mod=mod", "-buildvcs=false", module+"/cmd/"+controllerManager)
	return err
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
