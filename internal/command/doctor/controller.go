package doctor

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
)

const argoLease = "58ac56fa.applicationsets.argoproj.io"

var (
	deployments = schema.GroupVersionResource{Group: "apps", Version: "v1", Resource: "deployments"}
	leases      = schema.GroupVersionResource{Group: "coordination.k8s.io", Version: "v1", Resource: "leases"}
)

// ArgoController says what shows that Argo CD's own ApplicationSet controller runs in a namespace, or returns "".
// It lists Deployments and gets one Lease. An error means that it found nothing but could not look everywhere.
func ArgoController(ctx context.Context, client dynamic.Interface, namespace string) (evidence string, err error) {
	evidence, deploymentErr := runningDeployment(ctx, client, namespace)
	if evidence != "" {
		return evidence, nil
	}
	evidence, err = heldLease(ctx, client, namespace)
	if evidence != "" {
		return evidence, nil
	}
	return "", errors.Join(deploymentErr, err)
}

func runningDeployment(ctx context.Context, client dynamic.Interface, namespace string) (string, error) {
	list, err := client.Resource(deployments).Namespace(namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return "", err
	}
	for _, d := range list.Items {
		// The Helm chart puts its own name, which can be overridden, before the component's.
		labels := d.GetLabels()
		isComponent := labels["app.kubernetes.io/part-of"] == "argocd" &&
			strings.HasSuffix(labels["app.kubernetes.io/component"], "applicationset-controller")
		isController := isComponent || labels["app.kubernetes.io/name"] == "argocd-applicationset-controller"
		wanted, _, _ := unstructured.NestedInt64(d.Object, "spec", "replicas")
		left, _, _ := unstructured.NestedInt64(d.Object, "status", "replicas")
		if replicas := max(wanted, left); isController && replicas > 0 {
			return fmt.Sprintf("the Deployment %s/%s has replicas: %d", namespace, d.GetName(), replicas), nil
		}
	}
	return "", nil
}

func heldLease(ctx context.Context, client dynamic.Interface, namespace string) (string, error) {
	lease, err := client.Resource(leases).Namespace(namespace).Get(ctx, argoLease, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	holder, _, _ := unstructured.NestedString(lease.Object, "spec", "holderIdentity")
	seconds, _, _ := unstructured.NestedInt64(lease.Object, "spec", "leaseDurationSeconds")
	stamp, _, _ := unstructured.NestedString(lease.Object, "spec", "renewTime")
	renewed, _ := time.Parse(time.RFC3339, stamp) // one that was never renewed is as old as can be
	if holder == "" || time.Since(renewed) > time.Duration(seconds)*time.Second {
		return "", nil
	}
	return fmt.Sprintf("%s holds the Lease %s/%s", holder, namespace, argoLease), nil
}

func (c *checker) checkController(ctx context.Context) {
	const check = "Argo CD's ApplicationSet controller"
	const cure = "scale it to 0 replicas where Argo CD is installed from (in its Helm chart, applicationSet.replicas=0)"
	switch evidence, err := ArgoController(ctx, c.client, c.Namespace); {
	case err != nil:
		c.add(NotChecked, check, err.Error(), "")
	case evidence == "":
		c.add(OK, check, "it does not run", "")
	case c.Only && !c.DryRun:
		c.add(Warning, check, "it still runs: "+evidence,
			"make sure that it serves none of "+strings.Join(c.Namespaces, ", "))
	case c.DryRun:
		c.add(Warning, check, "it still runs, which is harmless only in a dry run: "+evidence,
			"before deltaset writes, "+cure)
	default:
		c.add(Failure, check, "it still runs, and two controllers would fight: "+evidence, cure)
	}
}
