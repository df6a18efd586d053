package doctor

import (
	"cmp"
	"context"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/source/all"
	"github.com/deltaset/deltaset/internal/source/forge"
	"github.com/deltaset/deltaset/internal/source/github"
)

// checkWebhookSecrets checks those of the forges that a generator reads or that have one. With neither, it is GitHub's.
func (c *checker) checkWebhookSecrets(ctx context.Context) {
	store := inputs.NewStore(c.Namespace, false)
	load := func(name string) error {
		secret, err := c.client.Resource(secrets).Namespace(c.Namespace).Get(ctx, name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			return nil
		} else if err != nil {
			return err
		}
		return store.Put(secret)
	}
	err := load(argo.MainSecret)
	written := func(key string) string {
		return strings.TrimSpace(store.Secret(c.Namespace, argo.MainSecret).Value("webhook." + key))
	}
	inUse := slices.DeleteFunc(slices.Clone(all.Webhooks), func(w *forge.Webhook) bool {
		return written(w.Keys[0]) == "" && !slices.ContainsFunc(c.uses, func(u use) bool { return u.repo.Forge == w.Forge })
	})
	if len(inUse) == 0 {
		inUse = append(inUse, &github.Webhook)
	}
	for _, w := range inUse {
		loadErr, dangling := err, ""
		for _, key := range w.Keys {
			if value := written(key); strings.HasPrefix(value, "$") {
				if name, _ := inputs.SplitReference(value); name != "" {
					loadErr = cmp.Or(loadErr, load(name))
				}
				if _, unresolved := store.Resolve(value); unresolved != nil {
					dangling = "webhook." + key
				}
			}
		}
		c.noteWebhookSecret(w, len(w.Secrets(store.WebhookValues)) > 0, dangling, loadErr)
	}
}

func (c *checker) noteWebhookSecret(w *forge.Webhook, isSet bool, dangling string, err error) {
	check, cure := "Webhook secret", "set "+w.KeyNames()+" in "+argo.MainSecret+" to the webhook's secret"
	takesFiles := slices.Contains(w.Keys, github.SecretKey)
	if w.Forge != fact.GitHub {
		check += " of " + w.Forge.String()
	}
	if takesFiles {
		cure += ", or pass --webhook-secret-file"
	}
	switch {
	case takesFiles && c.WebhookSecretFiles:
		c.add(OK, check, "it comes from a file", "")
	case err != nil:
		c.add(NotChecked, check, err.Error(), "")
	case dangling != "": // the reference is not shown, since it may be a secret that happens to start with $
		c.add(Failure, check, dangling+" starts with $, but refers to no key of a Secret", cure)
	case isSet:
		c.add(OK, check, "it comes from "+argo.MainSecret, "")
	default:
		c.add(Failure, check, "there is none", cure)
	}
}
