package kubetest

import (
	"bytes"
	"fmt"
	"net"
	"os/exec"
	"runtime"
)

type process struct {
	cmd    *exec.Cmd
	log    bytes.Buffer // to be read only after the exit
	exited chan struct{}
}

func launch(command []string) (*process, error) {
	p := &process{cmd: exec.Command(command[0], command[1:]...), exited: make(chan struct{})}
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.SysProcAttr = &p.log, &p.log, dieWithParent()
	started := make(chan error)
	go func() {
		// Linux kills the child when the thread that started it ends, so keep that thread.
		runtime.LockOSThread()
		defer close(p.exited)
		err := p.cmd.Start()
		started <- err
		if err == nil {
			_ = p.cmd.Wait() // a server only ends by being killed or by failing, and the log says which
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return p, nil
}

func (p *process) running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

func (p *process) kill() {
	if p != nil {
		_ = p.cmd.Process.Kill() // it may have ended already
		<-p.exited
	}
}

// lastWords ends the process and returns the end of its log.
func (p *process) lastWords() string {
	p.kill()
	log := p.log.Bytes()
	return fmt.Sprintf("%s:\n%s", p.cmd.Path, log[max(len(log)-2000, 0):])
}

// freePorts holds each port until it has them all, so that they differ.
func freePorts(n int) (ports []int, err error) {
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		ports = append(ports, listener.Addr().(*net.TCPAddr).Port)
	}
	return ports, nil
}
