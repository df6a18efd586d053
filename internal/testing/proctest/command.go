package proctest

import (
	"bytes"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Patience is how long a test waits for anything. Only a failing test waits that long.
const Patience = 90 * time.Second

// Eventually waits until check finds nothing wrong, and else fails the test with what it found last.
// check runs on the test's goroutine, so it may use helpers that take t; it should use assert, not require, on c.
func Eventually(t testing.TB, check func(c assert.TestingT)) {
	t.Helper()
	for deadline := time.Now().Add(Patience); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		var failed failureFlag
		check(&failed)
		if !failed {
			return
		}
	}
	check(t)
	if t.Failed() {
		t.FailNow()
	}
}

type failureFlag bool

func (f *failureFlag) Errorf(string, ...any) { *f = true }

// A Command is a way to run deltaset. It inherits no variable but PATH, and its proxy is a closed port.
type Command struct {
	Args       []string
	Env        []string // NAME=value
	Stdin, Dir string
	Program    string // in place of deltaset
}

// A Result is what a command that has ended left behind.
type Result struct {
	Stdout, Stderr string
	Status         int // -1 after a signal
}

// Run runs deltaset to its end, whatever its exit status.
func Run(t testing.TB, args ...string) Result {
	t.Helper()
	return Command{Args: args}.Run(t)
}

// Output runs deltaset, requires that it succeeds, and returns what it printed.
func Output(t testing.TB, args ...string) string {
	t.Helper()
	result := Run(t, args...)
	require.Zero(t, result.Status, "deltaset %s\n%s", strings.Join(args, " "), result.Stderr)
	return result.Stdout
}

// Run runs the command to its end, whatever its exit status.
func (c Command) Run(t testing.TB) Result {
	t.Helper()
	return c.Launch(t).Wait(t)
}

// crash matches the report of a data race, or of a panic that nothing recovered from.
var crash = regexp.MustCompile(`(?m)^(WARNING: DATA RACE|panic: |fatal error: )`)

// Launch starts the command and waits for nothing. The end of the test kills it, and fails if it crashed or raced.
func (c Command) Launch(t testing.TB) *Process {
	t.Helper()
	if c.Program == "" {
		binary, err := build()
		require.NoError(t, err)
		c.Program = binary
	}
	p := &Process{cmd: exec.Command(c.Program, c.Args...)}
	p.cmd.Env = append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "TMPDIR=" + os.TempDir(),
		"HTTPS_PROXY=http://127.0.0.1:1", "HTTP_PROXY=http://127.0.0.1:1", // Go never sends loopback through a proxy
		"DELTASET_LISTEN=127.0.0.1:0", "DELTASET_ADMIN_LISTEN=127.0.0.1:0", "DELTASET_WEB_LISTEN=127.0.0.1:0",
		"DELTASET_DELETION_DELAY=0s", // so that a wrong deletion shows at once
	}, c.Env...)
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = strings.NewReader(c.Stdin), &p.stdout, &p.stderr
	p.cmd.Dir = c.Dir
	require.NoError(t, p.start())
	t.Cleanup(func() {
		p.Kill()
		log := p.Log()
		if at := crash.FindStringIndex(log); at != nil {
			t.Errorf("%v crashed or raced:\n%.8000s", c.Args, log[at[0]:])
		} else if t.Failed() && log != "" {
			t.Logf("the end of the log of %.40s:\n%s", p.cmd.Args, log[max(len(log)-4000, 0):])
		}
	})
	return p
}

type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(data)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}
