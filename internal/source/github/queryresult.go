package github

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/deltaset/deltaset/internal/fact"
)

// A queryResult is GraphQL's answer. Its errors come with the status 200, beside any part of the data.
type queryResult struct {
	Data   map[string]json.RawMessage
	Errors []queryError
}

type queryError struct {
	Type, Message string
	// Path leads to the field that is null because of it, by aliases and indexes.
	Path      []any
	Locations []struct{}
}

var (
	errInvalidQuery = errors.New("the host does not take the query")
	errTooCostly    = errors.New("the query timed out, or used too much")
)

func (r *queryResult) isLimited() bool {
	return slices.ContainsFunc(r.Errors, func(e queryError) bool {
		isLimit := strings.HasPrefix(e.Type, "RATE_LIMIT") || strings.Contains(strings.ToLower(e.Message), "rate limit")
		return isLimit && len(e.Path) == 0
	})
}

func (r *queryResult) cost() int {
	var limit struct{ Cost int }
	_ = json.Unmarshal(r.Data["rateLimit"], &limit) // a query that failed does not say
	return limit.Cost
}

// failure returns why no part of the answer can be used, if that is so.
func (r *queryResult) failure() error {
	namesNoRepo := func(e queryError) bool { return len(e.Path) == 0 }
	faultsTheText := func(e queryError) bool { return e.Type == "" && e.Locations != nil }
	switch {
	case r.Data == nil && slices.ContainsFunc(r.Errors, faultsTheText):
		return errInvalidQuery
	case r.Data == nil || slices.ContainsFunc(r.Errors, namesNoRepo):
		return errTooCostly
	}
	return nil
}

// tooCostly counts the repositories that GitHub gave up on.
func (r *queryResult) tooCostly() int {
	repos := map[string]bool{}
	for _, e := range r.Errors {
		if alias, _ := e.Path[0].(string); e.Type == "RESOURCE_LIMITS_EXCEEDED" {
			repos[alias] = true
		}
	}
	return len(repos)
}

// A bulkRepo is what a query found of one repository. Null is unknown, never empty.
type bulkRepo struct {
	DatabaseID             int64
	NameWithOwner          string
	IsEmpty                bool
	HasPullRequestsEnabled *bool
	DefaultBranchRef       *struct {
		Name string
		// Target has the oid, and an alias for each path.
		Target map[string]any
	}
	PullRequests *page[bulkPull]

	paths []string
	// absent holds the aliases of the paths that GitHub says are not there.
	absent map[string]bool
}

// A page is the first part of a list.
type page[T any] struct {
	TotalCount int
	Nodes      []T
}

func (p *page[T]) isWhole() bool { return p != nil && p.Nodes != nil && len(p.Nodes) == p.TotalCount }

type bulkPull struct {
	Number                               int
	Title, URL                           string
	HeadRefName, HeadRefOid, BaseRefName string
	IsDraft, IsCrossRepository           bool
	UpdatedAt                            time.Time
	HeadRepository                       struct{ NameWithOwner string }
	Author                               actor
	Labels                               *page[struct{ Name string }]
}

type actor struct {
	Type  string `json:"__typename"`
	Login string
}

// repo returns the answer about one repository of the batch, or nil if it has any error but a path that is absent.
func (r *queryResult) repo(index int, asked repoReads) *bulkRepo {
	found := &bulkRepo{paths: asked.paths(), absent: map[string]bool{}}
	for _, e := range r.Errors {
		if alias, _ := e.Path[0].(string); alias != repoAlias(index) {
			continue
		}
		field, _ := e.Path[len(e.Path)-1].(string)
		if e.Type != "NOT_FOUND" || !strings.HasPrefix(field, "path") {
			return nil
		}
		found.absent[field] = true
	}
	err := json.Unmarshal(r.Data[repoAlias(index)], found)
	if err != nil || found.DatabaseID <= 0 || !strings.EqualFold(found.NameWithOwner, asked.owner+"/"+asked.name) {
		return nil
	}
	return found
}

// valueOf returns nil unless the answer has all of a fact. login gives the REST name of a pull request's author.
func (r *bulkRepo) valueOf(read *bulkRead, login func(bulkPull) string) fact.Value {
	if r == nil {
		return nil
	}
	switch key := read.key.(type) {
	case fact.Branches:
		return r.branch(key.Default)
	case fact.Path:
		return r.hasPath(key)
	case fact.Pulls:
		last, _ := read.last.(fact.PullList)
		return r.pulls(last, login)
	}
	return nil
}

func (r *bulkRepo) head() (branch, commit string) {
	if r.DefaultBranchRef == nil {
		return "", ""
	}
	commit, _ = r.DefaultBranchRef.Target["oid"].(string)
	return r.DefaultBranchRef.Name, commit
}

func (r *bulkRepo) branch(name string) fact.Value {
	switch branch, commit := r.head(); {
	case r.IsEmpty && branch == "":
		return fact.BranchList{}
	case branch == name && commit != "":
		return fact.BranchList{branch: commit}
	}
	return nil
}

func (r *bulkRepo) hasPath(key fact.Path) fact.Value {
	if _, commit := r.head(); commit == "" || commit != key.Commit {
		return nil
	}
	alias := pathAlias(slices.Index(r.paths, key.Path))
	if exists := r.DefaultBranchRef.Target[alias] != nil; exists != r.absent[alias] {
		return fact.Answer(exists)
	}
	return nil
}

// pulls gives labels in the order of their names, since that of REST is unknown, or last if that alone differs.
func (r *bulkRepo) pulls(last fact.PullList, login func(bulkPull) string) fact.Value {
	if r.HasPullRequestsEnabled != nil && !*r.HasPullRequestsEnabled {
		return fact.PullList{}
	}
	if !r.PullRequests.isWhole() {
		return nil
	}
	var list fact.PullList
	for _, found := range r.PullRequests.Nodes {
		list.RepoID = fact.NumberedRepo(r.DatabaseID)
		pull := &fact.Pull{
			RepoID: list.RepoID, Number: found.Number, Title: found.Title, Author: login(found), URL: found.URL,
			Branch: found.HeadRefName, Base: found.BaseRefName, Head: found.HeadRefOid, Updated: found.UpdatedAt,
			HeadRepository: found.HeadRepository.NameWithOwner, Draft: found.IsDraft, Fork: found.IsCrossRepository,
		}
		if pull.Number == 0 || pull.Head == "" || pull.Author == "" || !found.Labels.isWhole() {
			return nil
		}
		for _, label := range found.Labels.Nodes {
			pull.Labels = append(pull.Labels, label.Name)
		}
		slices.Sort(pull.Labels)
		list.Open = append(list.Open, pull)
	}
	slices.SortFunc(list.Open, func(a, b *fact.Pull) int { return a.Number - b.Number })
	isSame := func(found, known *fact.Pull) bool { return reflect.DeepEqual(*found, known.WithSortedLabels()) }
	if slices.EqualFunc(list.Open, last.Open, isSame) {
		return last
	}
	return list
}
