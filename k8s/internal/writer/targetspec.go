package writer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/plan"
)

// A TargetSpec is what the Secret of a target says. The zero value stands for the set's own cluster.
type TargetSpec struct {
	Ownership  plan.Ownership
	kubeconfig string
	namespaces string
}

// TargetSpecs reads the Secrets in Argo CD's namespace whose label deltaset.io/target names a target.
func TargetSpecs(store *inputs.Store) map[string]TargetSpec {
	specs := map[string]TargetSpec{}
	for _, secret := range store.Secrets(argo.TargetAnnotation, "") {
		name := secret.Labels[argo.TargetAnnotation]
		ownership := plan.Ownership(cmp.Or(strings.TrimSpace(secret.Values["hub"]), "default"))
		specs[name] = TargetSpec{ownership, secret.Values["kubeconfig"], secret.Values["namespaces"]}
	}
	return specs
}

func (s TargetSpec) allowed() []string {
	return strings.FieldsFunc(s.namespaces, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

// Admits says why the sets of a namespace may not use the target of that name.
func (s TargetSpec) Admits(name, namespace string) error {
	switch {
	case name == "":
		return nil
	case s.Ownership == "":
		return fmt.Errorf("there is no target %q; correct %s, or have a Secret with that label added",
			name, argo.TargetAnnotation)
	case !slices.Contains(s.allowed(), namespace):
		return fmt.Errorf("the target %q is not open to the namespace %s; add that to the key namespaces of its Secret",
			name, namespace)
	}
	return nil
}

// Config returns the way to the target's API server.
func (s TargetSpec) Config() (*rest.Config, error) {
	config, err := clientcmd.RESTConfigFromKubeConfig([]byte(s.kubeconfig))
	if err != nil {
		return nil, errors.New("its Secret has no usable kubeconfig under the key kubeconfig") // it might quote a token
	}
	config.QPS = -1
	return config, nil
}
