package main

import (
	"fmt"
	"net"
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/testing/proctest"
)

// inReadme returns the README's first block of a language.
func inReadme(t *testing.T, language string) string {
	block := regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindStringSubmatch(read(t, "../../README.md"))
	require.NotNil(t, block, "the README has no block of %s", language)
	return block[1]
}

func TestDemoPrintsWhatTheReadmeShows(t *testing.T) {
	self, err := os.Executable() // a server sets the logger of its whole process
	require.NoError(t, err)
	demo := proctest.Command{Program: self, Env: []string{asDeltaset + "=1"}, Args: []string{"demo"}}.Run(t)
	require.Zero(t, demo.Status, demo.Stderr)
	// How many repositories share a query at the start is a matter of timing too.
	timing := regexp.MustCompile(`[\d.]+ (m?s\b|requests to GitHub)`)
	require.Equal(t, timing.ReplaceAllString(inReadme(t, "text"), "* $1"), timing.ReplaceAllString(demo.Stdout, "* $1"))
}

func TestTheReadmesSetGivesPreviews(t *testing.T) {
	acme(t)
	set := file(t, inReadme(t, "yaml"))
	require.Equal(t, "sets: 1, errors: 0, warnings: 0\n", run(t, 0, "validate", set).stdout)
	require.Equal(t, []string{"shop-pr-1", "shop-pr-2", "shop-pr-3", "shop-pr-4", "shop-pr-5", "web-ui-pr-9"}, rendered(t, set))
}

func TestDemoGitHubNamesTheCure(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()
	port := fmt.Sprint(taken.Addr().(*net.TCPAddr).Port)
	require.Contains(t, run(t, 2, "demo", "github", "--local-port", port).stderr, "choose another with --local-port")
	require.Contains(t, run(t, 2, "demo", "github", "--webhook-url", "127.0.0.1:7102").stderr, "--webhook-url must be an address")
}
