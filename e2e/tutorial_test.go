package e2e

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/testing/proctest"
)

var tutorialShell = flag.String("tutorial-shell", "bash", "the shell that runs the tutorial: bash or zsh")

var (
	// tutorialStep is a block of commands, the block of their output if they have any, and the text up to the next block.
	tutorialStep = regexp.MustCompile("(?s)```sh\n(.*?)```\n(?:\n```text\n(.*?)```\n)?((?:`?[^`])*)")
	tutorialPort = regexp.MustCompile(`\b710\d\b`)
	tutorialLink = regexp.MustCompile(`[<(](http://127\.0\.0\.1:[^>)]+)`)
	// A question changes nothing, so a reader who was too quick would ask it again.
	tutorialQuestion = regexp.MustCompile(`^\./deltaset (status|explain|events)\b.*\n$`)

	differsEachRun = regexp.MustCompile(`\d{4}-\d\d-\d\d \d\d:\d\d:\d\d|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	// natsWarning is what the embedded server logs when the machine is slow.
	natsWarning = regexp.MustCompile(`(?m)^.* WRN NATS: .*\n`)
)

// TestTutorial changes nothing in the page but its ports, as a reader does who finds them taken.
func TestTutorial(t *testing.T) {
	t.Parallel()
	written, err := os.ReadFile("../docs/tutorial.md")
	require.NoError(t, err)
	page := withFreePorts(t, string(written))
	steps := tutorialStep.FindAllStringSubmatch(page, -1)
	require.NotEmpty(t, steps)
	require.NotContains(t, tutorialStep.ReplaceAllString(page, ""), "```", "a block is neither commands nor their output")

	temporary := t.TempDir()
	reader := startShell(t, temporary)
	for _, step := range steps {
		commands, want, prose := step[1], normalised(step[2]), step[3]
		reader.run(commands)
		proctest.Eventually(t, func(c assert.TestingT) {
			if !assert.Equal(c, want, normalised(reader.unread()), commands) && tutorialQuestion.MatchString(commands) {
				reader.markRead()
				reader.run(commands)
			}
		})
		reader.markRead()
		for _, link := range tutorialLink.FindAllStringSubmatch(prose, -1) {
			response, err := http.Get(link[1])
			require.NoError(t, err)
			require.NoError(t, response.Body.Close())
			require.Equal(t, http.StatusOK, response.StatusCode, link[1])
		}
	}

	reader.run("jobs -p; ls -A \"$TMPDIR\"\n")
	require.Empty(t, reader.unread(), "the tutorial leaves processes or files behind")
}

// withFreePorts stays below the ports that the system hands out, so that no other test is given one of them meanwhile.
func withFreePorts(t *testing.T, page string) string {
	chosen := map[string]string{}
	for _, written := range tutorialPort.FindAllString(page, -1) {
		for attempt := 0; chosen[written] == ""; attempt++ {
			port := fmt.Sprint(20000 + rand.N(10000))
			listener, err := net.Listen("tcp", "127.0.0.1:"+port)
			if err != nil {
				require.Less(t, attempt, 100, err)
				continue
			}
			defer listener.Close() // held until all are chosen, so that they differ
			chosen[written] = port
		}
	}
	return tutorialPort.ReplaceAllStringFunc(page, func(written string) string { return chosen[written] })
}

// normalised masks times and delivery ids, and puts the log's lines, whose order varies, last and in order.
func normalised(output string) string {
	var printed, logged []string
	for line := range strings.Lines(differsEachRun.ReplaceAllString(natsWarning.ReplaceAllString(output, ""), "*")) {
		if strings.HasPrefix(line, "* INF ") {
			logged = append(logged, line)
		} else {
			printed = append(printed, line)
		}
	}
	slices.Sort(logged)
	return strings.Join(append(printed, logged...), "")
}

// A shell is one terminal. What it and its background jobs print goes to one file.
type shell struct {
	t                *testing.T
	input            io.Writer
	output, finished string
	// read is how much of the output has been compared, and seen how much unread returned last.
	read, seen int
}

// startShell starts at the top of the checkout, with none of deltaset's variables, and a proxy that is a closed port.
func startShell(t *testing.T, temporary string) *shell {
	dir := t.TempDir()
	s := &shell{t: t, output: filepath.Join(dir, "output"), finished: filepath.Join(dir, "finished")}
	output, err := os.Create(s.output)
	require.NoError(t, err)
	defer output.Close()

	info, _ := debug.ReadBuildInfo() // every test binary has it
	race := slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	cmd := exec.Command(*tutorialShell)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = "..", output, output, &syscall.SysProcAttr{Setpgid: true}
	cmd.Env = slices.DeleteFunc(os.Environ(), regexp.MustCompile(`^(DELTASET_|ARGOCD_|(?i:\w+_proxy=))`).MatchString)
	cmd.Env = append(cmd.Env, "TMPDIR="+temporary, "HTTPS_PROXY=http://127.0.0.1:1", "KUBECONFIG="+os.DevNull,
		fmt.Sprintf("GOFLAGS=%s -buildvcs=false -race=%t", os.Getenv("GOFLAGS"), race)) // as proctest builds, to share its cache
	s.input, err = cmd.StdinPipe()
	require.NoError(t, err)
	proctest.Output(t, "--version") // has Go fetch and compile what the page's build needs, however long that takes
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // the shell's group, which has its jobs
		_ = cmd.Wait()
	})
	// If this process dies, the shell's input ends, and it stops its jobs.
	s.run("set -o pipefail; trap 'echo \"a command failed with $?\"' ERR; trap 'kill 0' EXIT\n")
	return s
}

// run returns once the shell would show its prompt again.
func (s *shell) run(commands string) {
	s.t.Helper()
	_, err := fmt.Fprintf(s.input, "{\n%s} </dev/null\n: >%q\n", commands, s.finished)
	require.NoError(s.t, err)
	for deadline := time.Now().Add(3 * proctest.Patience); os.Remove(s.finished) != nil; time.Sleep(20 * time.Millisecond) {
		require.True(s.t, time.Now().Before(deadline), "this does not end:\n%s\n%s", commands, s.unread())
	}
}

func (s *shell) unread() string {
	all, err := os.ReadFile(s.output)
	require.NoError(s.t, err)
	s.seen = len(all)
	return string(all[s.read:])
}

func (s *shell) markRead() { s.read = s.seen }
