package e2e

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/testing/fakeforge"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

// imageUser is also the chart's runAsUser and fsGroup.
const imageUser = 65532

// An unpackedImage is what the Dockerfile gives.
type unpackedImage struct {
	root   string
	Config struct {
		User            string
		Env, Entrypoint []string
	}
}

// outputOf has no time limit, since a build on a cold cache takes minutes.
func outputOf(t *testing.T, program string, args ...string) string {
	t.Helper()
	var log strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stderr = &log
	out, err := cmd.Output()
	require.NoError(t, err, "%s\n%s\n%s", cmd, out, &log)
	return strings.TrimSpace(string(out))
}

// buildImage runs the Dockerfile as it is. Nothing can be pulled, so the golang image is a stand-in: this machine's
// shell, Go and caches, with authority as its one CA certificate.
func buildImage(t *testing.T, authority []byte) unpackedImage {
	t.Helper()
	dir := t.TempDir()
	outputOf(t, "go", "mod", "download")
	goEnv := strings.Split(outputOf(t, "go", "env", "GOROOT", "GOMODCACHE", "GOCACHE"), "\n")
	goImage := "golang:" + strings.TrimPrefix(version.Lang("go"+outputOf(t, "go", "list", "-m", "-f", "{{.GoVersion}}")), "go")
	standIn := filepath.Join(dir, "golang")
	require.NoError(t, os.Mkdir(standIn, 0o700))
	for name, content := range map[string]string{
		"authority": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: authority})),
		// buildah wants netavark even though it sets up no network. This is where conda-forge puts it.
		"containers.conf": "[engine]\nhelper_binaries_dir = ['$BINDIR/../lib/podman', {append = true}]",
		"policy.json":     `{"default": [{"type": "insecureAcceptAnything"}]}`,
		"Dockerfile": `FROM scratch
COPY --chmod=644 authority /etc/ssl/certs/ca-certificates.crt
WORKDIR /tmp
ENV PATH=/goroot/bin GOMODCACHE=/gomodcache GOCACHE=/gocache GOPROXY=off`,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(standIn, name), []byte(content), 0o600))
	}

	// In namespaces that are made for it, buildah needs neither root nor newuidmap, and shares no lock with other users.
	tool := kubetest.Tool(t, "buildah")
	program := []string{
		"--map-root-user", "--mount", "sh", "-c", `mount -t tmpfs none /run && mkdir /run/lock && exec env "$@"`, "-",
		"CONTAINERS_CONF=" + filepath.Join(standIn, "containers.conf"),
		"PATH=" + os.Getenv("PATH") + ":" + filepath.Dir(tool), // for runc
		tool, "--root", filepath.Join(dir, "store"), "--runroot", filepath.Join(dir, "run"), "--storage-driver", "vfs",
	}
	buildah := func(args ...string) string { return outputOf(t, "unshare", slices.Concat(program, args)...) }
	t.Cleanup(func() { chmodAll(t, dir, func(mode fs.FileMode) fs.FileMode { return mode | 0o700 }) }) // or only root could remove it
	build := []string{"build", "--isolation", "rootless", "--network", "none", "--pull=never", "--signature-policy", filepath.Join(standIn, "policy.json")}
	buildah(append(build, "--tag", "localhost/stand-in", standIn)...)
	build = append(build, "--build-context", goImage+"=container-image://localhost/stand-in")
	// buildah's own limits can be higher than this process may set.
	for name, resource := range map[string]int{"nofile": unix.RLIMIT_NOFILE, "nproc": unix.RLIMIT_NPROC} {
		var limit unix.Rlimit
		require.NoError(t, unix.Getrlimit(resource, &limit))
		build = append(build, "--ulimit", fmt.Sprintf("%s=%d", name, int64(limit.Max)))
	}
	for _, volume := range []string{goEnv[0] + ":/goroot:ro", goEnv[1] + ":/gomodcache:ro", goEnv[2] + ":/gocache"} {
		build = append(build, "--volume", volume)
	}
	for _, system := range []string{"/bin", "/lib", "/lib64", "/usr"} {
		if target, err := filepath.EvalSymlinks(system); err == nil {
			build = append(build, "--volume", target+":"+system+":ro")
		}
	}
	image := unpackedImage{root: filepath.Join(dir, "root")}
	buildah(append(build, "--build-arg", "VERSION=1.2.3", "--tag", "localhost/deltaset", "--output", image.root, "..")...)
	require.NoError(t, json.Unmarshal([]byte(buildah("inspect", "--type", "image", "--format", `{{printf "%s" .Config}}`, "localhost/deltaset")), &image))
	return image
}

