package fakegithub

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"path"
	"strconv"
	"strings"
)

// A handler runs under the server's lock.
type handler func(*call) answer

type call struct {
	*http.Request
	body      []byte
	header    http.Header // of the answer
	host, api string
	who       caller
	quota     *quota
	entry     *Request
	repo      *repository
	pull      *pullRequest
	unlocked  func() // runs between the handler and its answer
}

type answer struct {
	status int
	body   any
}

type message struct {
	Message string `json:"message"`
}

func ok(body any) answer { return answer{http.StatusOK, body} }

func failure(status int) answer { return answer{status, message{http.StatusText(status)}} }

// restPath returns a request's path below the root of the REST API.
func restPath(r *http.Request) (route string, isREST bool) {
	if hostname(r) == dotComAPI {
		return r.URL.Path, true
	}
	return strings.CutPrefix(r.URL.Path, apiPrefix)
}

func (s *Server) serveREST(w http.ResponseWriter, r *http.Request, route string) {
	r = r.Clone(r.Context())
	r.URL.Path, r.URL.RawPath = path.Clean("/"+route), ""
	s.rest.ServeHTTP(w, r)
}

func (s *Server) adapt(resource string, h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		request, err := io.ReadAll(r.Body) // before the lock, which a slow client must not hold
		if err != nil {
			writeError(w, http.StatusBadRequest)
			return
		}
		host := apiHost(r)
		c := &call{Request: r, body: request, header: w.Header(), host: host, api: s.apiRoot(host), entry: entryOf(r)}
		status, body := s.run(resource, h, c)
		if c.unlocked != nil {
			c.unlocked()
		}
		writeJSON(w, status, body)
	}
}

func (s *Server) run(resource string, h handler, c *call) (status int, body []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c.who = s.identify(c.Request)
	c.quota = s.quotaOf(c.Request, c.who, resource)
	a := h(c)
	status, body = a.status, encode(a.body)
	if status == http.StatusOK && c.Method == http.MethodGet {
		// As on GitHub, the tag covers the body and not the Link header.
		token := either(s.limits.ETagsByToken, credential(c.Request), "")
		tag := fmt.Sprintf(`"%x"`, sha256.Sum256(append(body, token...)))
		c.header.Set("ETag", "W/"+tag)
		if strings.Contains(c.Header.Get("If-None-Match"), tag) {
			status, body = http.StatusNotModified, nil
		}
	}
	if resource == coreResource && status != http.StatusNotModified && !c.entry.Refused {
		c.quota.used++
	}
	c.quota.describe(c.header)
	return status, body
}

func (c *call) address() address { return address{c.host, c.PathValue("owner"), c.PathValue("repo")} }

func (c *call) query(name string) string { return c.URL.Query().Get(name) }

func (c *call) queryInt(name string) int { return natural(c.query(name)) }

func (c *call) pathInt(name string) int { return natural(c.PathValue(name)) }

// natural gives 0 for anything but a positive number.
func natural(text string) int {
	n, _ := strconv.ParseInt(text, 10, 32)
	return max(int(n), 0)
}

func (c *call) pageSize() int { return min(cmp.Or(c.queryInt("per_page"), 30), 100) }

func (c *call) link(relation, parameter string, value int) string {
	query := c.URL.Query()
	query.Set(parameter, strconv.Itoa(value))
	return fmt.Sprintf("<%s%s?%s>; rel=%q", c.api, c.URL.EscapedPath(), query.Encode(), relation)
}

// page renders the items that the request asks for, and links to the others.
func page[T, J any](c *call, items []T, render func(T) J) []J {
	size, number := c.pageSize(), max(c.queryInt("page"), 1)
	var links []string
	if last := (len(items) + size - 1) / size; number < last {
		links = append(links, c.link("next", "page", number+1), c.link("last", "page", last))
	}
	if number > 1 {
		links = append(links, c.link("prev", "page", number-1), c.link("first", "page", 1))
	}
	if links != nil {
		c.header.Set("Link", strings.Join(links, ", "))
	}
	rendered := []J{}
	for i := (number - 1) * size; i < min(number*size, len(items)); i++ {
		rendered = append(rendered, render(items[i]))
	}
	return rendered
}

func same[T any](item T) T { return item }
