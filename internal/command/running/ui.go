package running

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/cli/browser"

	"github.com/deltaset/deltaset/internal/terminal"
)

// UI keeps the way to the page open until ctx ends.
func UI(ctx context.Context, out io.Writer, way Way) error {
	connection, err := way.Open(ctx)
	if err != nil {
		return err
	}
	defer connection.Close()
	if _, err := connection.Status(ctx, ""); err != nil { // a visit must not keep a stopped deltaset's directory locked
		return err
	}
	ShowPage(out, connection.URL.String())
	select {
	case err := <-connection.Broken:
		if ctx.Err() == nil {
			return errors.Join(errors.New("the connection has ended, as when the pod restarts; run this again"), err)
		}
	case <-ctx.Done():
	}
	return nil
}

// ShowPage prints the page's address and, for a person at a terminal, opens it in a browser.
func ShowPage(out io.Writer, address string) {
	fmt.Fprintf(out, "The page is at %s until you press Ctrl-C.\n", address)
	if terminal.Is(out) {
		browser.Stdout, browser.Stderr = io.Discard, io.Discard
		go func() { _ = browser.OpenURL(address) }() // with no browser, the address is there to copy
	}
}
