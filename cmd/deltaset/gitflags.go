package main

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/deltaset/deltaset/render"
)

// addGitSwitches adds flags for the two settings that Argo CD has only as variables.
func addGitSwitches(flags *pflag.FlagSet, o *render.Options) {
	submodules := flags.VarPF(offSwitch{&o.NoSubmodules, []string{"false"}}, "enable-git-submodules", "",
		"Let git generators look into submodules. If false, each is an empty directory")
	signatures := flags.VarPF(offSwitch{&o.NoSignatures, []string{"false", "no"}}, "verify-signatures", "",
		"Verify the commits of git generators whose project has signatureKeys or sourceIntegrity")
	submodules.NoOptDefVal, signatures.NoOptDefVal = "true", "true"
	annotate(submodules, argoVariable, "ARGOCD_GIT_MODULES_ENABLED")
	annotate(submodules, argoParameter, "applicationsetcontroller.enable.git.submodule")
	annotate(signatures, argoVariable, "ARGOCD_GPG_ENABLED")
}

// An offSwitch is a flag that is true by default. It takes only Argo CD's words for false: to that, 0 means true.
type offSwitch struct {
	isOff    *bool
	offWords []string
}

func (s offSwitch) Set(value string) error {
	value = strings.ToLower(value)
	*s.isOff = slices.Contains(s.offWords, value)
	if !*s.isOff && !slices.Contains([]string{"true", "yes", "1"}, value) {
		return errors.New("want true or false")
	}
	return nil
}

func (s offSwitch) String() string { return strconv.FormatBool(!*s.isOff) }
func (offSwitch) Type() string     { return "bool" }
