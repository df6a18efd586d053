//go:build !linux

package proctest

import "syscall"

// dieWithParent asks for nothing, as only Linux offers it; elsewhere a crashed test leaves its processes running.
func dieWithParent() *syscall.SysProcAttr { return nil }
