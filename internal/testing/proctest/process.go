package proctest

import (
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// A Process is a command that was started.
type Process struct {
	cmd            *exec.Cmd
	stdout, stderr output
	exited         chan struct{}
}

// PID returns the process id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Stdout returns the standard output so far.
func (p *Process) Stdout() string { return p.stdout.String() }

// Log returns the standard error so far.
func (p *Process) Log() string { return p.stderr.String() }

// Signal sends a signal.
func (p *Process) Signal(t testing.TB, signal os.Signal) {
	t.Helper()
	require.NoError(t, p.cmd.Process.Signal(signal))
}

// Kill sends SIGKILL and waits for the end.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // it may have ended already
	<-p.exited
}

// Stop sends SIGTERM and requires a clean exit.
func (p *Process) Stop(t testing.TB) {
	t.Helper()
	p.Signal(t, syscall.SIGTERM)
	require.Zero(t, p.Wait(t).Status, "the exit status after SIGTERM")
}

// Wait waits for the process to end by itself.
func (p *Process) Wait(t testing.TB) Result {
	t.Helper()
	select {
	case <-p.exited:
	case <-time.After(Patience):
		require.FailNow(t, "the process does not end", "%v", p.cmd.Args)
	}
	return Result{Stdout: p.Stdout(), Stderr: p.Log(), Status: p.cmd.ProcessState.ExitCode()}
}

func (p *Process) requireRunning(t testing.TB) {
	t.Helper()
	select {
	case <-p.exited:
		require.FailNow(t, "the process has ended", "%v: %v", p.cmd.Args, p.cmd.ProcessState)
	default:
	}
}
