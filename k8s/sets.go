package k8s

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/tools/record"

	"github.com/deltaset/deltaset/internal/argo"
)

// Sets is the place that holds the sets.
type Sets interface {
	// Metadata reads a set's metadata, past any cache.
	Metadata(ctx context.Context, set *argo.Set) (*metav1.ObjectMeta, error)
	// Patch applies a merge patch to a set or to a subresource of it.
	Patch(ctx context.Context, set *argo.Set, patch []byte, subresource ...string) error
	// Event notes what was done, and never waits.
	Event(set *argo.Set, reason, message string)
}

type apiSets struct {
	client metadata.Getter
	events record.EventRecorder
}

// Sets returns the cluster's sets. Events are sent until ctx ends.
func (c *Cluster) Sets(ctx context.Context) (Sets, error) {
	// Only metadata comes back, which spares decoding a status that lists thousands of Applications.
	client, err := metadata.NewForConfig(c.config)
	if err != nil {
		return nil, err
	}
	core, err := coreclient.NewForConfig(c.config)
	if err != nil {
		return nil, err
	}
	broadcaster := record.NewBroadcaster(record.WithContext(ctx))
	broadcaster.StartRecordingToSink(&coreclient.EventSinkImpl{Interface: core.Events(metav1.NamespaceAll)})
	return apiSets{client.Resource(argoResource("applicationsets")), broadcaster.NewRecorder(runtime.NewScheme(), corev1.EventSource{Component: "deltaset"})}, nil
}

func (s apiSets) Metadata(ctx context.Context, set *argo.Set) (*metav1.ObjectMeta, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	object, err := s.client.Namespace(set.Namespace).Get(ctx, set.Name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	return &object.ObjectMeta, nil
}

func (s apiSets) Patch(ctx context.Context, set *argo.Set, patch []byte, subresource ...string) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	_, err := s.client.Namespace(set.Namespace).Patch(ctx, set.Name, types.MergePatchType, patch, metav1.PatchOptions{}, subresource...)
	return err
}

func (s apiSets) Event(set *argo.Set, reason, message string) {
	about := &corev1.ObjectReference{APIVersion: argo.APIVersion, Kind: argo.KindSet, Namespace: set.Namespace, Name: set.Name, UID: set.UID}
	s.events.Event(about, corev1.EventTypeNormal, reason, message)
}

// Set reads one set.
func (c *Cluster) Set(ctx context.Context, namespace, name string) (*argo.Set, error) {
	object, err := c.client.Resource(argoResource("applicationsets")).Namespace(namespace).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	encoded, err := object.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return argo.DecodeSet(encoded)
}
