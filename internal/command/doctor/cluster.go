package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/inputs"
)

var (
	argoAPI = schema.GroupVersion{Group: argo.Group, Version: "v1alpha1"}
	secrets = schema.GroupVersionResource{Version: "v1", Resource: "secrets"}
)

const unreachableCure = "check --kubeconfig, its credentials, and that the API server is reachable"

func (e *exam) connect() bool {
	if e.Config == nil {
		e.add(NotChecked, "Cluster", "no cluster was named", "pass --kubeconfig")
		return false
	}
	config := rest.CopyConfig(e.Config)
	config.QPS, config.Timeout = -1, requestTimeout
	var err error
	if e.client, err = dynamic.NewForConfig(config); err != nil {
		e.add(Failure, "Cluster", err.Error(), unreachableCure)
	}
	return err == nil
}

// checkCRDs lists each resource, since reading a CRD takes rights in the whole cluster. It reports whether the cluster answers.
func (e *exam) checkCRDs(ctx context.Context) bool {
	const check = "CRDs"
	before := len(e.findings)
	for _, resource := range []string{"applicationsets", "applications", "appprojects"} {
		namespace := e.Namespace
		if resource != "appprojects" {
			namespace = slices.DeleteFunc(e.scopes(), e.onlyHome)[0]
		}
		_, err := e.client.Resource(argoAPI.WithResource(resource)).Namespace(namespace).List(ctx, metav1.ListOptions{Limit: 1})
		switch {
		case apierrors.IsNotFound(err):
			e.add(Failure, check, resource+"."+argo.Group+" is not installed", "install Argo CD with its CRDs")
		case apierrors.IsForbidden(err):
			e.add(NotChecked, check, err.Error(), "")
		case err != nil:
			e.add(Failure, "Cluster", err.Error(), unreachableCure)
			return false
		}
	}
	if len(e.findings) == before {
		e.add(OK, check, "ApplicationSet, Application and AppProject are installed", "")
	}
	return true
}

func (e *exam) checkWebhookSecret(ctx context.Context) {
	const check, key = "Webhook secret", "webhook.github.secret"
	if e.WebhookSecretFiles {
		e.add(OK, check, "it comes from a file", "")
		return
	}
	store := inputs.NewStore(e.Namespace, false)
	load := func(name string) error {
		secret, err := e.client.Resource(secrets).Namespace(e.Namespace).Get(ctx, name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			return nil
		} else if err != nil {
			return err
		}
		return store.Put(secret)
	}
	err, reference := load(argo.MainSecret), "$"+key
	if value, _ := store.Resolve(reference); strings.HasPrefix(value, "$") {
		reference = value
		if name, _ := inputs.SplitReference(reference); name != "" {
			err = load(name)
		}
	}
	_, unresolved := store.Resolve(reference)
	switch cure := "set " + key + " in " + argo.MainSecret + " to the webhook's secret, or pass --webhook-secret-file"; {
	case err != nil:
		e.add(NotChecked, check, err.Error(), "")
	case unresolved == nil:
		e.add(OK, check, "it comes from "+argo.MainSecret, "")
	case reference == "$"+key:
		e.add(Failure, check, "there is none", cure)
	default: // the reference is not shown, since it may be a secret that happens to start with $
		e.add(Failure, check, key+" starts with $, but refers to no key of a Secret", cure)
	}
}

// scopes returns the namespaces in which sets are listed. The empty name is the whole cluster.
func (e *exam) scopes() []string {
	if strings.ContainsAny(strings.Join(e.Namespaces, ""), "*?[/") {
		return []string{metav1.NamespaceAll}
	}
	return slices.Compact(slices.Sorted(slices.Values(append([]string{e.Namespace}, e.Namespaces...))))
}

func (e *exam) serves(namespace string) bool {
	return !e.Only && namespace == e.Namespace || argo.MatchesNamespace(e.Namespaces, namespace)
}

// onlyHome reports whether a scope is Argo CD's namespace, and no set there is served.
func (e *exam) onlyHome(scope string) bool { return scope == e.Namespace && !e.serves(scope) }

func (e *exam) checkSets(ctx context.Context) {
	const check = "Sets"
	before, count := len(e.findings), 0
	for _, namespace := range e.scopes() {
		if e.onlyHome(namespace) {
			continue
		}
		list, err := e.client.Resource(argoAPI.WithResource("applicationsets")).Namespace(namespace).List(ctx, metav1.ListOptions{})
		if err != nil {
			e.add(NotChecked, check, err.Error(), "")
			continue
		}
		for _, item := range list.Items {
			if !e.serves(item.GetNamespace()) {
				continue
			}
			count++
			encoded, _ := item.MarshalJSON() // it was decoded from JSON
			if set, err := argo.DecodeSet(encoded); err != nil {
				e.add(Failure, check, item.GetNamespace()+"/"+item.GetName()+": "+err.Error(), "correct the set")
			} else {
				e.checkSet(check, set)
			}
		}
	}
	if len(e.findings) == before {
		e.add(OK, check, fmt.Sprintf("%d found, none in error or with held deletions", count), "")
	}
}

func (e *exam) checkSet(check string, set *argo.Set) {
	if c := set.Condition(argo.ErrorOccurred); c.Status == "True" {
		e.add(Failure, check, set.Key()+" is in error: "+c.Message, "correct what the message names; deltaset validate finds faults in a set's file")
	}
	if c := set.Condition(argo.DeletionsHeld); c.Status == "True" {
		e.add(Warning, check, set.Key()+" has held deletions: "+c.Message, fmt.Sprintf("review them with deltaset approve %s --namespace %s", set.Name, set.Namespace))
	}
	// deltaset's own App serves only Argo CD's namespace.
	if set.Namespace == e.Namespace {
		var policy struct {
			WaitForCheck string `json:"waitForCheck"`
		}
		_ = yaml.Unmarshal([]byte(set.Annotations[argo.PullRequestsAnnotation]), &policy) // a fault shows as the set's error
		e.checks = e.checks || policy.WaitForCheck != ""
		e.comments = e.comments || set.Annotations[argo.ReportAnnotation] == "comment"
	}
}
