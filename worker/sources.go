package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/source/git"
	"github.com/deltaset/deltaset/internal/source/plugin"
)

// sources knows where each kind of fact comes from.
type sources struct {
	Config
	git     *git.Reader
	plugins *plugin.Reader
}

func newSources(config Config) *sources {
	return &sources{Config: config, git: git.NewReader(config.Transport), plugins: plugin.NewReader(config.Inputs, config.Transport)}
}

// readLocal answers the facts that take no request, so they are never pending.
func (s *factStore) readLocal(e *entry) (fact.Value, bool) {
	switch key := e.key.(type) {
	case fact.Registry:
		return fact.RegistryValue{Registry: s.Inputs.Registry()}, true
	case fact.Deleted:
		return s.deleted, true
	case fact.Deadline:
		left := time.Until(time.Unix(key.Unix, 0))
		if left > 0 {
			s.after(&e.check, left, func() { s.ask(e, request{}) })
		}
		return fact.Answer(left <= 0), true
	}
	return nil, false
}

// gitHubOf returns who reads a fact from GitHub's API, and from which account.
func gitHubOf(key fact.Key) (access fact.Access, account string, isGitHub bool) {
	if list, isList := key.(fact.Repos); isList {
		return list.Access, list.Org, true
	}
	repo, isGitHub := repoOf(key)
	return repo.Access, repo.Owner, isGitHub
}

func repoOf(key fact.Key) (fact.Repo, bool) {
	switch k := key.(type) {
	case fact.Branches:
		return k.Repo, true
	case fact.Path:
		return k.Repo, true
	case fact.Pulls:
		return k.Repo, true
	case fact.PullFiles:
		return k.Repo, true
	case fact.Check:
		return k.Repo, true
	}
	return fact.Repo{}, false
}

func lastOf[V fact.Value](e *entry) V {
	value, _ := e.last.(V)
	return value
}

func (s *sources) read(ctx context.Context, e *entry, asked *request) (fact.Value, error) {
	switch key := e.key.(type) {
	case fact.Git:
		return s.readGit(ctx, key, lastOf[*fact.Snapshot](e))
	case fact.Plugin:
		return s.plugins.Read(ctx, key)
	case fact.Decisions:
		return s.readDecisions(ctx, key)
	}
	access, account, _ := gitHubOf(e.key)
	client, err := s.GitHub.Client(access, account)
	if err != nil {
		return nil, err
	}
	switch key := e.key.(type) {
	case fact.Repos:
		return client.Repos(ctx, &e.memory, key.Org, lastOf[fact.RepoList](e), asked.names)
	case fact.Branches:
		return client.Branches(ctx, &e.memory, key, lastOf[fact.BranchList](e), asked.names)
	case fact.Path:
		return client.HasPath(ctx, key)
	case fact.Pulls:
		return client.Pulls(ctx, &e.memory, key.Repo, lastOf[fact.PullList](e), asked.pulls)
	case fact.PullFiles:
		return client.PullFiles(ctx, key)
	case fact.Check:
		return client.Check(ctx, &e.memory, key)
	}
	return nil, fmt.Errorf("nothing reads a %T", e.key)
}

// uses reports whether a fact is read with, or from, the object that changed.
func (s *sources) uses(key fact.Key, change inputs.Change) bool {
	own := s.Inputs.Namespace
	switch key := key.(type) {
	case fact.Registry:
		return s.Inputs.AffectsRegistry(change)
	case fact.Git:
		return s.Inputs.AffectsRepositories(change)
	case fact.Plugin:
		return s.plugins.Uses(key, change)
	case fact.Decisions:
		isDecision := change.Kind != inputs.KindSecret && change.Kind != inputs.KindConfigMap && change.Kind != argo.KindProject
		return change.Namespace == own && (isDecision || change.Name == key.ConfigMap)
	}
	access, _, isGitHub := gitHubOf(key)
	return isGitHub && change.Kind == inputs.KindSecret &&
		(change.Namespace == access.Namespace && change.Name == access.TokenSecret || change.Namespace == own && change.Name == access.AppSecret)
}

func (s *sources) readGit(ctx context.Context, key fact.Git, previous *fact.Snapshot) (*fact.Snapshot, error) {
	host, repo := git.Locate(key.URL)
	for url, dir := range s.Checkouts {
		if git.SameRepository(url, key.URL) {
			return git.Checkout(ctx, dir)
		}
	}
	secret := s.Inputs.Repository(key.URL, key.Project)
	auth := git.Auth{
		Username: secret["username"], Password: secret["password"], BearerToken: secret["bearerToken"], SSHKey: secret["sshPrivateKey"],
		ClientCert: secret["tlsClientCertData"], ClientKey: secret["tlsClientCertKey"], Proxy: secret["proxy"], NoProxy: secret["noProxy"],
		Insecure:   secret["insecure"] == "true" || secret["insecureIgnoreHostKey"] == "true",
		KnownHosts: s.Inputs.ConfigMap(inputs.KnownHostsMap).Value("ssh_known_hosts"),
		CA:         s.Inputs.ConfigMap(inputs.CertificatesMap).Value(host),
	}
	url := key.URL
	var token, origin string
	var err error
	switch {
	case secret["githubAppPrivateKey"] != "" && auth.Password+auth.BearerToken+auth.SSHKey == "":
		token, err = s.GitHub.GitToken(ctx, secret, path.Dir(repo))
	case secret["gcpServiceAccountKey"]+secret["azureServicePrincipalClientSecret"] != "" || secret["useAzureWorkloadIdentity"] == "true":
		err = errors.New("cloud identities in repository Secrets are not supported; use a password, an SSH key or a GitHub App")
	case !inputs.HasCredentials(secret) && url == key.PublicURL():
		// The token goes to its own origin alone, whatever scheme and port the set names.
		if token, origin, err = s.GitHub.OwnGitToken(ctx, key.Namespace, host, path.Dir(repo)); token != "" {
			url = origin + "/" + repo + ".git"
		}
	}
	if err != nil {
		return nil, err
	}
	if token != "" {
		auth.Username, auth.Password = "x-access-token", token
	}
	return s.git.Read(ctx, url, key.Revision, auth, previous)
}

func (s *sources) readDecisions(ctx context.Context, key fact.Decisions) (fact.DecisionList, error) {
	config := s.Inputs.ConfigMap(key.ConfigMap)
	list := fact.DecisionList{MatchKey: config.Value("matchKey")}
	group, version, _ := strings.Cut(config.Value("apiVersion"), "/")
	if group == "" || version == "" || config.Value("kind") == "" {
		return list, fmt.Errorf("the ConfigMap %s/%s must exist, with an apiVersion of the form group/version and the plural name as kind", s.Inputs.Namespace, key.ConfigMap)
	}
	selector, err := labels.Parse(key.Selector)
	if err != nil {
		return list, err
	}
	resources, err := s.Resources.List(ctx, schema.GroupVersionResource{Group: group, Version: version, Resource: config.Value("kind")})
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
