package doctor

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/plan"
)

const unpauseCure = "see what would change with deltaset diff, then remove the annotation " + argo.PausedAnnotation

// checkPausedApplications reads only metadata, a page at a time, since doctor shares the memory of the writer's pod.
func (c *checker) checkPausedApplications(ctx context.Context) {
	const check = "Applications"
	var paused []string
	for _, namespace := range slices.DeleteFunc(c.scopes(), c.skipsSets) {
		applications := c.metadata.Resource(argoAPI.WithResource("applications")).Namespace(namespace)
		for page, more := (metav1.ListOptions{Limit: 500}), true; more; more = page.Continue != "" {
			list, err := applications.List(ctx, page)
			if err != nil {
				c.cannotList(check, err)
				break
			}
			for _, app := range list.Items {
				set, _ := plan.Ownership("").Owner(&plan.Live{ObjectMeta: app.ObjectMeta})
				if set != "" && c.serves(app.Namespace) && plan.Paused(&app.ObjectMeta) {
					paused = append(paused, app.Namespace+"/"+app.Name)
				}
			}
			page.Continue = list.Continue
		}
	}
	if len(paused) > 0 {
		c.add(c.failIfPortable(Warning), check, "some are paused "+counted(paused), unpauseCure)
	}
}