func chmodAll(t *testing.T, dir string, change func(fs.FileMode) fs.FileMode) {
	t.Helper()
	require.NoError(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.Mode()&fs.ModeSymlink != 0 {
			return err
		}
		return os.Chmod(path, change(info.Mode().Perm()))
	}))
}

// mount gives the image folders that its user may write to, and leaves it the rights of others everywhere else.
func (image unpackedImage) mount(t *testing.T, volumes ...string) {
	t.Helper()
	for _, volume := range volumes {
		require.NoError(t, os.MkdirAll(filepath.Join(image.root, volume), 0o755))
		require.NoError(t, os.Chmod(filepath.Join(image.root, volume), 0o777))
	}
	// A container's root is open to all, whatever folder it was unpacked in.
	require.NoError(t, os.Chmod(image.root, 0o755))
	// In a user namespace the image's user owns these files, so the owner gets no more than others have.
	chmodAll(t, image.root, func(mode fs.FileMode) fs.FileMode { return mode & 0o007 * 0o111 })
}

// command runs the entry point inside the image. Only root can change its user; anyone else maps theirs to it.
func (image unpackedImage) command(args ...string) proctest.Command {
	become := []string{fmt.Sprint("--map-user=", imageUser), fmt.Sprint("--map-group=", imageUser)}
	if os.Getuid() == 0 {
		become = []string{fmt.Sprint("--setuid=", imageUser), fmt.Sprint("--setgid=", imageUser)}
	}
	return proctest.Command{
		Program: "unshare",
		Args:    slices.Concat(become, []string{"--root", image.root, "--"}, image.Config.Entrypoint, args),
		Env:     append([]string{"PATH=", "HOME=/", "TMPDIR="}, image.Config.Env...),
	}
}

func TestTheImageWorksAsItsOwnUser(t *testing.T) {
	gitlab := fakeforge.New(t, fact.GitLab, fakeforge.Options{TLS: true})
	gitlab.Set("acme/blog", fakeforge.Repo{Pulls: map[int]fakeforge.Pull{7: {}}})
	image := buildImage(t, gitlab.Certificate().Raw)
	require.Equal(t, fmt.Sprintf("%d:%[1]d", imageUser), image.Config.User)
	require.FileExists(t, filepath.Join(image.root, "LICENSE"))

	// Its name takes a certificate that only the image's bundle vouches for, and a time zone.
	set := setManifest("blog",
		fmt.Sprintf("{pullRequest: {gitlab: {project: acme/blog, api: %q, tokenRef: {secretName: gitlab, key: token}}}}", gitlab.API()),
		`blog-{{.number}}-{{dateInZone "1504" 0 "Asia/Kolkata"}}`, "main", "")
	set += "---\n{apiVersion: v1, kind: Secret, metadata: {name: gitlab}, stringData: {token: " + fakeforge.Token + "}}"
	const want = "blog-7-0530"
	for name, content := range map[string]string{"set.yaml": set, "secret": webhookSecret} {
		require.NoError(t, os.WriteFile(filepath.Join(image.root, name), []byte(content), 0o600))
		require.NoError(t, os.Chmod(filepath.Join(image.root, name), 0o644))
	}
	image.mount(t, "data", "out")

	require.Contains(t, image.command("--version").Run(t).Stdout, "1.2.3")
	rendered := image.command("render", "/set.yaml").Run(t)
	require.Zero(t, rendered.Status, rendered.Stderr)
	require.Contains(t, rendered.Stdout, "name: "+want)

	serve := []string{"serve", "--sets", "/set.yaml", "--out", "/out", "--webhook-secret-file", "/secret", "--data-dir"}
	refused := image.command(append(serve, "/elsewhere")...).Run(t)
	require.Contains(t, refused.Stderr, "permission denied", "the user may write outside its volumes")
	process := image.command(append(serve, "/data")...).Start(t)
	process.WaitLog(t, want+`.*"created"`)
	process.Stop(t)
	stored, err := os.Stat(filepath.Join(image.root, "data", "deltaset.json"))
	require.NoError(t, err)
	require.NotZero(t, stored.Sys().(*syscall.Stat_t).Uid, "it ran as root")
}
