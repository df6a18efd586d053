package argo

// SecretRef is a key of a Secret in the set's namespace.
type SecretRef struct {
	SecretName string `json:"secretName"`
	Key        string `json:"key"`
}

// TokenAccess says which server to ask, and with which token.
type TokenAccess struct {
	API      string     `json:"api,omitempty"`
	TokenRef *SecretRef `json:"tokenRef,omitempty"`
}

// GitHubAccess says which GitHub to ask, and as whom.
type GitHubAccess struct {
	TokenAccess
	AppSecretName string `json:"appSecretName,omitempty"`
}

// Trust says which certificates a server may have.
type Trust struct {
	Insecure bool `json:"insecure,omitempty"`
	CARef    *struct {
		ConfigMapName string `json:"configMapName"`
		Key           string `json:"key"`
	} `json:"caRef,omitempty"`
}

// BitbucketAccess says which Bitbucket to ask, and as whom.
type BitbucketAccess struct {
	API       string `json:"api,omitempty"`
	BasicAuth *struct {
		Username    string     `json:"username"`
		PasswordRef *SecretRef `json:"passwordRef"`
	} `json:"basicAuth,omitempty"`
	BearerToken *struct {
		TokenRef *SecretRef `json:"tokenRef"`
	} `json:"bearerToken,omitempty"`
}

// SCMProviders are the forges of an scmProvider generator.
type SCMProviders struct {
	GitHub *struct {
		Organization         string `json:"organization"`
		AllBranches          bool   `json:"allBranches,omitempty"`
		ExcludeArchivedRepos bool   `json:"excludeArchivedRepos,omitempty"`
		GitHubAccess
	} `json:"github,omitempty"`
	GitLab *struct {
		Group                 string `json:"group"`
		AllBranches           bool   `json:"allBranches,omitempty"`
		IncludeSubgroups      bool   `json:"includeSubgroups,omitempty"`
		IncludeSharedProjects *bool  `json:"includeSharedProjects,omitempty"`
		IncludeArchivedRepos  bool   `json:"includeArchivedRepos,omitempty"`
		Topic                 string `json:"topic,omitempty"`
		TokenAccess
		Trust
	} `json:"gitlab,omitempty"`
	Gitea *struct {
		Owner                string `json:"owner"`
		AllBranches          bool   `json:"allBranches,omitempty"`
		ExcludeArchivedRepos bool   `json:"excludeArchivedRepos,omitempty"`
		Insecure             bool   `json:"insecure,omitempty"`
		TokenAccess
	} `json:"gitea,omitempty"`
	BitbucketServer *struct {
		Project     string `json:"project"`
		AllBranches bool   `json:"allBranches,omitempty"`
		BitbucketAccess
		Trust
	} `json:"bitbucketServer,omitempty"`
	Bitbucket *struct {
		Owner          string     `json:"owner"`
		AllBranches    bool       `json:"allBranches,omitempty"`
		User           string     `json:"user"`
		AppPasswordRef *SecretRef `json:"appPasswordRef"`
	} `json:"bitbucket,omitempty"`
	AzureDevOps *struct {
		Organization   string     `json:"organization"`
		TeamProject    string     `json:"teamProject"`
		AllBranches    bool       `json:"allBranches,omitempty"`
		API            string     `json:"api,omitempty"`
		AccessTokenRef *SecretRef `json:"accessTokenRef"`
	} `json:"azureDevOps,omitempty"`
	// AWSCodeCommit is decoded only to be refused by name.
	AWSCodeCommit *JSON `json:"awsCodeCommit,omitempty"`
}

// PullProviders are the forges of a pullRequest generator.
type PullProviders struct {
	GitHub *struct {
		Owner  string   `json:"owner"`
		Repo   string   `json:"repo"`
		Labels []string `json:"labels,omitempty"`
		GitHubAccess
	} `json:"github,omitempty"`
	GitLab *struct {
		Project          string   `json:"project"`
		Labels           []string `json:"labels,omitempty"`
		PullRequestState string   `json:"pullRequestState,omitempty"`
		TokenAccess
		Trust
	} `json:"gitlab,omitempty"`
	Gitea *struct {
		Owner    string   `json:"owner"`
		Repo     string   `json:"repo"`
		Labels   []string `json:"labels,omitempty"`
		Insecure bool     `json:"insecure,omitempty"`
		TokenAccess
	} `json:"gitea,omitempty"`
	BitbucketServer *struct {
		Project string `json:"project"`
		Repo    string `json:"repo"`
		BitbucketAccess
		Trust
	} `json:"bitbucketServer,omitempty"`
	Bitbucket *struct {
		Owner string `json:"owner"`
		Repo  string `json:"repo"`
		BitbucketAccess
	} `json:"bitbucket,omitempty"`
	AzureDevOps *struct {
		Organization string   `json:"organization"`
		Project      string   `json:"project"`
		Repo         string   `json:"repo"`
		Labels       []string `json:"labels,omitempty"`
		TokenAccess
	} `json:"azuredevops,omitempty"`
}
