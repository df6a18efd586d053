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

var setsResource = argoResource("applicationsets")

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
	recorder := broadcaster.NewRecorder(runtime.NewScheme(), corev1.EventSource{Component: "deltaset"})
	return apiSets{client.Resource(setsResource), recorder}, nil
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
	sets := s.client.Namespace(set.Namespace)
	_, err := sets.Patch(ctx, set.Name, types.MergePatchType, patch, metav1.PatchOptions{}, subresource...)
	return err
}

func (s apiSets) Event(set *argo.Set, reason, message string) {
	s.record(set, corev1.EventTypeNormal, reason, message)
}

func (s apiSets) Warn(set *argo.Set, reason, message string) {
	s.record(set, corev1.EventTypeWarning, reason, message)
}

func (s apiSets) record(set *argo.Set, kind, reason, message string) {
	s.events.Event(&corev1.ObjectReference{
		APIVersion: argo.APIVersion, Kind: argo.KindSet, Namespace: set.Namespace, Name: set.Name, UID: set.UID,
	}, kind, reason, message)
}

// Set reads one set.
func (c *Cluster) Set(ctx context.Context, namespace, name string) (*argo.Set, error) {
	object, err := c.client.Resource(setsResource).Namespace(namespace).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	encoded, err := object.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return argo.DecodeSet(encoded)
}
