package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/testing/proctest"
)

func TestFileMode(t *testing.T) {
	const byHand = "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: app-z}}"
	sets, out := folder(t, map[string]string{"shop.yaml": plainSet}), folder(t, map[string]string{"app-z.yaml": byHand, "notes.txt": "mine"})
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	defer log.Close()
	serve := func() (stop func()) {
		root := newRoot()
		root.SetErr(log)
		root.SetArgs([]string{"serve", "--sets", sets, "--out", out, "--data-dir", t.TempDir(),
			"--deletion-delay=0s", "--listen=127.0.0.1:0", "--admin-listen=127.0.0.1:0", "--webhook-secret-file", file(t, "secret")})
		ctx, cancel := context.WithCancel(t.Context())
		status := make(chan int, 1)
		go func() { status <- execute(ctx, root) }()
		return func() {
			cancel()
			require.Zero(t, <-status, read(t, log.Name()))
		}
	}
	write := func(dir, name, text string) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	holds := func(names string) {
		t.Helper()
		proctest.Eventually(t, func(c assert.TestingT) {
			found, _ := filepath.Glob(filepath.Join(out, "[a-z]*"))
			assert.Equal(c, names+"app-z.yaml notes.txt", strings.ReplaceAll(strings.Join(found, " "), out+"/", ""))
		})
	}
	waitFor := func(path, words string) {
		t.Helper()
		proctest.Eventually(t, func(c assert.TestingT) {
			text, _ := os.ReadFile(path)
			assert.Contains(c, string(text), words)
		})
	}
	stop := serve()
	defer func() { stop() }()
	holds("app-a.yaml app-b.yaml ")
	appA := filepath.Join(out, "app-a.yaml")
	written := read(t, appA)
	run(t, 0, "diff", sets, "--against", appA, "--against", filepath.Join(out, "app-b.yaml"))

	write(out, "app-a.yaml", edited(t, written, "path: deploy", "path: by-hand"))
	require.NoError(t, os.Remove(filepath.Join(out, "app-b.yaml")))
	waitFor(appA, written)
	holds("app-a.yaml app-b.yaml ")

	for words, broken := range map[string]string{
		"a tab indents":                edited(t, plainSet, "      project", "\tproject"),
		"looks like an ApplicationSet": edited(t, plainSet, "ApplicationSet", "Applicationset"),
		"unknown field":                edited(t, plainSet, "elements", "element"),
	} {
		write(sets, "shop.yaml", broken)
		waitFor(log.Name(), words)
		holds("app-a.yaml app-b.yaml ")
	}

	write(sets, "shop.yaml", edited(t, plainSet, "name: b", "name: z", "path: deploy", "path: next"))
	waitFor(appA, "path: next")
	waitFor(log.Name(), "deltaset did not write")
	holds("app-a.yaml app-b.yaml ") // what could not be written may be its replacement
	write(sets, "shop.yaml", edited(t, plainSet, ", {name: b}", ""))
	holds("app-a.yaml ")

	stop()
	require.NoError(t, os.Remove(filepath.Join(sets, "shop.yaml")))
	stop = serve() // with a new queue, so only the files say whose they are
	holds("")
	require.Equal(t, byHand, read(t, filepath.Join(out, "app-z.yaml")))
}
