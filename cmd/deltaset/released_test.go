package main

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source/forge"
)

var release = flag.Bool("release", false, "add today's commands, flags, annotations and metrics to the released ones")

const releasedList = "testdata/released.txt"

// A surface maps each name that users rely on to the commands that have it, if it is a flag.
type surface map[string][]string

func TestReleasedNamesAreStillThere(t *testing.T) {
	today := surface{"route POST " + forge.WebhookPath: nil}
	today.addCommand(newRoot())
	today.addLiterals(t)
	metrics.New(today)
	for line := range strings.Lines(read(t, releasedList)) {
		name, commands, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		found, isThere := today[name]
		require.True(t, isThere, "%s was released, and must keep working", name)
		require.Subset(t, found, strings.Fields(commands), "%s was released for these commands", name)
	}
	if *release {
		var text strings.Builder
		for _, name := range slices.Sorted(maps.Keys(today)) {
			fmt.Fprintln(&text, strings.TrimSpace(name+"\t"+strings.Join(today[name], " ")))
		}
		require.NoError(t, os.WriteFile(releasedList, []byte(text.String()), 0o600))
	}
}

func (s surface) addCommand(cmd *cobra.Command) {
	s["command "+cmd.CommandPath()] = nil
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		name := fmt.Sprintf("flag --%s %s default=%q", f.Name, f.Value.Type(), f.DefValue)
		names := []string{name}
		if f.Shorthand != "" {
			names = append(names, "flag --"+f.Name+" as -"+f.Shorthand)
		}
		if variable := annotation(f, argoVariable); variable != "" {
			names = append(names, "flag --"+f.Name+" as $"+variable)
		}
		if output, isChoice := f.Value.(*choice); isChoice {
			for _, word := range output.choices {
				names = append(names, "flag --"+f.Name+"="+word)
			}
		}
		for _, name := range names {
			s[name] = append(s[name], cmd.Name())
		}
	})
	for _, child := range cmd.Commands() {
		s.addCommand(child)
	}
}

// addLiterals finds the annotations, labels, finalizers and routes that the product's source names.
func (s surface) addLiterals(t *testing.T) {
	literal := regexp.MustCompile(`"(deltaset\.io/[\w-]+)"|"((?:GET|POST) /[\w/]+)"`)
	notServed := regexp.MustCompile(`_test\.go$|/(testing|fakegithub|appcreate)/`)
	require.NoError(t, filepath.WalkDir("../..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || notServed.MatchString(path) {
			return err
		}
		for _, match := range literal.FindAllStringSubmatch(read(t, path), -1) {
			if match[1] != "" {
				s["annotation "+match[1]] = nil
			} else {
				s["route "+match[2]] = nil
			}
		}
		return nil
	}))
}

var metricParts = regexp.MustCompile(`fqName: "(\w+)".*variableLabels: (\{.*?\})`)

// Register implements prometheus.Registerer.
func (s surface) Register(collector prometheus.Collector) error {
	described := make(chan *prometheus.Desc, 1)
	collector.Describe(described)
	match := metricParts.FindStringSubmatch((<-described).String())
	s[fmt.Sprintf("metric %s%s %T", match[1], match[2], collector)] = nil
	return nil
}

func (s surface) MustRegister(collectors ...prometheus.Collector) {
	for _, collector := range collectors {
		_ = s.Register(collector) // it never fails
	}
}

func (surface) Unregister(prometheus.Collector) bool { return false }
