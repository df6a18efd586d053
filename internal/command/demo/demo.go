// Package demo plays a few events against the real stages and a GitHub stand-in, and prints what they cost.
package demo

import (
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
)

//go:embed sets.yaml
var sets string

const (
	repositories, pullsEach, fleetFiles = 200, 3, 200
	timeout                             = time.Minute
)

// Serve runs `deltaset serve` with these arguments until ctx ends. It reaches GitHub through transport,
// and logs JSON to log.
type Serve func(ctx context.Context, args []string, transport *http.Transport, log io.Writer) error

// A line is one of the server's log.
type line struct {
	Level, Message, Error, Webhooks, Web, Application string
	at                                                time.Time
}

type demo struct {
	out                   io.Writer
	github                *fakegithub.Server
	log                   chan line
	failed                chan error
	webhook, page, secret string
	applications          int
	// numbers has the last pull request of each service.
	numbers map[string]int
}

func (d *demo) Write(entry []byte) (int, error) {
	l := line{at: time.Now()}
	err := json.Unmarshal(entry, &l)
	select {
	case d.log <- l:
	default: // nobody is reading any more
	}
	return len(entry), err
}

// Run plays the demo in a temporary folder or, withPage, keeps an organisation busy until ctx ends.
func Run(ctx context.Context, out io.Writer, serve Serve, withPage bool) error {
	github, err := fakegithub.New(fakegithub.WithHost("github.com"))
	if err != nil {
		return err
	}
	defer github.Close()
	dir, err := os.MkdirTemp("", "deltaset-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	d := &demo{out: out, github: github, log: make(chan line, 1<<12), failed: make(chan error, 1), secret: rand.Text()}
	d.numbers = map[string]int{}
	manifests, populate, play := sets, d.populate, d.play
	if withPage {
		manifests, populate, play = busySets, d.populateBusy, d.keepBusy
	}
	populate()
	secrets := fmt.Sprintf(`---
{apiVersion: v1, kind: Secret, metadata: {name: github}, stringData: {token: %q}}
---
{apiVersion: v1, kind: Secret, metadata: {name: argocd-secret}, stringData: {webhook.github.secret: %q}}
`, fakegithub.Token, d.secret)
	setsFile := filepath.Join(dir, "sets.yaml")
	if err := os.WriteFile(setsFile, []byte(manifests+secrets), 0o600); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	var server sync.WaitGroup
	server.Go(func() {
		d.failed <- serve(ctx, []string{
			"--sets", setsFile, "--out", filepath.Join(dir, "out"), "--data-dir", filepath.Join(dir, "data"),
			"--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0", "--web-listen", "127.0.0.1:0",
			"--deletion-delay", "2s",
		}, github.Transport(), d)
	})
	defer server.Wait()
	defer stop()
	return play(ctx)
}

func (d *demo) populate() {
	branches := map[string]fakegithub.Files{"main": {"deploy/app.yaml": "kind: Deployment"}}
	pulls := map[int]fakegithub.Pull{}
	for i := range pullsEach {
		pulls[i+1] = fakegithub.Pull{}
	}
	for i := range repositories {
		d.github.Set(fmt.Sprint("acme/service-", i), fakegithub.Repo{Branches: branches, Pulls: pulls})
	}
	files := fakegithub.Files{}
	for i := range fleetFiles {
		files[fmt.Sprintf("apps/app-%d/config.yaml", i)] = "version: 1.0.0"
	}
	d.github.Set("acme/fleet", fakegithub.Repo{Branches: map[string]fakegithub.Files{"main": files}})
}

// await returns the next writes that the server logs.
func (d *demo) await(ctx context.Context, count int) (writes []line, err error) {
	ctx, stop := context.WithTimeout(ctx, timeout)
	defer stop()
	for len(writes) < count || d.webhook == "" || d.page == "" {
		select {
		case l := <-d.log:
			switch {
			case l.Webhooks != "":
				d.webhook = "http://" + l.Webhooks + "/api/webhook"
			case l.Web != "":
				d.page = "http://" + l.Web
			case l.Level == "warn" || l.Level == "error":
				fmt.Fprintln(d.out, "deltaset:", l.Message, l.Error)
			case l.Application != "":
				writes = append(writes, l)
				d.applications += map[string]int{"created": 1, "deleted": -1}[l.Message]
			}
		case err := <-d.failed:
			return nil, errors.Join(errors.New("the server stopped"), err)
		case <-ctx.Done():
			return nil, fmt.Errorf("no Application was written: %w", ctx.Err())
		}
	}
	return writes, nil
}

func (d *demo) play(ctx context.Context) error {
	fmt.Fprintf(d.out, "Starting deltaset on embedded JetStream, "+
		"and a GitHub stand-in with %d repositories and a monorepo.\n", repositories)
	began := time.Now()
	if _, err := d.await(ctx, repositories*pullsEach+fleetFiles); err != nil {
		return err
	}
	fmt.Fprintf(d.out, "First evaluation: %d Applications, %d requests to GitHub, %.1f s.\n\n",
		d.applications, d.github.Counts().Total(), time.Since(began).Seconds())
	const service = "acme/service-42"
	opened, pushed := fakegithub.Pull{Branch: "feature/search"}, fakegithub.Pull{Branch: "feature/search", Rev: 1}
	for _, step := range []struct {
		about, repo string
		edit        func(*fakegithub.Repo)
	}{
		{"A pull request opens in " + service, service, func(r *fakegithub.Repo) { r.Pulls[7] = opened }},
		{"It gets another commit", service, func(r *fakegithub.Repo) { r.Pulls[7] = pushed }},
		{"It is closed", service, func(r *fakegithub.Repo) { delete(r.Pulls, 7) }},
		{"One file changes in the monorepo acme/fleet", "acme/fleet", func(r *fakegithub.Repo) {
			r.Branches["main"]["apps/app-7/config.yaml"] = "version: 1.1.0"
		}},
	} {
		if err := d.event(ctx, step.about, d.github.Edit(step.repo, step.edit)); err != nil {
			return err
		}
	}
	fmt.Fprint(d.out, `
Next: bin/deltaset demo --ui shows the page, and docs/tutorial.md has you open a pull request yourself.
`)
	return nil
}

func (d *demo) deliver(ctx context.Context, deliveries []fakegithub.Delivery) error {
	for _, delivery := range deliveries {
		if status, err := delivery.Post(ctx, d.webhook, d.secret); err != nil || status != http.StatusAccepted {
			return errors.Join(fmt.Errorf("a webhook was answered %d", status), err)
		}
	}
	return nil
}

func (d *demo) event(ctx context.Context, about string, deliveries []fakegithub.Delivery) error {
	d.github.ResetRequests()
	began := time.Now()
	if err := d.deliver(ctx, deliveries); err != nil {
		return err
	}
	writes, err := d.await(ctx, 1)
	if err != nil {
		return err
	}
	time.Sleep(300 * time.Millisecond) // so that any further write or request is counted too
	for len(d.log) > 0 {
		if l := <-d.log; l.Application != "" {
			writes = append(writes, l)
		}
	}
	fmt.Fprintln(d.out, about)
	for _, write := range writes {
		fmt.Fprintf(d.out, "  %s %s\n", write.Message, write.Application)
	}
	counts, elapsed := d.github.Counts(), writes[len(writes)-1].at.Sub(began)
	fmt.Fprintf(d.out, "  %d written, of %d Applications; API calls: %d, git requests: %d; %.1f ms\n",
		len(writes), d.applications, counts.Billed+counts.NotModified, counts.Git, elapsed.Seconds()*1000)
	return nil
}
