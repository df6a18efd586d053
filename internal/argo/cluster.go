package argo

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The cluster that Argo CD itself runs in. It needs no Secret.
const (
	LocalName   = "in-cluster"
	LocalServer = "https://kubernetes.default.svc"
)

// Cluster is what a cluster Secret says, less its credentials.
type Cluster struct {
	// Secret is the name of the Secret.
	Secret      string            `json:"secret"`
	Name        string            `json:"name"`
	Server      string            `json:"server"`
	Project     string            `json:"project,omitempty"`
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
	// Omitted has the keys of the labels and annotations that were left out of a file.
	Omitted []string `json:"omitted,omitempty"`
}

// Registry is the clusters and projects that an Argo CD knows.
type Registry struct {
	// Clusters is sorted by the name of the Secret.
	Clusters      []Cluster
	LocalDisabled bool
	Projects      map[string]*Project
	// Partial marks a registry read from files that describe no whole Argo CD. It refuses no project,
	// and no cluster unless AllClusters says that the files list every one.
	Partial, AllClusters bool
}

// Check says why Argo CD would not accept an Application with that project and destination.
func (r *Registry) Check(project string, to Destination) error {
	if !r.Partial && r.Projects[project] == nil {
		return fmt.Errorf("project %q does not exist; create the AppProject or correct spec.project", project)
	}
	return r.CheckDestination(to)
}

// CheckDestination says why a destination names no single cluster.
func (r *Registry) CheckDestination(to Destination) error {
	switch {
	case to.Name != "" && to.Server != "":
		return errors.New("the destination has both a name and a server; give one of them")
	case to.Name == "" && to.Server == "":
		return errors.New("the destination has no name and no server; give one of them")
	case r.Partial && !r.AllClusters:
		return nil
	case to.Server != "":
		known := to.Server == LocalServer || slices.ContainsFunc(r.Clusters, func(c Cluster) bool {
			return strings.TrimRight(c.Server, "/") == strings.TrimRight(to.Server, "/")
		})
		if !known || to.Server == LocalServer && r.LocalDisabled {
			return fmt.Errorf("no cluster has the server %q; add the cluster to Argo CD or correct the destination", to.Server)
		}
		return nil
	}
	named := 0
	for _, c := range r.Clusters {
		if c.Name == to.Name && (c.Server != LocalServer || !r.LocalDisabled) {
			named++
		}
	}
	if named > 1 {
		return fmt.Errorf("%d clusters are named %q; rename one or give the destination a server", named, to.Name)
	}
	if named == 0 && (to.Name != LocalName || r.LocalDisabled) {
		return fmt.Errorf("no cluster is named %q; add the cluster to Argo CD or correct the destination", to.Name)
	}
	return nil
}
