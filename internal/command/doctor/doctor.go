// Package doctor checks an installation of deltaset, and names the cure for each fault. It changes nothing.
package doctor

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"

	"github.com/deltaset/deltaset/internal/command"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/source/all"
	"github.com/deltaset/deltaset/internal/source/github"
	"github.com/deltaset/deltaset/render"
)

const requestTimeout = 20 * time.Second

// Options describe the installation.
type Options struct {
	// Config reaches the cluster. Without one, the cluster is not checked.
	Config *rest.Config
	// Namespace is Argo CD's own.
	Namespace string
	// Namespaces are the others whose sets are served. A glob or a /regular expression/ needs cluster-wide rights.
	Namespaces []string
	// Only says that just Namespaces are served, and the rest is left to Argo CD's own controller.
	Only bool
	// ServiceAccount, in Namespace, is whose rights to check. Empty means those of Config.
	ServiceAccount string
	// DryRun says that deltaset will only read.
	DryRun bool
	// Portable also fails on whatever makes it unsafe to go back to Argo CD's controller.
	Portable bool
	// Render has the controller's settings that decide which sets it refuses.
	Render render.Options
	// Leases says that the stages run under Leases, as they do on an external NATS.
	Leases bool
	// WebhookSecretFiles says that the webhook secret comes from files, and not from argocd-secret.
	WebhookSecretFiles bool
	// App returns a client that acts as the GitHub App. It may be nil.
	App func() (*github.REST, error)
	// AppAPI is the App's GitHub. Empty means github.com.
	AppAPI string
	// Forges try the credentials of generators, which they find in Store. Without them, none is checked.
	Forges all.Forges
	Store  *inputs.Store
	// Queue says why NATS is unusable. It may be nil.
	Queue func(context.Context) error
}

// Status is the outcome of a check.
type Status string

// The outcomes.
const (
	OK         Status = "ok"
	Warning    Status = "warning"
	Failure    Status = "failure"
	NotChecked Status = "not checked"
)

// A Finding is one result of a check. Every warning and failure has a Cure.
type Finding struct {
	Status              Status
	Check, Detail, Cure string
}

// Run makes every check that the options allow.
func Run(ctx context.Context, o Options) []Finding {
	c := &checker{Options: o}
	c.checkCluster(ctx)
	c.checkApp(ctx)
	c.checkQueue(ctx)
	return c.findings
}

// Failed reports whether any finding is a failure.
func Failed(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Status == Failure })
}

// Print writes findings as plain text.
func Print(w io.Writer, findings []Finding) error {
	var text strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&text, "%-12s %s: %s\n", f.Status, f.Check, printable(f.Detail))
		if f.Cure != "" {
			fmt.Fprintf(&text, "%-12s Cure: %s\n", "", printable(f.Cure))
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// printable keeps text from a set's status on its line, and from steering the terminal.
func printable(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }), " ")
}

// counted gives the number of some names, and the first of them.
func counted(names []string) string {
	return fmt.Sprintf("(%d): %s", len(names), command.FirstNames(names, 20))
}

type checker struct {
	Options
	client   dynamic.Interface
	metadata metadata.Interface
	findings []Finding
	// uses are those of all sets.
	uses []use
	// comments and checks say that some set uses deltaset.io/report or waitForCheck.
	comments, checks bool
}

func (c *checker) add(status Status, check, detail, cure string) {
	c.findings = append(c.findings, Finding{status, check, detail, cure})
}

func (c *checker) checkQueue(ctx context.Context) {
	const check = "NATS"
	if c.Queue == nil {
		c.add(NotChecked, check, "no queue was named", "pass --nats-url or --data-dir")
		return
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if err := c.Queue(ctx); err != nil {
		c.add(Failure, check, err.Error(),
			"check the address and the credentials, and that JetStream is enabled and has disk space")
		return
	}
	c.add(OK, check, "JetStream answers", "")
}
