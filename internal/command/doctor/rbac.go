package doctor

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deltaset/deltaset/internal/argo"
)

type rule struct {
	group, resource string
	reads, writes   string
	// ownNamespace marks what is read in Argo CD's namespace alone.
	ownNamespace bool
	// forLeases marks what only stages under a Lease need.
	forLeases bool
}

var rules = []rule{
	{group: argo.Group, resource: "applicationsets", reads: "get list watch", writes: "patch"},
	{group: argo.Group, resource: "applicationsets/status", writes: "patch"},
	{group: argo.Group, resource: "applicationsets/finalizers", writes: "update"},
	{group: argo.Group, resource: "applications", reads: "get list watch", writes: "create patch delete"},
	{group: argo.Group, resource: "appprojects", reads: "list watch", ownNamespace: true},
	{resource: "secrets", reads: "list watch"},
	{resource: "configmaps", reads: "list watch", ownNamespace: true},
	{resource: "events", writes: "create patch"},
	{group: "coordination.k8s.io", resource: "leases", writes: "get create update", ownNamespace: true, forLeases: true},
}

func (c *checker) checkRBAC(ctx context.Context) {
	const check = "RBAC"
	who := "the current user"
	if c.ServiceAccount != "" {
		who = "the ServiceAccount " + c.Namespace + "/" + c.ServiceAccount
	}
	for _, namespace := range c.scopes() {
		where, role := "the namespace "+namespace, "Role and RoleBinding there"
		if namespace == metav1.NamespaceAll {
			where, role = "the whole cluster", "ClusterRole and ClusterRoleBinding"
		}
		switch denied, err := c.denied(ctx, namespace); {
		case err != nil:
			c.add(NotChecked, check, err.Error(), "")
			return
		case len(denied) > 0:
			detail := fmt.Sprintf("in %s, %s may not %s", where, who, strings.Join(denied, "; "))
			c.add(Failure, check, detail, "grant these with a "+role)
		default:
			c.add(OK, check, fmt.Sprintf("in %s, %s has the rights that deltaset needs", where, who), "")
		}
	}
}

func (c *checker) denied(ctx context.Context, scope string) (denied []string, err error) {
	for _, r := range rules {
		if r.forLeases && !c.Leases {
			continue
		}
		namespace, verbs := scope, strings.Fields(r.reads)
		if r.ownNamespace {
			namespace = cmp.Or(scope, c.Namespace)
			if namespace != c.Namespace {
				continue
			}
		} else if c.skipsSets(scope) && r.resource != "secrets" {
			continue
		}
		if !c.DryRun {
			verbs = append(verbs, strings.Fields(r.writes)...)
		}
		var missing []string
		for _, verb := range verbs {
			if allowed, err := c.may(ctx, namespace, verb, r); err != nil {
				return nil, err
			} else if !allowed {
				missing = append(missing, verb)
			}
		}
		if missing != nil {
			denied = append(denied, strings.Join(missing, ", ")+" "+r.resource)
		}
	}
	return denied, nil
}

func (c *checker) may(ctx context.Context, namespace, verb string, r rule) (bool, error) {
	resource, subresource, _ := strings.Cut(r.resource, "/")
	kind, spec := "SelfSubjectAccessReview", map[string]any{"resourceAttributes": map[string]any{
		"namespace": namespace, "verb": verb, "group": r.group, "resource": resource, "subresource": subresource,
	}}
	if c.ServiceAccount != "" {
		kind = "SubjectAccessReview"
		spec["user"] = "system:serviceaccount:" + c.Namespace + ":" + c.ServiceAccount
		spec["groups"] = []any{"system:authenticated", "system:serviceaccounts", "system:serviceaccounts:" + c.Namespace}
	}
	api := schema.GroupVersion{Group: "authorization.k8s.io", Version: "v1"}
	request := &unstructured.Unstructured{Object: map[string]any{"apiVersion": api.String(), "kind": kind, "spec": spec}}
	accessReviews := c.client.Resource(api.WithResource(strings.ToLower(kind) + "s"))
	answer, err := accessReviews.Create(ctx, request, metav1.CreateOptions{})
	if err != nil {
		return false, err
	}
	allowed, _, err := unstructured.NestedBool(answer.Object, "status", "allowed")
	return allowed, err
}
