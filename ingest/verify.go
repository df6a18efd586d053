package ingest

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/git"
	"github.com/deltaset/deltaset/internal/source/github"
)

func unauthorized(format string, args ...any) *answer {
	return &answer{http.StatusUnauthorized, "unauthorized", fmt.Sprintf(format, args...)}
}

func (r *receiver) secretsOf(d *delivery) []string {
	return d.webhook.Secrets(func(key string) []string {
		if key == github.SecretKey {
			return r.Secrets()
		} else if r.OtherSecrets != nil {
			return r.OtherSecrets(key)
		}
		return nil
	})
}

// checkHeaders refuses what it can before a body is read.
func (r *receiver) checkHeaders(d *delivery) *answer {
	w := d.webhook
	switch d.proof = w.Proof(d.header); {
	case w.Signature == "":
		return r.verify(d, nil)
	case d.proof != nil:
		return nil
	case w.IsPing != nil && w.IsPing(d.header) && len(r.secretsOf(d)) > 0:
		return &answer{http.StatusOK, "ignored", "deltaset is here; this test has no signature, so the secret is unchecked"}
	}
	return unauthorized("no %s; give the webhook a secret", w.Signature)
}

func (r *receiver) verify(d *delivery, body [][]byte) *answer {
	w := d.webhook
	switch secrets := r.secretsOf(d); {
	case len(secrets) == 0 && w.Forge == fact.GitHub: // which can be asked to deliver it again
		return &answer{http.StatusServiceUnavailable, "unavailable", "deltaset has no webhook secret"}
	case len(secrets) == 0:
		return unauthorized("deltaset has no webhook secret for %s; set %s in argocd-secret", w.Forge, w.KeyNames())
	case w.Proves(d.proof, body, secrets):
		return nil
	case w.Signature == "":
		return unauthorized("the secret is wrong or missing; give %s what argocd-secret has as %s", w.Forge, w.KeyNames())
	}
	return unauthorized("the signature is wrong; give %s and deltaset the same webhook secret", w.Forge)
}

// publicHosts are those whose forge is known without asking.
var publicHosts = map[string]fact.Forge{
	"github.com": fact.GitHub, "gitlab.com": fact.GitLab, "bitbucket.org": fact.BitbucketCloud,
	"dev.azure.com": fact.AzureDevOps, "ssh.dev.azure.com": fact.AzureDevOps,
}

// checkHosts keeps one forge's secret from waking the git generators of another.
func checkHosts(event *fact.Event) *answer {
	hosts := []string{event.Host}
	for url := range strings.FieldsSeq(event.Clones) {
		host, _ := git.Locate(url)
		hosts = append(hosts, host)
	}
	for _, host := range hosts {
		if owner, isPublic := publicHosts[host]; isPublic && owner != event.Forge {
			return unauthorized("the secret of %s does not vouch for a repository on %s", event.Forge, host)
		}
	}
	return nil
}
