package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"
)

// Annotations of flags.
const (
	// argoVariable and argoParameter are the flag's variable in Argo CD's controller, and its key in argocd-cmd-params-cm.
	argoVariable  = "argo-variable"
	argoParameter = "argo-parameter"
	// kubectlFlag marks a flag that has no variable.
	kubectlFlag = "kubectl"
	// inherited marks a flag that has a value in the environment or in argocd-cmd-params-cm, even one that it overrules.
	inherited = "inherited"
)

func annotation(flag *pflag.Flag, key string) string { return strings.Join(flag.Annotations[key], "") }

func annotate(flag *pflag.Flag, key, value string) {
	if flag.Annotations == nil {
		flag.Annotations = map[string][]string{}
	}
	flag.Annotations[key] = []string{value}
}

func ownVariable(flag *pflag.Flag) string {
	return "DELTASET_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
}

func readEnvironment(flags *pflag.FlagSet) error {
	return inherit(flags, func(flag *pflag.Flag) (source, value string) {
		hasVariable := annotation(flag, kubectlFlag) == "" && flag.Name != "help" && flag.Name != "version"
		for _, name := range []string{ownVariable(flag), annotation(flag, argoVariable)} {
			if value := os.Getenv(name); value != "" && hasVariable {
				return name, value
			}
		}
		return "", ""
	})
}

// inherit gives each flag that has no value yet the one that lookup finds, if any.
func inherit(flags *pflag.FlagSet, lookup func(*pflag.Flag) (source, value string)) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		source, value := lookup(flag)
		value = strings.TrimSpace(value)
		if value == "" || err != nil {
			return
		}
		annotate(flag, inherited, source)
		if flag.Changed {
			return
		}
		if flag.Value.Type() == "stringSlice" {
			value = strings.Join(strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' || r == '\n' }), ",")
		}
		if err = flags.Set(flag.Name, value); err != nil {
			err = fmt.Errorf("%s: %w", source, err)
		}
	})
	return err
}
