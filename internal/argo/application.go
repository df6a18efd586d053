// Package argo describes the objects of Argo CD 3.5.1 that deltaset reads and writes.
//
// Field order, pointers and omitempty decide which empty values survive and in which order
// templates run, so they are part of compatibility.
package argo

import "k8s.io/apimachinery/pkg/util/intstr"

// Application is the part of an Application that its set decides.
type Application struct {
	Metadata Metadata `json:"metadata"`
	Spec     Spec     `json:"spec"`
}

// Metadata is the part of an object's metadata that a template can set.
type Metadata struct {
	Name        string            `json:"name,omitempty"`
	Namespace   string            `json:"namespace,omitempty"`
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
	Finalizers  []string          `json:"finalizers,omitempty"`
}

// Spec is an Application's spec.
type Spec struct {
	Source               *Source             `json:"source,omitempty"`
	Destination          Destination         `json:"destination"`
	Project              string              `json:"project"`
	SyncPolicy           *syncPolicy         `json:"syncPolicy,omitempty"`
	IgnoreDifferences    []ignoredDifference `json:"ignoreDifferences,omitempty"`
	Info                 []nameValue         `json:"info,omitempty"`
	RevisionHistoryLimit *int64              `json:"revisionHistoryLimit,omitempty"`
	Sources              []Source            `json:"sources,omitempty"`
	SourceHydrator       *hydrator           `json:"sourceHydrator,omitempty"`
}

