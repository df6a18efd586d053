package doctor

import (
	"context"
	"errors"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/k8s"
)

func (c *checker) checkTargets(ctx context.Context) {
	const check = "Targets"
	labelled := metav1.ListOptions{LabelSelector: argo.TargetAnnotation}
	list, err := c.client.Resource(secrets).Namespace(c.Namespace).List(ctx, labelled)
	if err != nil {
		c.add(NotChecked, check, err.Error(), "")
		return
	}
	store := inputs.NewStore(c.Namespace, false)
	var names []string
	for _, secret := range list.Items {
		_ = store.Put(&secret) // the API server has checked its form
		if name := secret.GetLabels()[argo.TargetAnnotation]; name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}

	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	results := make([]error, len(names))
	var probes sync.WaitGroup
	for i, name := range names {
		probes.Go(func() { results[i] = k8s.ProbeTarget(ctx, store, name) })
	}
	probes.Wait()

	for i, name := range names {
		switch err := results[i]; {
		case err == nil:
			c.add(OK, check, name+" answers", "")
		case errors.Is(err, errors.ErrUnsupported):
			c.add(NotChecked, check, name+": "+err.Error(), "read the writer's metric deltaset_target_up")
		default:
			c.add(Failure, check, name+": "+err.Error(),
				"check that cluster, and the Secret in "+c.Namespace+" with the label "+argo.TargetAnnotation+"="+name)
		}
	}
}
