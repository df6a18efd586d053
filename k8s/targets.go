package k8s

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/rs/zerolog"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/k8s/internal/writer"
)

// ProbeTarget lists one Application in each namespace that a target is open to, with the writer's credentials.
// Its error quotes none of them. It is errors.ErrUnsupported where a probe could do harm, and none was made.
func ProbeTarget(ctx context.Context, store *inputs.Store, name string) error {
	secrets := store.Secrets(argo.TargetAnnotation, name)
	if len(secrets) == 0 {
		return fmt.Errorf("no Secret has the label %s=%s", argo.TargetAnnotation, name)
	}
	spec := writer.TargetSpecs(store)[name]
	config, err := spec.Config()
	if err != nil {
		return err
	}
	apps, err := newAPIApplications(config, nil, nil, zerolog.Nop())
	if err != nil {
		return errors.New("the server, certificates or credentials in its Secret's kubeconfig are not valid")
	}
	namespaces := spec.Namespaces()
	if len(namespaces) == 0 {
		return errors.New("its Secret names no namespace under the key namespaces")
	}
	if hasRefreshToken(secrets[0].Value("kubeconfig")) {
		return fmt.Errorf("%w: its refresh token may work only once, and the writer needs it", errors.ErrUnsupported)
	}
	for _, namespace := range namespaces {
		if _, _, err := apps.in(namespace).list(ctx, metav1.ListOptions{Limit: 1}); err != nil {
			return probeError(err, namespace)
		}
	}
	return nil
}

func hasRefreshToken(kubeconfig string) bool {
	config, err := clientcmd.RESTConfigFromKubeConfig([]byte(kubeconfig))
	return err == nil && config.AuthProvider != nil && config.AuthProvider.Config["refresh-token"] != ""
}

// probeError leaves out the URL, which may hold a password, and the answer, in which a proxy may repeat the request.
func probeError(err error, namespace string) error {
	if failed, unreachable := errors.AsType[*url.Error](err); unreachable {
		return fmt.Errorf("it cannot be reached: %w", failed.Err)
	}
	status, answered := errors.AsType[*apierrors.StatusError](err)
	switch {
	case apierrors.IsUnauthorized(err):
		return errors.New("it refuses the credentials in its Secret")
	case apierrors.IsForbidden(err):
		return fmt.Errorf("its credentials may not list Applications in the namespace %s", namespace)
	case apierrors.IsNotFound(err):
		return errors.New("it has no Application CRD")
	case answered:
		return fmt.Errorf("it answers with the status %d", status.Status().Code)
	}
	return fmt.Errorf("it gives no list of the Applications in the namespace %s", namespace)
}
