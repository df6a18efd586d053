package inputs

import (
	"encoding/json"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deltaset/deltaset/internal/argo"
)

// A namespace may be full of large Secrets and ConfigMaps that are nothing to deltaset. Of those that a cluster
// supplies, the store holds Argo CD's own and those that have been asked for by name. Of the rest it knows the names.

// A Fetcher reads a Secret or a ConfigMap past any cache. It returns nil for one that does not exist.
type Fetcher func(Ref) (*unstructured.Unstructured, error)

// FetchWith says how to get the content of the objects that PutName adds.
func (s *Store) FetchWith(fetcher Fetcher) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fetcher = fetcher
}

// Wants reports whether an object is to be given to Put. If not, PutName will do.
func (s *Store) Wants(ref Ref, labels map[string]string) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return ref.Kind != KindSecret && ref.Kind != KindConfigMap || s.isArgos(ref, labels) || s.asked[ref]
}

// isArgos reports whether a Secret or a ConfigMap is used without any set naming it.
func (s *Store) isArgos(ref Ref, labels map[string]string) bool {
	switch {
	case ref.Namespace != s.Namespace:
		return false
	case ref.Kind == KindSecret:
		return ref.Name == argo.MainSecret || labels[argo.SecretTypeLabel] != "" || labels[argo.TargetAnnotation] != ""
	}
	return slices.Contains([]string{settingsMap, ParametersMap, KnownHostsMap, CertificatesMap, GPGKeysMap}, ref.Name)
}

// PutName adds or replaces a Secret or a ConfigMap whose content is left to be fetched.
func (s *Store) PutName(ref Ref) { s.apply(Change{Ref: ref}, content{data: &Data{nameOnly: true}}) }

// FetchSecret returns a Secret, or nil if there is none. It may wait the first time; from then on the store holds
// the Secret and announces its changes. An error means that it is unknown whether there is one.
func (s *Store) FetchSecret(namespace, name string) (*Data, error) {
	return s.fetch(Ref{KindSecret, namespace, name})
}

// FetchConfigMap is FetchSecret for a ConfigMap of Argo CD's namespace.
func (s *Store) FetchConfigMap(name string) (*Data, error) {
	return s.fetch(Ref{KindConfigMap, s.Namespace, name})
}

// FetchConfigMapIn is FetchConfigMap for any namespace. A cluster's other namespaces have no watch on ConfigMaps,
// so there it asks each time.
func (s *Store) FetchConfigMapIn(namespace, name string) (*Data, error) {
	ref := Ref{KindConfigMap, namespace, name}
	s.mu.Lock()
	s.asked[ref] = true
	fetcher, isKnown := s.fetcher, namespace == s.Namespace || s.data[ref] != nil
	s.mu.Unlock()
	if isKnown || fetcher == nil {
		return s.fetch(ref)
	}
	data, err := fetchData(ref, fetcher)
	if err != nil {
		return nil, fmt.Errorf("the ConfigMap %s/%s cannot be read; let deltaset list that namespace's: %w",
			namespace, name, err)
	}
	return data, nil
}

func fetchData(ref Ref, fetcher Fetcher) (*Data, error) {
	object, err := fetcher(ref)
	if object == nil {
		return nil, err
	}
	encoded, err := json.Marshal(object.Object)
	if err != nil {
		return nil, err
	}
	return decodeData(ref.Kind, encoded)
}

func (s *Store) fetch(ref Ref) (data *Data, err error) {
	s.mu.Lock()
	s.asked[ref] = true // before the read, so that any later version comes whole
	data, fetcher, unreadable := s.data[ref], s.fetcher, s.unreadable[Listing{ref.Kind, ref.Namespace}]
	s.mu.Unlock()
	switch {
	case data == nil:
		err = unreadable
	case data.nameOnly:
		data, err = s.fill(ref, data, fetcher)
	}
	if err != nil {
		return nil, fmt.Errorf("the %s %s/%s cannot be read: %w", ref.Kind, ref.Namespace, ref.Name, err)
	}
	return data, nil
}

// fill fetches the content that a placeholder stands for, in one call for all who ask at once.
func (s *Store) fill(ref Ref, placeholder *Data, fetcher Fetcher) (*Data, error) {
	fetched, err, _ := s.fetches.Do(fmt.Sprintf("%p", placeholder), func() (any, error) {
		if held := s.get(ref); held != nil {
			return held, nil
		}
		data, err := fetchData(ref, fetcher)
		if data == nil {
			return nil, err
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		// A version that came meanwhile may be the later one, and has been announced. One that has just become
		// Argo CD's is left for the watch to bring, since that must be announced too.
		if s.data[ref] == placeholder && !s.isArgos(ref, data.Labels) {
			s.data[ref] = data
			s.forgetRedactor()
		}
		return data, err
	})
	data, _ := fetched.(*Data)
	return data, err
}
