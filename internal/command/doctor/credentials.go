package doctor

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/provider"
	"github.com/deltaset/deltaset/internal/source/forge"
)

// A use is the first thing that a generator reads from its forge.
type use struct {
	set  string
	key  fact.Key
	repo fact.Repo
}

func usesOf(set *argo.Set) (uses []use) {
	add := func(key fact.Key, err error) {
		if repo, _ := forge.RepoOf(key); err == nil { // a fault shows as the set's error
			uses = append(uses, use{set.Key(), key, repo})
		}
	}
	for _, g := range argo.AllGenerators(set.Spec.Generators) {
		if g.SCMProvider != nil {
			from, err := provider.OfSCM(g.SCMProvider.SCMProviders, set.Namespace)
			add(from.List, err)
		}
		if g.PullRequest != nil {
			from, err := provider.OfPulls(g.PullRequest.PullProviders, set.Namespace)
			add(fact.Pulls{Repo: from.Repo}, err)
		}
	}
	return uses
}

func isTemplate(texts ...string) bool { return strings.Contains(strings.Join(texts, " "), "{{") }

func (u use) hasTemplatedName() bool { return isTemplate(u.repo.FullName(), u.repo.PullState) }

// checkCredentials makes one read with each credential that a generator names. checkApp has deltaset's own App.
func (c *checker) checkCredentials(ctx context.Context) {
	if c.Store == nil {
		return
	}
	c.Store.FetchWith(func(ref inputs.Ref) (*unstructured.Unstructured, error) { return fetch(ctx, c.client, ref) })
	checked := map[fact.Access]bool{}
	for _, templated := range []bool{false, true} { // a name that is filled in shows more
		for _, u := range c.uses {
			if u.hasTemplatedName() == templated && !checked[u.repo.Access] {
				checked[u.repo.Access] = true
				c.checkCredential(ctx, u)
			}
		}
	}
}

// fetch lists by name, since deltaset's role may not get an object. It returns nil if there is none.
func fetch(ctx context.Context, client dynamic.Interface, ref inputs.Ref) (*unstructured.Unstructured, error) {
	resource := schema.GroupVersionResource{Version: "v1", Resource: strings.ToLower(ref.Kind) + "s"}
	named := metav1.ListOptions{FieldSelector: fields.OneTermEqualSelector("metadata.name", ref.Name).String()}
	list, err := client.Resource(resource).Namespace(ref.Namespace).List(ctx, named)
	if err != nil || len(list.Items) == 0 {
		return nil, err
	}
	return &list.Items[0], nil
}

func (c *checker) checkCredential(ctx context.Context, u use) {
	const check = "Credentials"
	access, from := u.repo.Access, c.Forges.Of(u.repo.Forge)
	secret := inputs.Ref{Kind: inputs.KindSecret, Namespace: access.Namespace, Name: access.TokenSecret}
	if access.AppSecret != "" {
		secret.Namespace, secret.Name = c.Namespace, access.AppSecret
	}
	about := fmt.Sprintf("%s, with the Secret %s/%s, for %s", access.Forge, secret.Namespace, secret.Name, u.set)
	var err error
	switch {
	case isTemplate(access.API, access.Organization, access.Username, secret.Name, access.TokenKey, access.CAMap),
		access.AppSecret != "" && isTemplate(u.repo.Owner):
		c.add(NotChecked, check, about+": a matrix fills in where or how it is used", "")
		return
	case secret.Name != "":
		c.Store.PutName(secret)
		_, err = forge.Secret(c.Store, secret.Namespace, secret.Name) // or a token of the environment would stand in
	case access.Forge == fact.GitHub || from.Viewer(access, u.repo.Owner) == forge.AsController:
		return // there is none
	case from.Viewer(access, u.repo.Owner) == forge.Anonymous:
		c.add(NotChecked, check, fmt.Sprintf("%s names no credential for %s", u.set, access.Forge),
			"if deltaset has a token in its environment, "+from.Cure(access))
		return
	default:
		about = fmt.Sprintf("%s, with %s, for %s", access.Forge, from.Variable(access), u.set)
	}
	if access.CAMap != "" && access.Namespace == c.Namespace {
		c.Store.PutName(inputs.Ref{Kind: inputs.KindConfigMap, Namespace: c.Namespace, Name: access.CAMap})
	}
	if err == nil {
		err = forge.Try(ctx, from, u.key)
	}
	// A forge refuses a bad credential before it looks for a name.
	notAboutCredential := []int{http.StatusBadRequest, http.StatusNotFound}
	switch {
	case err == nil:
		c.add(OK, check, about+": it reads "+u.key.String(), "")
	case u.hasTemplatedName() && slices.Contains(notAboutCredential, forge.RefusalOf(err).Status):
		c.add(OK, check, about+": it is accepted; what it can see depends on the matrix", "")
	case errors.Is(err, forge.ErrNotFound) && u.repo.Name != "":
		c.add(Warning, check, about+": it does not find "+u.repo.FullName(), "correct the name, or give it access")
	case apierrors.IsForbidden(err):
		c.add(NotChecked, check, about+": "+err.Error(), "run doctor in deltaset's pod, or with its rights")
	default:
		c.add(Failure, check, about+": "+err.Error(), "correct what the message names, or replace the credential")
	}
}
