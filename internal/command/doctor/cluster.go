package doctor

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/k8s"
)

var (
	argoAPI = schema.GroupVersion{Group: argo.Group, Version: "v1alpha1"}
	secrets = schema.GroupVersionResource{Version: "v1", Resource: "secrets"}
)

const unreachableCure = "check --kubeconfig, its credentials, and that the API server is reachable"

func (c *checker) checkCluster(ctx context.Context) {
	if c.Config == nil {
		c.add(c.failIfPortable(NotChecked), "Cluster", "no cluster was named", "pass --kubeconfig")
		return
	}
	config := rest.CopyConfig(c.Config)
	config.QPS, config.Timeout = -1, requestTimeout
	var err error
	if c.client, err = dynamic.NewForConfig(config); err == nil {
		c.metadata, err = metadata.NewForConfig(config)
	}
	if err != nil {
		c.add(Failure, "Cluster", err.Error(), unreachableCure)
		return
	}
	if reachable := c.checkCRDs(ctx); !reachable {
		return
	}
	c.checkRBAC(ctx)
	c.checkController(ctx)
	c.checkSets(ctx)
	c.checkWebhookSecrets(ctx)
	c.checkCredentials(ctx)
	c.checkTargets(ctx)
}

func (c *checker) argoResource(plural, namespace string) dynamic.ResourceInterface {
	return c.client.Resource(argoAPI.WithResource(plural)).Namespace(namespace)
}

// checkCRDs lists each resource, since reading a CRD takes cluster-wide rights. It reports if the cluster answers.
func (c *checker) checkCRDs(ctx context.Context) bool {
	const check = "CRDs"
	before := len(c.findings)
	for _, resource := range []string{"applicationsets", "applications", "appprojects"} {
		namespace := c.Namespace
		if resource != "appprojects" {
			namespace = slices.DeleteFunc(c.scopes(), c.skipsSets)[0]
		}
		_, err := c.argoResource(resource, namespace).List(ctx, metav1.ListOptions{Limit: 1})
		switch {
		case apierrors.IsNotFound(err):
			c.add(Failure, check, resource+"."+argo.Group+" is not installed", "install Argo CD with its CRDs")
		case apierrors.IsForbidden(err):
			c.add(NotChecked, check, err.Error(), "")
		case err != nil:
			c.add(Failure, "Cluster", err.Error(), unreachableCure)
			return false
		}
	}
	if len(c.findings) == before {
		c.add(OK, check, "ApplicationSet, Application and AppProject are installed", "")
	}
	return true
}

// scopes returns the namespaces in which sets are listed. The empty name is the whole cluster.
func (c *checker) scopes() []string {
	return k8s.Namespaces{Own: c.Namespace, Also: c.Namespaces}.Watched()
}

func (c *checker) serves(namespace string) bool {
	return !c.Only && namespace == c.Namespace || argo.MatchesNamespace(c.Namespaces, namespace)
}

// skipsSets reports whether a scope is Argo CD's namespace, and no set there is served.
func (c *checker) skipsSets(scope string) bool { return scope == c.Namespace && !c.serves(scope) }
