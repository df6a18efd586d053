package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"

	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
)

// The tutorial has the reader type these, so they are fixed. They guard nothing but made-up repositories.
const standInToken, standInSecret = "demo-token", "demo-secret"

// GitHub serves a small organisation on a port of loopback until ctx ends, and sends its webhooks to webhookURL.
func GitHub(ctx context.Context, out io.Writer, port uint16, webhookURL string) error {
	if to, err := url.Parse(webhookURL); err != nil || to.Host == "" || to.Scheme != "http" && to.Scheme != "https" {
		return errors.New("--webhook-url must be an address such as http://127.0.0.1:7000/api/webhook")
	}
	deliver := func(delivery fakegithub.Delivery) {
		status, err := delivery.Post(ctx, webhookURL, standInSecret)
		if err != nil {
			fmt.Fprintf(out, "The stand-in's webhook got no answer: %v; is deltaset serve at --webhook-url?\n", err)
			return
		}
		fmt.Fprintf(out, "The stand-in sent a signed %s webhook: %d %s\n", delivery.Event, status, http.StatusText(status))
	}
	github, err := fakegithub.New(
		fakegithub.WithPort(port), fakegithub.WithToken(standInToken), fakegithub.WithWebhooks(deliver))
	if _, cannotListen := errors.AsType[*net.OpError](err); cannotListen {
		return fmt.Errorf("%w; stop what uses that port, or choose another with --local-port", err)
	} else if err != nil {
		return err
	}
	defer github.Close()
	populateSmall(github)
	fmt.Fprintf(out, "A GitHub stand-in is at %s, with the token %s and the webhook secret %s.\n",
		github.API(), standInToken, standInSecret)
	<-ctx.Done()
	return nil
}

func populateSmall(github *fakegithub.Server) {
	const manifest = "deploy/app.yaml"
	github.Set("acme/shop", fakegithub.Repo{
		Branches: map[string]fakegithub.Files{
			"main":   {manifest: "kind: Deployment"},
			"search": {manifest: "kind: Deployment", "search.go": "package main"},
		},
		Pulls: map[int]fakegithub.Pull{1: {Title: "Add a basket", Branch: "basket"}},
	})
	github.Set("acme/blog", fakegithub.Repo{
		Branches: map[string]fakegithub.Files{"main": {manifest: "kind: Deployment"}},
		Pulls: map[int]fakegithub.Pull{
			1: {Title: "Add a feed", Branch: "feed"},
			2: {Title: "Try a dark theme", Branch: "dark", Draft: true},
		},
	})
}
