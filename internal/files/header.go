package files

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/plan"
)

// The first line of a file says that deltaset wrote it. A real owner reference would name a set that no
// cluster has, and an Application applied from the file would be collected as garbage.
// The next have the set's own policy and protection, if any, which must still be known once the set has been removed.
var headerLines = regexp.MustCompile(`^\x{FEFF}?# Written by deltaset from the ApplicationSet (\S+) \((\w+)\).*\n?` +
	`(?:# applicationsSync: (\S*).*\n?)?(# protected: true.*\n?)?`)

func header(set *argo.Set) []byte {
	const first = "# Written by deltaset from the ApplicationSet %s (%s). Edits are undone.\n"
	text := fmt.Appendf(nil, first, set.Name, set.UID)
	if policy := set.Spec.SyncPolicy.ApplicationsSync; policy != nil {
		text = fmt.Appendf(text, "# applicationsSync: %s\n", url.PathEscape(*policy))
	}
	if plan.IsProtected(&set.ObjectMeta) {
		text = append(text, "# protected: true\n"...)
	}
	return text
}

func (f *Folder) decode(file string, data []byte) (*plan.Live, *argo.Set) {
	match := headerLines.FindSubmatch(data)
	if match == nil {
		return nil, nil
	}
	live := &plan.Live{}
	if yaml.Unmarshal(data, live) != nil {
		live = &plan.Live{} // it is ours, so it is written again
	}
	namespace, name, elsewhere := strings.Cut(strings.TrimSuffix(file, ".yaml"), "_")
	if !elsewhere {
		namespace, name = f.store.Namespace, namespace
	}
	if live.Name != "" && live.Name != name {
		return nil, nil // somebody's copy
	}
	set := &argo.Set{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: string(match[1]), UID: types.UID(match[2])}}
	if match[3] != nil {
		set.Spec.SyncPolicy.ApplicationsSync = new(string(match[3]))
	}
	if match[4] != nil {
		set.Annotations = map[string]string{argo.ProtectedAnnotation: "true"}
	}
	live.Namespace, live.Name, live.OwnerReferences = namespace, name, []metav1.OwnerReference{plan.OwnerReference(set)}
	live.UID, live.ResourceVersion = types.UID(file), fmt.Sprintf("%.8x", sha256.Sum256(data))
	return live, set
}
