package proctest

import (
	"os"
	"os/exec"
	"runtime"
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

// Background starts a program that may outlive a test, in this process's environment. Log has all its output.
func Background(command ...string) (*Process, error) {
	p := &Process{cmd: exec.Command(command[0], command[1:]...)}
	p.cmd.Stdout, p.cmd.Stderr = &p.stderr, &p.stderr
	return p, p.start()
}

func (p *Process) start() error {
	p.cmd.SysProcAttr, p.exited = dieWithParent(), make(chan struct{})
	started := make(chan error)
	go func() {
		runtime.LockOSThread() // Linux kills the child when the thread that started it ends
		defer close(p.exited)
		started <- p.cmd.Start()
		_ = p.cmd.Wait() // ProcessState has the status, and a command that did not start returns at once
	}()
	return <-started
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

// Kill sends SIGKILL and waits for the end. A process that never started, or nil, has nothing to kill.
func (p *Process) Kill() {
	if p != nil && p.cmd.Process != nil {
		_ = p.cmd.Process.Kill() // it may have ended already
		<-p.exited
	}
}

// KillAndTail kills the process, and returns its program's path and the end of its log.
func (p *Process) KillAndTail() string {
	p.Kill()
	log := p.Log()
	return p.cmd.Path + ":\n" + log[max(len(log)-2000, 0):]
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

// Running reports whether the process has yet to end.
func (p *Process) Running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}
