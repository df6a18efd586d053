package fakeforge

import (
	"encoding/json"
	"net/http"
)

// Comments returns those of a pull request.
func (s *Server) Comments(name string, number int) (comments []Comment) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.find(name).comments[number] {
		comments = append(comments, *c)
	}
	return comments
}

// AddComment writes one as somebody.
func (s *Server) AddComment(name string, number int, author, body string) {
	s.locked(func() { s.addComment(s.find(name), number, author, body) })
}

// DeleteComments removes all of a pull request's.
func (s *Server) DeleteComments(name string, number int) {
	s.locked(func() { delete(s.find(name).comments, number) })
}

func (s *Server) addComment(r *repository, number int, author, body string) *Comment {
	s.lastID++
	c := &Comment{s.lastID, author, body}
	r.comments[number] = append(r.comments[number], c)
	return c
}

func (r *request) text() string {
	var sent struct{ Body string }
	_ = json.NewDecoder(r.Body).Decode(&sent) // a bad request shows as an empty comment
	return sent.Body
}

func (s *Server) editComment(r *request, repo *repository, show func(*Comment) object) answer {
	for _, comments := range repo.comments {
		for _, c := range comments {
			if c.ID == r.number("comment", 0) && c.Author != Username {
				return s.dialect.refuse(http.StatusForbidden, "403 Forbidden")
			} else if c.ID == r.number("comment", 0) {
				c.Body = r.text()
				return ok(show(c))
			}
		}
	}
	return s.dialect.refuse(http.StatusNotFound, "404 Not Found")
}

// withPull serves a route that has a {number}.
func (s *Server) withPull(serve func(*request, pull) answer) func(*request, *repository) answer {
	return func(r *request, repo *repository) answer {
		if p, exists := repo.pull(r.number("number", 0)); exists {
			return serve(r, p)
		}
		return s.dialect.refuse(http.StatusNotFound, "404 Not Found")
	}
}
