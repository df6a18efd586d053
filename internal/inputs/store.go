// Package inputs holds the Kubernetes objects that deltaset reads, whether watches or files supply them,
// and interprets them by Argo CD's conventions.
package inputs

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/singleflight"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deltaset/deltaset/internal/argo"
)

// Kinds that the store interprets, beside sets and projects.
const (
	KindSecret    = "Secret"
	KindConfigMap = "ConfigMap"
)

// Ref names an object.
type Ref struct{ Kind, Namespace, Name string }

// Data is a Secret or a ConfigMap. It is never changed once stored.
type Data struct {
	Name                string
	Labels, Annotations map[string]string
	Values              map[string]string
	// nameOnly marks the placeholder of an object whose content is not held. It never leaves the store.
	nameOnly bool
}

// A Change tells a subscriber of an object that came, changed or went.
type Change struct {
	Ref
	// Set is the new form of a set, or nil if it went.
	Set *argo.Set
	// Labels holds the labels of a Secret from before and after the change.
	Labels []map[string]string
}

// IsSecretOfType reports whether the object is or was one of Argo CD's Secrets of that type.
func (c Change) IsSecretOfType(secretType string) bool {
	hasType := func(labels map[string]string) bool { return labels[argo.SecretTypeLabel] == secretType }
	return c.Kind == KindSecret && slices.ContainsFunc(c.Labels, hasType)
}

// A Store is safe for concurrent use.
type Store struct {
	// Namespace is Argo CD's own.
	Namespace string
	// fromFiles says that the objects need not describe a whole Argo CD.
	fromFiles bool

	// changing is held across a change and its announcement, so that subscribers hear of changes in order.
	changing    sync.Mutex
	subscribers map[*func(Change)]bool

	mu       sync.RWMutex
	sets     map[Ref]*argo.Set
	data     map[Ref]*Data
	projects map[Ref]*argo.Project
	known    *KnownClusters
	registry *argo.Registry
	// redactor is nil after each of the secretChanges.
	redactor      *Redactor
	secretChanges uint64
	// asked has the Secrets and ConfigMaps that have been asked for by name, whether they exist or not.
	asked      map[Ref]bool
	unreadable map[Listing]error
	fetcher    Fetcher

	fetches singleflight.Group
}

// NewStore returns an empty Store for the Argo CD in namespace.
func NewStore(namespace string, fromFiles bool) *Store {
	return &Store{
		Namespace: namespace, fromFiles: fromFiles, subscribers: map[*func(Change)]bool{},
		sets: map[Ref]*argo.Set{}, data: map[Ref]*Data{}, projects: map[Ref]*argo.Project{},
		asked: map[Ref]bool{}, unreadable: map[Listing]error{},
	}
}

// Subscribe calls notify for each set that there is, and then for every change. notify may read the store.
func (s *Store) Subscribe(notify func(Change)) (unsubscribe func()) {
	s.changing.Lock()
	defer s.changing.Unlock()
	s.subscribers[&notify] = true
	for _, set := range s.Sets() {
		notify(Change{Ref: Ref{argo.KindSet, set.Namespace, set.Name}, Set: set})
	}
	return func() {
		s.changing.Lock()
		defer s.changing.Unlock()
		delete(s.subscribers, &notify)
	}
}

// RefOf names an object.
func RefOf(object *unstructured.Unstructured) Ref {
	return Ref{object.GetKind(), object.GetNamespace(), object.GetName()}
}

// Put adds or replaces an object. Of one whose kind it does not interpret, it only announces the change.
func (s *Store) Put(object *unstructured.Unstructured) error {
	encoded, err := json.Marshal(object.Object)
	if err != nil {
		return err
	}
	change := Change{Ref: RefOf(object)}
	var data *Data
	var known *KnownClusters
	var project struct{ Spec *argo.Project }
	switch change.Kind {
	case argo.KindSet:
		change.Set, err = argo.DecodeSet(encoded)
	case argo.KindProject:
		project.Spec = &argo.Project{}
		err = json.Unmarshal(encoded, &project)
	case KindSecret, KindConfigMap:
		data, err = decodeData(change.Kind, encoded)
	case KindKnownClusters:
		known, err = decodeKnownClusters(encoded)
	}
	if err != nil {
		return fmt.Errorf("%s %s: %w", change.Kind, change.Name, err)
	}
	s.apply(change, content{data, project.Spec, known})
	return nil
}

// Delete removes an object.
func (s *Store) Delete(ref Ref) { s.apply(Change{Ref: ref}, content{}) }

