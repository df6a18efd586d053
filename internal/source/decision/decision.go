// Package decision reads the resources behind a clusterDecisionResource generator.
package decision

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/source"
)

// Resources lists objects of any kind in Argo CD's namespace.
type Resources interface {
	List(ctx context.Context, resource schema.GroupVersionResource) ([]*unstructured.Unstructured, error)
}

type decisions struct {
	store     *inputs.Store
	resources Resources
}

// New returns the source of decisions. It finds the ConfigMaps that describe the resources in store.
func New(store *inputs.Store, resources Resources) source.Source { return decisions{store, resources} }

func (d decisions) Reader(key fact.Key) *source.Reader {
	wanted, isDecisions := key.(fact.Decisions)
	if !isDecisions {
		return nil
	}
	return &source.Reader{
		Read: func(ctx context.Context, _ fact.Value, _ []string) (fact.Value, error) { return d.read(ctx, wanted) },
		Uses: func(change inputs.Change) bool {
			isOther := slices.Contains([]string{inputs.KindSecret, inputs.KindConfigMap, argo.KindProject}, change.Kind)
			return change.Namespace == d.store.Namespace && (!isOther || change.Name == wanted.ConfigMap)
		},
	}
}

func (decisions) Topics(*fact.Event) []source.Topic { return nil }

func (d decisions) read(ctx context.Context, key fact.Decisions) (fact.DecisionList, error) {
	config, err := d.store.FetchConfigMap(key.ConfigMap)
	if err != nil {
		return fact.DecisionList{}, err
	}
	list := fact.DecisionList{MatchKey: config.Value("matchKey")}
	group, version, _ := strings.Cut(config.Value("apiVersion"), "/")
	kind := config.Value("kind")
	if group == "" || version == "" || kind == "" {
		return list, fmt.Errorf("the ConfigMap %s/%s must exist, "+
			"with an apiVersion of the form group/version and the plural name as kind", d.store.Namespace, key.ConfigMap)
	}
	selector, err := labels.Parse(key.Selector)
	if err != nil {
		return list, err
	}
	resources, err := d.resources.List(ctx, schema.GroupVersion{Group: group, Version: version}.WithResource(kind))
	if err != nil {
		return list, err
	}
	err = errors.New("no decision resource matches; create it, or correct the name or labelSelector")
	field := cmp.Or(config.Value("statusListKey"), "clusters")
	for _, resource := range resources {
		if key.Name != "" && resource.GetName() != key.Name || !selector.Matches(labels.Set(resource.GetLabels())) {
			continue
		}
		err = nil
		status, _, _ := unstructured.NestedMap(resource.Object, "status")
		decisions, isList := status[field].([]any)
		if len(status) > 0 && !isList {
			return list, fmt.Errorf("%s has no list at status.%s; correct statusListKey", resource.GetName(), field)
		}
		for _, decision := range decisions {
			if fields, isMap := decision.(map[string]any); isMap && list.MatchKey != "" {
				list.Decisions = append(list.Decisions, fields)
			}
		}
	}
	return list, err
}
