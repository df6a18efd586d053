package fakegithub

import (
	"encoding/json"
	"net/http"
	"slices"
	"unicode/utf8"

	"github.com/google/go-github/v53/github"
)

const maxCommentLength = 65536

// A Comment is a comment on a pull request.
type Comment struct {
	ID     int64
	Number int // of the pull request
	Author string
	ViaApp bool
	Body   string
}

type commentJSON struct {
	ID   int64        `json:"id"`
	Body string       `json:"body"`
	User *github.User `json:"user"`
	App  *appJSON     `json:"performed_via_github_app"`
}

func (s *Server) commentJSON(host string, c Comment) commentJSON {
	return commentJSON{c.ID, c.Body, user(c.Author), either(c.ViaApp, new(s.appAt(host)), nil)}
}

// Comments returns the comments on a pull request, oldest first.
func (s *Server) Comments(name string, number int) []Comment {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.find(name).commentsOn(number)
}

// AddComment comments on a pull request as any user.
func (s *Server) AddComment(name string, number int, author, body string) {
	s.mutate(name, func(c *change) {
		s.addComment(c.repository, Comment{Number: c.pull(number).number, Author: author, Body: body})
	})
}

func (s *Server) addComment(r *repository, comment Comment) Comment {
	s.lastID++
	comment.ID = s.lastID
	r.comments = append(r.comments, comment)
	return comment
}

func (r *repository) commentsOn(number int) (comments []Comment) {
	for _, comment := range r.comments {
		if comment.Number == number {
			comments = append(comments, comment)
		}
	}
	return comments
}

func (s *Server) listComments(c *call) answer {
	render := func(comment Comment) commentJSON { return s.commentJSON(c.host, comment) }
	return ok(page(c, c.repo.commentsOn(c.pull.number), render))
}

func (s *Server) createComment(c *call) answer {
	body, valid := c.commentBody()
	if !valid {
		return failure(http.StatusUnprocessableEntity)
	}
	viaApp := c.who == installation
	author := either(viaApp, s.app.Slug+botSuffix, TokenUser)
	comment := s.addComment(c.repo, Comment{Number: c.pull.number, Author: author, ViaApp: viaApp, Body: body})
	return answer{http.StatusCreated, s.commentJSON(c.host, comment)}
}

// editComment lets anyone edit any comment, as write access does on GitHub.
func (s *Server) editComment(c *call) answer {
	body, valid := c.commentBody()
	if !valid {
		return failure(http.StatusUnprocessableEntity)
	}
	for i, comment := range c.repo.comments {
		if comment.ID == int64(c.pathInt("id")) {
			c.repo.comments[i].Body = body
			return ok(s.commentJSON(c.host, c.repo.comments[i]))
		}
	}
	return failure(http.StatusNotFound)
}

func (c *call) commentBody() (body string, valid bool) {
	var request struct{ Body string }
	err := json.Unmarshal(c.body, &request)
	return request.Body, err == nil && request.Body != "" && utf8.RuneCountInString(request.Body) <= maxCommentLength
}

// DeleteComment removes a comment, as anyone with write access can.
func (s *Server) DeleteComment(name string, id int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.find(name)
	r.comments = slices.DeleteFunc(r.comments, func(c Comment) bool { return c.ID == id })
}