// Destination names a cluster, by address or by name, and a namespace in it.
type Destination struct {
	Server    string `json:"server,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
}

// Source says where an Application's manifests come from.
type Source struct {
	RepoURL        string `json:"repoURL"`
	Path           string `json:"path,omitempty"`
	TargetRevision string `json:"targetRevision,omitempty"`
	Tools
	Chart     string `json:"chart,omitempty"`
	Ref       string `json:"ref,omitempty"`
	Name      string `json:"name,omitempty"`
	TagPrefix string `json:"tagPrefix,omitempty"`
}

// Tools holds the settings of the programs that turn a source into manifests.
type Tools struct {
	Helm      *helm         `json:"helm,omitempty"`
	Kustomize *kustomize    `json:"kustomize,omitempty"`
	Directory *directory    `json:"directory,omitempty"`
	Plugin    *configPlugin `json:"plugin,omitempty"`
}

type nameValue struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type helm struct {
	ValueFiles []string `json:"valueFiles,omitempty"`
	Parameters []struct {
		Name        string `json:"name,omitempty"`
		Value       string `json:"value,omitempty"`
		ForceString bool   `json:"forceString,omitempty"`
	} `json:"parameters,omitempty"`
	ReleaseName    string `json:"releaseName,omitempty"`
	Values         string `json:"values,omitempty"`
	FileParameters []struct {
		Name string `json:"name,omitempty"`
		Path string `json:"path,omitempty"`
	} `json:"fileParameters,omitempty"`
	Version                 string   `json:"version,omitempty"`
	PassCredentials         bool     `json:"passCredentials,omitempty"`
	IgnoreMissingValueFiles bool     `json:"ignoreMissingValueFiles,omitempty"`
	SkipCrds                bool     `json:"skipCrds,omitempty"`
	ValuesObject            *JSON    `json:"valuesObject,omitempty"`
	Namespace               string   `json:"namespace,omitempty"`
	KubeVersion             string   `json:"kubeVersion,omitempty"`
	APIVersions             []string `json:"apiVersions,omitempty"`
	SkipTests               bool     `json:"skipTests,omitempty"`
	SkipSchemaValidation    bool     `json:"skipSchemaValidation,omitempty"`
}

type kustomize struct {
	NamePrefix                string            `json:"namePrefix,omitempty"`
	NameSuffix                string            `json:"nameSuffix,omitempty"`
	Images                    []string          `json:"images,omitempty"`
	CommonLabels              map[string]string `json:"commonLabels,omitempty"`
	Version                   string            `json:"version,omitempty"`
	CommonAnnotations         map[string]string `json:"commonAnnotations,omitempty"`
	ForceCommonLabels         bool              `json:"forceCommonLabels,omitempty"`
	ForceCommonAnnotations    bool              `json:"forceCommonAnnotations,omitempty"`
	Namespace                 string            `json:"namespace,omitempty"`
	CommonAnnotationsEnvsubst bool              `json:"commonAnnotationsEnvsubst,omitempty"`
	Replicas                  []struct {
		Name  string             `json:"name"`
		Count intstr.IntOrString `json:"count"`
	} `json:"replicas,omitempty"`
	Patches                 []kustomizePatch `json:"patches,omitempty"`
	Components              []string         `json:"components,omitempty"`
	IgnoreMissingComponents bool             `json:"ignoreMissingComponents,omitempty"`
	LabelWithoutSelector    bool             `json:"labelWithoutSelector,omitempty"`
	KubeVersion             string           `json:"kubeVersion,omitempty"`
	APIVersions             []string         `json:"apiVersions,omitempty"`
	LabelIncludeTemplates   bool             `json:"labelIncludeTemplates,omitempty"`
}

type kustomizePatch struct {
	Path   string `json:"path,omitempty"`
	Patch  string `json:"patch,omitempty"`
	Target *struct {
		Group              string `json:"group,omitempty"`
		Version            string `json:"version,omitempty"`
		Kind               string `json:"kind,omitempty"`
		Name               string `json:"name,omitempty"`
		Namespace          string `json:"namespace,omitempty"`
		AnnotationSelector string `json:"annotationSelector,omitempty"`
		LabelSelector      string `json:"labelSelector,omitempty"`
	} `json:"target,omitempty"`
	Options map[string]bool `json:"options,omitempty"`
}

type directory struct {
	Recurse bool    `json:"recurse,omitempty"`
	Jsonnet jsonnet `json:"jsonnet,omitzero"`
	Exclude string  `json:"exclude,omitempty"`
	Include string  `json:"include,omitempty"`
}

type jsonnet struct {
	ExtVars []jsonnetVariable `json:"extVars,omitempty"`
	TLAs    []jsonnetVariable `json:"tlas,omitempty"`
	Libs    []string          `json:"libs,omitempty"`
}

type jsonnetVariable struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	Code  bool   `json:"code,omitempty"`
}

type configPlugin struct {
	Name       string      `json:"name,omitempty"`
	Env        []nameValue `json:"env,omitempty"`
	Parameters []struct {
		Name   string            `json:"name"`
		String *string           `json:"string,omitempty"`
		Map    map[string]string `json:"map,omitzero"`
		Array  []string          `json:"array,omitzero"`
	} `json:"parameters,omitempty"`
}

type syncPolicy struct {
	Automated *struct {
		Prune      *bool `json:"prune,omitempty"`
		SelfHeal   *bool `json:"selfHeal,omitempty"`
		AllowEmpty *bool `json:"allowEmpty,omitempty"`
		Enabled    *bool `json:"enabled,omitempty"`
	} `json:"automated,omitempty"`
	SyncOptions              []string `json:"syncOptions,omitempty"`
	Retry                    *Retry   `json:"retry,omitempty"`
	ManagedNamespaceMetadata *struct {
		Labels      map[string]string `json:"labels,omitempty"`
		Annotations map[string]string `json:"annotations,omitempty"`
	} `json:"managedNamespaceMetadata,omitempty"`
}

// Retry says how often a failed sync is tried again.
type Retry struct {
	Limit   int64 `json:"limit,omitempty"`
	Backoff *struct {
		Duration    string `json:"duration,omitempty"`
		Factor      *int64 `json:"factor,omitempty"`
		MaxDuration string `json:"maxDuration,omitempty"`
	} `json:"backoff,omitempty"`
	Refresh bool `json:"refresh,omitempty"`
}

type ignoredDifference struct {
	Group                 string   `json:"group,omitempty"`
	Kind                  string   `json:"kind"`
	Name                  string   `json:"name,omitempty"`
	Namespace             string   `json:"namespace,omitempty"`
	JSONPointers          []string `json:"jsonPointers,omitempty"`
	JQPathExpressions     []string `json:"jqPathExpressions,omitempty"`
	ManagedFieldsManagers []string `json:"managedFieldsManagers,omitempty"`
}

type hydrator struct {
	DrySource struct {
		RepoURL        string `json:"repoURL"`
		TargetRevision string `json:"targetRevision"`
		Path           string `json:"path"`
		Tools
	} `json:"drySource"`
	SyncSource struct {
		TargetBranch string `json:"targetBranch"`
		Path         string `json:"path"`
		RepoURL      string `json:"repoURL,omitempty"`
	} `json:"syncSource"`
	HydrateTo *struct {
		TargetBranch string `json:"targetBranch"`
	} `json:"hydrateTo,omitempty"`
}

// JSON is a value of any shape, kept encoded. It is a struct because templates see it as one in Argo CD.
type JSON struct{ Raw []byte }

// MarshalJSON returns the value as it was read.
func (j JSON) MarshalJSON() ([]byte, error) {
	if len(j.Raw) == 0 {
		return []byte("null"), nil
	}
	return j.Raw, nil
}

// UnmarshalJSON keeps a copy of data.
func (j *JSON) UnmarshalJSON(data []byte) error {
	j.Raw = append([]byte(nil), data...)
	return nil
}
