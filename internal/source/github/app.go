package github

import gogithub "github.com/google/go-github/v53/github"

// REST is go-github's client.
type REST = gogithub.Client
