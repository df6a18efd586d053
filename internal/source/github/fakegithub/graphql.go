package fakegithub

import (
	"encoding/json"
	"net/http"
	"slices"
	"sync"
)

// A Query is a GraphQL request as it was received.
type Query struct {
	Text      string         `json:"query"`
	Variables map[string]any `json:"variables"`
}

type graphQLAnswer struct {
	Data   any            `json:"data,omitempty"`
	Errors []graphQLError `json:"errors,omitempty"`
}

// A graphQLError has a type if the query was run, and a code if it was invalid.
type graphQLError struct {
	Type       string `json:"type,omitempty"`
	Path       []any  `json:"path,omitempty"`
	Message    string `json:"message"`
	Extensions struct {
		Code string `json:"code"`
	} `json:"extensions,omitzero"`
}

func errorsOnly(problems ...graphQLError) answer { return ok(graphQLAnswer{Errors: problems}) }

// A hold keeps back the answer of one query.
type hold struct{ held, released chan struct{} }

// GraphQL is the GraphQL endpoint of the host 127.0.0.1.
func (s *Server) GraphQL() string { return s.URL() + graphQLPath }

// Queries returns the queries that reached the endpoint, in order, valid or not.
func (s *Server) Queries() []Query {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.queries)
}

// HoldQuery keeps back the answer of the next query that is run, until release. The channel
// closes once that answer is worked out, so a change made after that is not in it.
func (s *Server) HoldQuery() (held <-chan struct{}, release func()) {
	h := hold{make(chan struct{}), make(chan struct{})}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.holds = append(s.holds, h)
	return h.held, sync.OnceFunc(func() { close(h.released) })
}

func isGraphQL(r *http.Request) bool {
	return r.Method == http.MethodPost && r.URL.Path == either(hostname(r) == dotComAPI, "/graphql", graphQLPath)
}

func (s *Server) serveGraphQL(c *call) answer {
	var query Query
	if json.Unmarshal(c.body, &query) != nil {
		return answer{http.StatusBadRequest, message{"Problems parsing JSON"}}
	}
	s.queries = append(s.queries, query)
	if s.limits.NoGraphQL {
		return failure(http.StatusNotFound)
	}
	return withToken(func(c *call) answer { return s.runQuery(c, query) })(c)
}

func (s *Server) runQuery(c *call, query Query) answer {
	if c.quota.spent() {
		return c.refuse(errorsOnly(graphQLError{Type: "RATE_LIMITED", Message: "API rate limit exceeded"}))
	}
	p := planQuery(query)
	if p.problems != nil {
		return errorsOnly(p.problems...)
	}
	c.entry.Points = p.points()
	c.quota.used += c.entry.Points
	e := &execution{server: s, call: c}
	data := e.object(queryRoot{e}, p.selections, nil)
	s.applyHold(c)
	if s.limits.ReposPerQuery > 0 && e.repositories > s.limits.ReposPerQuery {
		timeout := graphQLError{Message: "Something went wrong while executing your query. It may have timed out."}
		return answer{http.StatusBadGateway, graphQLAnswer{json.RawMessage("null"), []graphQLError{timeout}}}
	}
	return ok(graphQLAnswer{data, e.errors})
}

func (s *Server) applyHold(c *call) {
	if len(s.holds) == 0 {
		return
	}
	h := s.holds[0]
	s.holds = s.holds[1:]
	c.unlocked = func() {
		close(h.held)
		select {
		case <-h.released:
		case <-c.Context().Done():
		}
	}
}

// An execution is one run of a valid query, under the server's lock.
type execution struct {
	server       *Server
	call         *call
	repositories int // asked for so far
	errors       []graphQLError
}

func (e *execution) object(n node, selections []selection, path []any) map[string]any {
	result := map[string]any{}
	for _, s := range selections {
		if s.onType == "" || s.onType == n.typeName() {
			result[s.key] = e.complete(s.field.get(n, s.arguments), s.below, append(path, s.key))
		}
	}
	return result
}

// complete turns what a field gives into JSON. An error becomes null, and is listed with its path.
func (e *execution) complete(value any, selections []selection, path []any) any {
	switch value := value.(type) {
	case graphQLError:
		value.Path = slices.Clone(path)
		e.errors = append(e.errors, value)
		return nil
	case node:
		return e.object(value, selections, path)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = e.complete(item, selections, append(path, i))
		}
		return items
	}
	return value
}
