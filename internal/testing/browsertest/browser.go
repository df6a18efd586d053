// Package browsertest drives a real Chromium.
package browsertest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/testing/proctest"
)

// A Browser has one tab. A script's error or a breach of the page's policy fails the test.
type Browser struct {
	t   testing.TB
	tab context.Context //nolint:containedctx // it is how chromedp names a tab
}

// Start starts the chromium on the PATH, which can reach only loopback.
func Start(t testing.TB) *Browser {
	t.Helper()
	program, err := exec.LookPath("chromium")
	require.NoError(t, err, "install Debian's package chromium, or put another build on the PATH under that name")
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-sandbox", os.Getuid() == 0), chromedp.WSURLReadTimeout(proctest.Patience))
	allocator, endAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	tab, endTab := chromedp.NewContext(allocator)
	require.NoError(t, chromedp.Do(tab))
	var watching sync.WaitGroup
	messages := chromedp.Console(tab)
	watching.Go(func() {
		for message, err := range messages {
			if err == nil && (message.IsException() || message.Source == "security") {
				t.Errorf("the browser says: %s", message)
			}
		}
	})
	t.Cleanup(func() {
		endTab()
		endAllocator()
		watching.Wait()
	})
	return &Browser{t, tab}
}

func run[T any](b *Browser, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(b.tab, proctest.Patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func must[T any](b *Browser, action chromedp.Action[T]) T {
	b.t.Helper()
	result, err := run(b, action)
	require.NoError(b.t, err)
	return result
}

// Open loads a page, and returns its HTTP status.
func (b *Browser) Open(address string) int {
	b.t.Helper()
	return int(must(b, chromedp.NavigateResponse(address)).Status)
}

// Evaluate returns the value of an expression, once any promise in it has been kept.
func Evaluate[T any](b *Browser, expression string) T {
	b.t.Helper()
	return must(b, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// WaitText waits until what a selector finds has each of some texts.
func (b *Browser) WaitText(selector string, texts ...string) {
	b.t.Helper()
	proctest.Eventually(b.t, func(c assert.TestingT) {
		expression := fmt.Sprintf("[...document.querySelectorAll(%q)].map(found => found.innerText).join('\\n')", selector)
		shown, err := run(b, chromedp.Evaluate[string](expression))
		assert.NoError(c, err) // the page may be changing
		for _, text := range texts {
			assert.Contains(c, shown, text)
		}
	})
}

// Press types on the keyboard.
func (b *Browser) Press(keys string) {
	b.t.Helper()
	must(b, chromedp.KeyEvent(keys))
}

// Emulate gives the screen a width, and the colours light or dark.
func (b *Browser) Emulate(width int64, colours string) {
	b.t.Helper()
	must(b, chromedp.EmulateViewport(width, 640))
	scheme := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: colours}}
	_, err := chromedp.Call(b.tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: scheme})
	require.NoError(b.t, err)
}

// Screenshot saves the whole page as a PNG file.
func (b *Browser) Screenshot(path string) {
	b.t.Helper()
	require.NoError(b.t, os.WriteFile(path, must(b, chromedp.FullScreenshot(100)), 0o600))
}
