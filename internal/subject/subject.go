// Package subject reads what a person asks about, and finds the rows that are about it.
package subject

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/source/git"
)

// A Subject may be read in several ways at once: apps/cart is a repository, a directory or an Application.
type Subject struct {
	// clonePath is Repo as a git generator has it.
	Text, Repo, clonePath string
	Pull                  int
	// An empty Namespace or target stands for any.
	Namespace   string
	Application desired.Key
}

var (
	// Each has the repository's owner, its name, and the pull request's number. The first that fits counts.
	pullSubjects = []*regexp.Regexp{
		regexp.MustCompile(`/projects/([^/]+)/repos/([^/]+)/pull-requests/(\d+)(?:/\w*)?$`),
		regexp.MustCompile(`([^/]+)/_git/([^/]+)/pullrequest/(\d+)/?$`),
		regexp.MustCompile(`^(?:\w+://[^/]+/)?(.+)/([^/]+?)(?:!|/-/merge_requests/)(\d+)/?$`),
		regexp.MustCompile(`^(?:\w+://[^/]+/|[^/]+\.[^/]+/)?(.+)/([^/#]+)#(\d+)/?$`),
		regexp.MustCompile(`([^/]+)/([^/#]+)/(?:pulls?|pull-requests)/(\d+)/?$`),
	}
	// The addresses of Bitbucket Server and Azure DevOps have more than the owner and the name.
	wordyPath = regexp.MustCompile(
		`^(?:scm/([^/]+/[^/]+)|(?:.*/)?projects/([^/]+/)repos/([^/]+)(?:/browse)?|(?:.*/)?([^/]+/)_git/([^/]+))$`)
	// NAMESPACE/TARGET:NAME, of which only the name is required.
	applicationSubject = regexp.MustCompile(`^(?:([a-z0-9-]+)/)?(?:([^/:]+):)?([^/:]+)$`)
)

// Parse takes any text.
func Parse(text string) Subject {
	for _, form := range pullSubjects {
		if match := form.FindStringSubmatch(text); match != nil {
			number, _ := strconv.Atoi(match[3])
			repo := match[1] + "/" + match[2]
			if unescaped, err := url.PathUnescape(repo); err == nil {
				repo = unescaped
			}
			return Subject{Text: text, Repo: strings.ToLower(repo), Pull: number}
		}
	}
	_, repo := git.Locate(text)
	s := Subject{Text: strings.Trim(strings.TrimPrefix(text, "./"), "/")}
	s.clonePath = cmp.Or(repo, strings.ToLower(s.Text))
	s.Repo = cmp.Or(wordyPath.ReplaceAllString(repo, "$1$2$3$4$5"), s.clonePath)
	if match := applicationSubject.FindStringSubmatch(s.Text); match != nil {
		s.Namespace, s.Application = match[1], desired.Key{Target: match[2], Name: match[3]}
	}
	return s
}

// Names reports whether the subject is the name of that Application of a set.
func (s Subject) Names(set *argo.Set, name desired.Key) bool {
	inNamespace := s.Namespace == "" || s.Namespace == set.Namespace
	inTarget := s.Application.Target == "" || s.Application.Target == name.Target
	return name.Name != "" && name.Name == s.Application.Name && inNamespace && inTarget
}

// Matches reports whether a row, which may have no name, is about the subject.
func (s Subject) Matches(set *argo.Set, name desired.Key, origin desired.Origin) bool {
	isSubject := func(l desired.Listed) bool { return strings.EqualFold(l.FullName(), s.Repo) }
	listed := slices.ContainsFunc(origin.Listed, isSubject)
	ofRepo := strings.EqualFold(origin.Pull.RepoName(), s.Repo)
	if s.Pull != 0 {
		return ofRepo && origin.Pull.Number == s.Pull || listed && origin.Pull.Number == 0 && name.Name == ""
	}
	ofPath := origin.File != "" && strings.HasPrefix(s.Text+"/", origin.File+"/")
	return s.Names(set, name) || ofRepo || listed || ofPath || s.isAt(origin.Repo)
}

func (s Subject) isAt(cloneURL string) bool {
	_, repo := git.Locate(cloneURL)
	return repo != "" && repo == s.clonePath
}
