package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// needsArgument says what to give, where cobra would only count.
func needsArgument(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("%s; see %s --help", what, cmd.CommandPath())
		}
		return nil
	}
}

// choice is a flag that takes one of a few words.
type choice struct {
	value   string
	choices []string
}

func addOutputFlag(flags *pflag.FlagSet, choices ...string) *choice {
	output := &choice{choices[0], choices}
	flags.VarP(output, "output", "o", "One of "+strings.Join(choices, ", "))
	return output
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return "string" }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.choices, value) {
		return fmt.Errorf("use one of %s", strings.Join(c.choices, ", "))
	}
	c.value = value
	return nil
}
