package fakegithub

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/google/go-github/v53/github"
)

// maxPullFiles is where GitHub cuts the list off, without saying so.
const maxPullFiles = 3000

func getUser(c *call) answer {
	switch c.who {
	case person, fineGrained:
		return ok(user(TokenUser))
	case installation:
		return answer{http.StatusForbidden, message{"Resource not accessible by integration"}}
	default:
		return badCredentials
	}
}

func (s *Server) listRepos(c *call) answer {
	repos := slices.DeleteFunc(s.ownedBy(c.address()), func(r *repository) bool { return !r.listedFor(c.who) })
	return ok(page(c, repos, s.repoJSON))
}

func (s *Server) getRepo(c *call) answer { return ok(s.repoJSON(c.repo)) }

func (r *repository) branchJSON(name string) github.Branch {
	return github.Branch{Name: &name, Commit: &github.RepositoryCommit{SHA: new(r.git.head(heads + name))}}
}

func listBranches(c *call) answer {
	return ok(page(c, sortedKeys(c.repo.spec.Branches), c.repo.branchJSON))
}

func getBranch(c *call) answer {
	if c.repo.git.head(heads+c.PathValue("branch")) == "" {
		return answer{http.StatusNotFound, message{"Branch not found"}}
	}
	return ok(c.repo.branchJSON(c.PathValue("branch")))
}

func getContents(c *call) answer {
	commit, exists := c.repo.resolve(c.query("ref"))
	if !exists {
		return answer{http.StatusNotFound, message{"No commit found for the ref " + c.query("ref")}}
	}
	entry := func(at, kind string) github.RepositoryContent {
		return github.RepositoryContent{Type: &kind, Name: new(path.Base(at)), Path: &at}
	}
	files, at := c.repo.git.snapshots[commit], c.PathValue("path")
	if content, isFile := files[at]; isFile {
		file := entry(at, "file")
		file.Encoding, file.Content = new("base64"), new(base64.StdEncoding.EncodeToString([]byte(content)))
		return ok(file)
	}
	var listing []github.RepositoryContent
	dir := either(at == "", "", at+"/")
	for _, file := range sortedKeys(files) {
		if below, inside := strings.CutPrefix(file, dir); inside {
			name, _, nested := strings.Cut(below, "/")
			listing = append(listing, entry(dir+name, either(nested, "dir", "file")))
		}
	}
	if listing == nil {
		return failure(http.StatusNotFound)
	}
	return ok(slices.CompactFunc(listing, func(a, b github.RepositoryContent) bool { return *a.Path == *b.Path }))
}

// listPulls orders by number, which stands for the time of creation.
func (s *Server) listPulls(c *call) answer {
	if c.repo.spec.PullsOff {
		return failure(http.StatusNotFound)
	}
	state := cmp.Or(c.query("state"), "open")
	var pulls []*pullRequest
	for _, number := range sortedKeys(c.repo.pulls) {
		if p := c.repo.pulls[number]; state == "all" || state == p.state() {
			pulls = append(pulls, p)
		}
	}
	if c.query("direction") != "asc" {
		slices.Reverse(pulls)
	}
	return ok(page(c, pulls, func(p *pullRequest) *pullJSON { return s.pullJSON(c.repo, p) }))
}

func (s *Server) getPull(c *call) answer {
	pull := s.pullJSON(c.repo, c.pull)
	pull.ChangedFiles = new(len(sortedKeys(c.pull.Files, c.pull.Renamed))) // absent from lists
	return ok(pull)
}

func listPullFiles(c *call) answer {
	if c.pull.FilesFail {
		return answer{http.StatusUnprocessableEntity, message{"Sorry, this diff is taking too long to generate."}}
	}
	paths := sortedKeys(c.pull.Files, c.pull.Renamed)
	return ok(page(c, paths[:min(len(paths), maxPullFiles)], func(path string) github.CommitFile {
		if from, moved := c.pull.Renamed[path]; moved {
			return github.CommitFile{Filename: &path, Status: new("renamed"), PreviousFilename: &from}
		}
		_, inBase := c.repo.spec.Branches[c.pull.Base][path]
		return github.CommitFile{Filename: &path, Status: new(either(inBase, "modified", "added"))}
	}))
}
