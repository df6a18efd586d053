package writer

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // for a kubeconfig with that auth-provider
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
	// secrets counts those that name the target.
	secrets int
}

// TargetSpecs reads the Secrets in Argo CD's namespace whose label deltaset.io/target names a target.
func TargetSpecs(store *inputs.Store) map[string]TargetSpec {
	specs := map[string]TargetSpec{}
	for _, secret := range store.Secrets(argo.TargetAnnotation, "") {
		name := secret.Labels[argo.TargetAnnotation]
		ownership := plan.Ownership(cmp.Or(strings.TrimSpace(secret.Values["hub"]), "default"))
		count := specs[name].secrets + 1
		specs[name] = TargetSpec{ownership, secret.Values["kubeconfig"], secret.Values["namespaces"], count}
	}
	return specs
}

// Namespaces returns those whose sets may use the target.
func (s TargetSpec) Namespaces() []string {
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
	case !slices.Contains(s.Namespaces(), namespace):
		return fmt.Errorf("the target %q is not open to the namespace %s; add that to the key namespaces of its Secret",
			name, namespace)
	}
	return nil
}

// Config returns the way to the target's API server.
func (s TargetSpec) Config() (*rest.Config, error) {
	if s.secrets > 1 { // or a stray copy would send the writes to another cluster
		return nil, fmt.Errorf("%d Secrets have the label %s with its name; keep one", s.secrets, argo.TargetAnnotation)
	}
	config, err := clientcmd.RESTConfigFromKubeConfig([]byte(s.kubeconfig))
	if err != nil {
		return nil, errors.New("its Secret has no usable kubeconfig under the key kubeconfig") // it might quote a token
	}
	config.QPS = -1
	if config.AuthProvider == nil {
		return config, nil
	}
	// client-go keeps one provider for each address for good. With the tokens in the address, new ones in the Secret
	// take effect, and two targets on one server stay two users.
	address := fmt.Sprintf("%s#%x", config.Host, sha256.Sum256(fmt.Append(nil, config.AuthProvider.Config)))
	provider, err := rest.GetAuthProvider(address, config.AuthProvider, keptInMemory{})
	if err != nil {
		return nil, fmt.Errorf("the auth-provider in its Secret's kubeconfig: %w", err)
	}
	config.AuthProvider = nil
	config.Wrap(provider.WrapTransport)
	return config, nil
}

// keptInMemory saves no refreshed token, since deltaset may not write to a target's Secret.
type keptInMemory struct{}

func (keptInMemory) Persist(map[string]string) error { return nil }
