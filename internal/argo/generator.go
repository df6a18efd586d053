package argo

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Generator is one entry of a list of generators. Unlike Argo CD's, it nests to any depth.
type Generator struct {
	List        *ListGenerator        `json:"list,omitempty"`
	Clusters    *ClusterGenerator     `json:"clusters,omitempty"`
	Git         *GitGenerator         `json:"git,omitempty"`
	SCMProvider *SCMGenerator         `json:"scmProvider,omitempty"`
	Decision    *DecisionGenerator    `json:"clusterDecisionResource,omitempty"`
	PullRequest *PullGenerator        `json:"pullRequest,omitempty"`
	Matrix      *MatrixGenerator      `json:"matrix,omitempty"`
	Merge       *MergeGenerator       `json:"merge,omitempty"`
	Plugin      *PluginGenerator      `json:"plugin,omitempty"`
	Selector    *metav1.LabelSelector `json:"selector,omitempty"`
}

// Values are extra parameters. They have a type of their own because a matrix renders them differently.
type Values map[string]string

// Polled is what the generators that read from outside have in common.
type Polled struct {
	RequeueAfterSeconds *int64       `json:"requeueAfterSeconds,omitempty"`
	Template            *Application `json:"template,omitempty"`
	Values              Values       `json:"values,omitempty"`
}

// ListGenerator gives a row for each element.
type ListGenerator struct {
	Elements     []JSON       `json:"elements"`
	ElementsYAML string       `json:"elementsYaml,omitempty"`
	Template     *Application `json:"template,omitempty"`
}

// ClusterGenerator gives a row for each cluster that Argo CD knows.
type ClusterGenerator struct {
	Selector metav1.LabelSelector `json:"selector,omitzero"`
	FlatList bool                 `json:"flatList,omitempty"`
	Template *Application         `json:"template,omitempty"`
	Values   Values               `json:"values,omitempty"`
}

// GitGenerator gives rows for the directories or the files of a commit.
type GitGenerator struct {
	RepoURL         string        `json:"repoURL"`
	Revision        string        `json:"revision"`
	Directories     []PathPattern `json:"directories,omitempty"`
	Files           []PathPattern `json:"files,omitempty"`
	PathParamPrefix string        `json:"pathParamPrefix,omitempty"`
	Polled
}

// PathPattern includes or excludes paths of a repository.
type PathPattern struct {
	Path    string `json:"path"`
	Exclude bool   `json:"exclude,omitempty"`
}

// SCMGenerator gives a row for each branch of each repository of an organisation.
type SCMGenerator struct {
	SCMProviders
	Filters       []SCMFilter `json:"filters,omitempty"`
	CloneProtocol string      `json:"cloneProtocol,omitempty"`
	Polled
}

// SCMFilter passes what meets all of its conditions.
type SCMFilter struct {
	RepositoryMatch *string  `json:"repositoryMatch,omitempty"`
	LabelMatch      *string  `json:"labelMatch,omitempty"`
	BranchMatch     *string  `json:"branchMatch,omitempty"`
	PathsExist      []string `json:"pathsExist,omitempty"`
	PathsDoNotExist []string `json:"pathsDoNotExist,omitempty"`
}

// PullGenerator gives a row for each open pull request of a repository.
type PullGenerator struct {
	PullProviders
	Filters []struct {
		BranchMatch       *string `json:"branchMatch,omitempty"`
		TargetBranchMatch *string `json:"targetBranchMatch,omitempty"`
		TitleMatch        *string `json:"titleMatch,omitempty"`
	} `json:"filters,omitempty"`
	ContinueOnRepoNotFoundError bool `json:"continueOnRepoNotFoundError,omitempty"`
	Polled

	// Paths comes from the set's pull request policy. Here, a matrix renders it with the rest.
	Paths []string `json:"-"`
}

// DecisionGenerator gives a row for each cluster that another controller has chosen.
type DecisionGenerator struct {
	ConfigMapRef  string               `json:"configMapRef"`
	Name          string               `json:"name,omitempty"`
	LabelSelector metav1.LabelSelector `json:"labelSelector,omitzero"`
	Polled
}

// PluginGenerator gives the rows that an HTTP service answers.
type PluginGenerator struct {
	ConfigMapRef struct {
		Name string `json:"name"`
	} `json:"configMapRef"`
	Input struct {
		Parameters map[string]JSON `json:"parameters,omitempty"`
	} `json:"input,omitzero"`
	Polled
}

// MatrixGenerator crosses the rows of its children.
type MatrixGenerator struct {
	Generators []Generator  `json:"generators"`
	Template   *Application `json:"template,omitempty"`
}

// MergeGenerator overrides the rows of its first child with the matching rows of the others.
type MergeGenerator struct {
	Generators []Generator  `json:"generators"`
	MergeKeys  []string     `json:"mergeKeys"`
	Template   *Application `json:"template,omitempty"`
}

// AllGenerators returns generators with those in their matrices and merges, at any depth, parents first.
func AllGenerators(generators []Generator) (all []Generator) {
	for _, g := range generators {
		all = append(all, g)
		if g.Matrix != nil {
			all = append(all, AllGenerators(g.Matrix.Generators)...)
		}
		if g.Merge != nil {
			all = append(all, AllGenerators(g.Merge.Generators)...)
		}
	}
	return all
}
