package main

import (
	"github.com/spf13/pflag"

	"github.com/deltaset/deltaset/internal/inputs"
)

// inheritParameters returns what gives flags the values in an argocd-cmd-params-cm. Each call first takes back
// the values of the one before, since each side of a comparison has settings of its own.
func inheritParameters(flags *pflag.FlagSet) func(*inputs.Data) error {
	var undo []func()
	return func(parameters *inputs.Data) error {
		for _, restore := range undo {
			restore()
		}
		undo = nil
		return inherit(flags, func(flag *pflag.Flag) (source, value string) {
			key := annotation(flag, argoParameter)
			if value = parameters.Value(key); value != "" {
				undo = append(undo, restorer(flag))
			}
			return key + " in " + inputs.ParametersMap, value
		})
	}
}

// restorer returns what undoes inherit for one flag.
func restorer(flag *pflag.Flag) func() {
	source, given := annotation(flag, inherited), flag.Changed
	return func() {
		annotate(flag, inherited, source)
		flag.Changed = given
		switch list, isList := flag.Value.(pflag.SliceValue); {
		case given:
		case isList:
			_ = list.Replace(nil)
		default:
			_ = flag.Value.Set(flag.DefValue) // a default is always valid
		}
	}
}
