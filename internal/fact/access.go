package fact

import (
	"net/url"
	"strings"
)

// A Forge is a kind of server that has repositories and pull requests. Its value is its field in an scmProvider.
type Forge string

// The forges. GitHub is the zero Forge, since format 1 names none.
const (
	GitHub          Forge = ""
	GitLab          Forge = "gitlab"
	Gitea           Forge = "gitea"
	BitbucketServer Forge = "bitbucketServer"
	BitbucketCloud  Forge = "bitbucket"
	AzureDevOps     Forge = "azureDevOps"
)

var forgeNames = map[Forge]string{
	GitHub: "GitHub", GitLab: "GitLab", Gitea: "Gitea",
	BitbucketServer: "Bitbucket Server", BitbucketCloud: "Bitbucket Cloud", AzureDevOps: "Azure DevOps",
}

func (f Forge) String() string { return forgeNames[f] }

// A Site is where repository ids are unique.
type Site struct {
	Forge Forge
	Host  string
}

// At returns the Site of a forge's web host. A UUID is unique anywhere.
func (f Forge) At(host string) Site {
	if f == BitbucketCloud || f == AzureDevOps {
		return Site{Forge: f}
	}
	return Site{f, host}
}

// Access says which server a set asks, and where its credential is kept.
type Access struct {
	Forge       Forge  `json:"forge,omitempty"`
	API         string `json:"api,omitempty"`
	Namespace   string `json:"namespace"`
	TokenSecret string `json:"tokenSecret,omitempty"`
	TokenKey    string `json:"tokenKey,omitempty"`
	AppSecret   string `json:"appSecret,omitempty"`
	// Username makes the token a password.
	Username string `json:"username,omitempty"`
	// Organization is Azure DevOps's, where it is part of the address. There, a project owns repositories.
	Organization string `json:"organization,omitempty"`
	// CAMap is a ConfigMap of the Namespace that has further certificate authorities under CAKey.
	CAMap    string `json:"caMap,omitempty"`
	CAKey    string `json:"caKey,omitempty"`
	Insecure bool   `json:"insecure,omitempty"`
}

// MayBeOn reports whether the access can be to a web host. An App's Secret may name one that the set does not,
// and the other forges are often asked under a name that only the cluster knows.
func (a Access) MayBeOn(host string) bool {
	return a.Forge != GitHub || a.API == "" && a.AppSecret != "" || WebHost(a.API) == host
}

// WebHost returns the host that webhooks name for a GitHub API address. The empty address is github.com.
func WebHost(api string) string {
	parsed, err := url.Parse(api)
	if err != nil || api == "" {
		return "github.com"
	}
	host := strings.ToLower(parsed.Hostname())
	if host == "api.github.com" || strings.HasSuffix(host, ".ghe.com") {
		return strings.TrimPrefix(host, "api.")
	}
	return host
}

// Repo is a repository as seen with one credential. Owner and Name are in lower case.
type Repo struct {
	Access
	// Owner has slashes in a nested group. It is empty where Name is the id of a GitLab project.
	Owner string `json:"owner"`
	Name  string `json:"name"`
	// PullState is the state of the merge requests that GitLab is asked for. Empty means all.
	PullState string `json:"pullState,omitempty"`
}

// NewRepo returns the Repo for names in any letter case.
func NewRepo(access Access, owner, name string) Repo {
	return Repo{Access: access, Owner: strings.ToLower(owner), Name: strings.ToLower(name)}
}

// IsID reports whether Name is an id, and not a name.
func (r Repo) IsID() bool { return r.Forge == GitLab && r.Owner == "" }

// ListsOpenPulls reports whether the open pull requests are among those that are asked for.
func (r Repo) ListsOpenPulls() bool {
	return r.PullState == "" || r.PullState == "opened" || r.PullState == "all"
}

// FullName is owner/name, or the id.
func (r Repo) FullName() string {
	if r.IsID() {
		return r.Name
	}
	return r.Owner + "/" + r.Name
}
