//go:build !linux

package proctest

import "syscall"

// dieWithParent asks for nothing, as only Linux offers it; elsewhere a test binary that crashes leaves its processes behind.
func dieWithParent() *syscall.SysProcAttr { return nil }
