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
	// homeOnly marks what is read in Argo CD's namespace alone.
	homeOnly bool
	// forLeases marks what only stages under a Lease need.
	forLeases bool
}

var rules = []rule{
	{group: argo.Group, resource: "applicationsets", reads: "get list watch", writes: "patch"},
	{group: argo.Group, resource: "applicationsets/status", writes: "patch"},
	{group: argo.Group, resource: "applicationsets/finalizers", writes: "update"},
	{group: argo.Group, resource: "applications", reads: "get list watch", writes: "create patch delete"},
	{group: argo.Group, resource: "appprojects", reads: "list watch", homeOnly: true},
	{resource: "secrets", reads: "list watch"},
	{resource: "configmaps", reads: "list watch", homeOnly: true},
	{resource: "events", writes: "create patch"},
	{group: "coordination.k8s.io", resource: "leases", writes: "get create update", homeOnly: true, forLeases: true},
}

func (e *exam) checkRBAC(ctx context.Context) {
	const check = "RBAC"
	who := "the current user"
	if e.ServiceAccount != "" {
		who = "the ServiceAccount " + e.Namespace + "/" + e.ServiceAccount
	}
	for _, namespace := range e.scopes() {
		where, role := "the namespace "+namespace, "Role and RoleBinding there"
		if namespace == metav1.NamespaceAll {
			where, role = "the whole cluster", "ClusterRole and ClusterRoleBinding"
		}
		switch denied, err := e.denied(ctx, namespace); {
		case err != nil:
			e.add(NotChecked, check, err.Error(), "")
			return
		case len(denied) > 0:
			e.add(Failure, check, fmt.Sprintf("in %s, %s may not %s", where, who, strings.Join(denied, "; ")), "grant these with a "+role)
		default:
			e.add(OK, check, fmt.Sprintf("in %s, %s has the rights that deltaset needs", where, who), "")
		}
	}
}

func (e *exam) denied(ctx context.Context, scope string) (denied []string, err error) {
	for _, r := range rules {
		if r.forLeases && !e.Leases {
			continue
		}
		namespace, verbs := scope, strings.Fields(r.reads)
		if r.homeOnly {
			if namespace = cmp.Or(scope, e.Namespace); namespace != e.Namespace {
				continue
			}
		} else if e.onlyHome(scope) && r.resource != "secrets" {
			continue
		}
		if !e.DryRun {
			verbs = append(verbs, strings.Fields(r.writes)...)
		}
		var missing []string
		for _, verb := range verbs {
			if allowed, err := e.may(ctx, namespace, verb, r); err != nil {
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

func (e *exam) may(ctx context.Context, namespace, verb string, r rule) (bool, error) {
	resource, subresource, _ := strings.Cut(r.resource, "/")
	kind, spec := "SelfSubjectAccessReview", map[string]any{"resourceAttributes": map[string]any{
		"namespace": namespace, "verb": verb, "group": r.group, "resource": resource, "subresource": subresource,
	}}
	if e.ServiceAccount != "" {
		kind = "SubjectAccessReview"
		spec["user"] = "system:serviceaccount:" + e.Namespace + ":" + e.ServiceAccount
		spec["groups"] = []any{"system:authenticated", "system:serviceaccounts", "system:serviceaccounts:" + e.Namespace}
	}
	api := schema.GroupVersion{Group: "authorization.k8s.io", Version: "v1"}
	review := &unstructured.Unstructured{Object: map[string]any{"apiVersion": api.String(), "kind": kind, "spec": spec}}
	review, err := e.client.Resource(api.WithResource(strings.ToLower(kind)+"s")).Create(ctx, review, metav1.CreateOptions{})
	if err != nil {
		return false, err
	}
	allowed, _, err := unstructured.NestedBool(review.Object, "status", "allowed")
	return allowed, err
}