// content is the new form of an object other than a set. It is zero for one that went.
type content struct {
	data    *Data
	project *argo.Project
	known   *KnownClusters
}

func (s *Store) apply(change Change, to content) {
	s.changing.Lock()
	defer s.changing.Unlock()
	s.mu.Lock()
	changed := true
	switch change.Kind {
	case argo.KindSet:
		changed = replace(s.sets, change.Ref, change.Set)
	case argo.KindProject:
		changed = replace(s.projects, change.Ref, to.project)
	case KindKnownClusters:
		s.known = to.known
	case KindSecret, KindConfigMap:
		data, used := to.data, s.asked[change.Ref]
		for _, version := range []*Data{s.data[change.Ref], data} {
			if version != nil && !version.nameOnly {
				change.Labels, used = append(change.Labels, version.Labels), true
			}
		}
		mayDiffer := data != nil && data.nameOnly
		changed = (replace(s.data, change.Ref, data) || mayDiffer) && used
	}
	if changed && s.AffectsRegistry(change) {
		s.registry = nil
	}
	if changed && change.Kind == KindSecret {
		s.forgetRedactor()
	}
	s.mu.Unlock()
	if changed {
		s.announce(change)
	}
}

func (s *Store) announce(change Change) {
	for notify := range s.subscribers {
		(*notify)(change)
	}
}

func replace[T any](objects map[Ref]*T, ref Ref, object *T) (changed bool) {
	changed = !reflect.DeepEqual(objects[ref], object)
	objects[ref] = object
	if object == nil {
		delete(objects, ref)
	}
	return changed
}

func decodeData(kind string, encoded []byte) (*Data, error) {
	if kind == KindSecret {
		return decodeValues[[]byte](encoded)
	}
	return decodeValues[string](encoded)
}

// decodeValues reads the values under data as V, which for []byte means base64.
func decodeValues[V string | []byte](encoded []byte) (*Data, error) {
	var object struct {
		Metadata   metav1.ObjectMeta
		Data       map[string]V
		StringData map[string]string
	}
	if err := json.Unmarshal(encoded, &object); err != nil {
		// The decoder's own message could quote a secret number.
		return nil, errors.New("every label and value must be a string, in base64 under a Secret's data; " +
			"put numbers in quotes")
	}
	data := &Data{Name: object.Metadata.Name, Labels: object.Metadata.Labels, Values: map[string]string{}}
	if data.Labels[argo.SecretTypeLabel] == "cluster" {
		data.Annotations = object.Metadata.Annotations
	}
	for key, value := range object.Data {
		data.Values[key] = string(value)
	}
	maps.Copy(data.Values, object.StringData)
	return data, nil
}

// Sets returns the sets, sorted by namespace and name.
func (s *Store) Sets() []*argo.Set {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.SortedFunc(maps.Values(s.sets), func(a, b *argo.Set) int { return strings.Compare(a.Key(), b.Key()) })
}

// Secret returns a Secret that the store holds, or nil, and never waits. For any but Argo CD's own, nil does not
// mean that there is none: FetchSecret tells.
func (s *Store) Secret(namespace, name string) *Data { return s.get(Ref{KindSecret, namespace, name}) }

// ConfigMap is Secret for a ConfigMap of Argo CD's namespace.
func (s *Store) ConfigMap(name string) *Data { return s.get(Ref{KindConfigMap, s.Namespace, name}) }

func (s *Store) get(ref Ref) *Data {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if data := s.data[ref]; data != nil && !data.nameOnly {
		return data
	}
	return nil
}

// Value returns one value. A nil Data has none.
func (d *Data) Value(key string) string {
	if d == nil {
		return ""
	}
	return d.Values[key]
}

// Secrets returns the Secrets of Argo CD's namespace whose label has that value (any, for ""), sorted by name.
// The label is one of those that isArgos knows.
func (s *Store) Secrets(label, value string) []*Data {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.secretsLocked(label, value)
}

func (s *Store) secretsLocked(label, value string) (secrets []*Data) {
	for ref, data := range s.data {
		found := data.Labels[label]
		matches := found != "" && (value == "" || found == value)
		if matches && ref.Kind == KindSecret && ref.Namespace == s.Namespace {
			secrets = append(secrets, data)
		}
	}
	slices.SortFunc(secrets, func(a, b *Data) int { return strings.Compare(a.Name, b.Name) })
	return secrets
}

// Set returns a set, or nil.
func (s *Store) Set(namespace, name string) *argo.Set {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.sets[Ref{argo.KindSet, namespace, name}]
}
