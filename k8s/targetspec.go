package k8s

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/plan"
)

// A targetSpec is what the Secret of a target says. The zero value stands for the set's own cluster.
type targetSpec struct {
	hub        plan.Hub
	kubeconfig string
	namespaces string
}

// targetSpecs reads the Secrets in Argo CD's namespace whose label deltaset.io/target names a target.
func targetSpecs(store *inputs.Store) map[string]targetSpec {
	specs := map[string]targetSpec{}
	for _, secret := range store.Secrets(argo.TargetAnnotation, "") {
		hub := plan.Hub(cmp.Or(strings.TrimSpace(secret.Values["hub"]), "default"))
		specs[secret.Labels[argo.TargetAnnotation]] = targetSpec{hub, secret.Values["kubeconfig"], secret.Values["namespaces"]}
	}
	return specs
}

// Targets returns the names of the targets that the sets of a namespace may use.
func Targets(store *inputs.Store, namespace string) []string {
	specs := targetSpecs(store)
	maps.DeleteFunc(specs, func(name string, spec targetSpec) bool { return spec.admits(name, namespace) != nil })
	return slices.Sorted(maps.Keys(specs))
}

func (s targetSpec) allowed() []string {
	return strings.FieldsFunc(s.namespaces, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

func (s targetSpec) admits(name, namespace string) error {
	switch {
	case name == "":
		return nil
	case s.hub == "":
		return fmt.Errorf("there is no target %q; correct %s, or have a Secret with that label added", name, argo.TargetAnnotation)
	case !slices.Contains(s.allowed(), namespace):
		return fmt.Errorf("the target %q is not open to the namespace %s; add that to the key namespaces of its Secret", name, namespace)
	}
	return nil
}

func (s targetSpec) config() (*rest.Config, error) {
	config, err := clientcmd.RESTConfigFromKubeConfig([]byte(s.kubeconfig))
	if err != nil {
		return nil, errors.New("its Secret has no usable kubeconfig under the key kubeconfig") // the parser might quote a token
	}
	config.QPS = -1
	return config, nil
}
