//go:build !linux

package kubetest

import "syscall"

// dieWithParent asks for nothing, as only Linux offers it; elsewhere a test binary that crashes leaves its servers behind.
func dieWithParent() *syscall.SysProcAttr { return nil }
