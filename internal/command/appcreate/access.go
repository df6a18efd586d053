package appcreate

// Access is what a GitHub App may do and is told of, in the names of GitHub's API.
type Access struct {
	Permissions map[string]string `json:"permissions"`
	Events      []string          `json:"events"`
}

// Needs returns the least access for deltaset, with or without comments on pull requests and waitForCheck.
// GitHub sends installation and installation_repositories unasked, and refuses a manifest that names them.
func Needs(comments, checks bool) Access {
	a := Access{
		Permissions: map[string]string{"metadata": "read", "contents": "read", "pull_requests": "read"},
		Events:      []string{"push", "create", "delete", "pull_request", "repository", "label"},
	}
	if comments {
		a.Permissions["pull_requests"] = "write"
	}
	if checks {
		a.Permissions["checks"], a.Permissions["statuses"] = "read", "read"
		a.Events = append(a.Events, "check_run", "status")
	}
	return a
}
