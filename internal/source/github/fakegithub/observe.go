package fakegithub

import (
	"context"
	"net/http"
	"regexp"
)

// A Request is one entry of the server's log.
type Request struct {
	Method, Host, Path, Query, Authorization string
	Git                                      bool
	Status                                   int  // 0 until it is answered
	Refused                                  bool // by a quota, a secondary limit, TokenDelay or TokenRetryAfter
	Points                                   int  // that a query cost
}

// Counts sums up the answered requests.
type Counts struct {
	Billed      int // REST requests that use quota: all but those refused or answered 304
	NotModified int
	Queries     int // GraphQL requests, but for those refused
	Points      int
	Refused     int
	Git         int
}

// Total is the number of REST, GraphQL and git requests.
func (c Counts) Total() int { return c.Billed + c.NotModified + c.Queries + c.Refused + c.Git }

type fault struct {
	path   *regexp.Regexp
	status int
}

// Requests returns the log in order of arrival, failed and intercepted requests included.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	log := make([]Request, len(s.log))
	for i, entry := range s.log {
		log[i] = *entry
	}
	return log
}

// Counts returns how many requests of each kind were answered.
func (s *Server) Counts() Counts {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.counts
}

// ResetRequests empties the log, the queries and the counts. It gives no quota back.
func (s *Server) ResetRequests() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.log, s.queries, s.counts = nil, nil, Counts{}
}

// Fail gives a status to each request whose path matches a regular expression,
// until the next call. A 429 comes with "Retry-After: 2".
func (s *Server) Fail(statuses map[string]int) {
	var faults []fault
	for _, pattern := range sortedKeys(statuses) {
		faults = append(faults, fault{regexp.MustCompile(pattern), statuses[pattern]})
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = faults
}

// Intercept shows each request to f first; nil ends that. Calls of f run
// concurrently, and may block and use the Server.
func (s *Server) Intercept(f func(w http.ResponseWriter, r *http.Request) (handled bool)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = f
}

func (s *Server) receive(w http.ResponseWriter, r *http.Request) {
	entry := &Request{
		Method: r.Method, Host: hostname(r), Path: r.URL.Path, Query: r.URL.RawQuery,
		Authorization: r.Header.Get("Authorization"), Git: isGit(r),
	}
	r = r.WithContext(context.WithValue(r.Context(), entryKey{}, entry))
	logged := &loggingWriter{ResponseWriter: w, server: s, entry: entry, resource: resourceOf(r)}
	s.mu.Lock()
	s.log = append(s.log, entry)
	intercept, faults := s.intercept, s.faults
	admitted := s.admit(logged, r)
	s.mu.Unlock()
	defer logged.record(0) // an interceptor may abort the request

	if !admitted {
		writeJSON(logged, secondaryLimit.status, encode(secondaryLimit.body))
		return
	}
	if intercept != nil && intercept(logged, r) {
		logged.record(http.StatusOK) // what net/http sends if nothing was written
		return
	}
	for _, f := range faults {
		if f.path.MatchString(r.URL.Path) {
			if f.status == http.StatusTooManyRequests {
				w.Header().Set("Retry-After", "2")
			}
			writeError(logged, f.status)
			return
		}
	}
	s.Answer(logged, r)
}

type entryKey struct{}

// entryOf returns a request's log entry, or a spare one for a request that was made up for Answer.
func entryOf(r *http.Request) *Request {
	if entry, logged := r.Context().Value(entryKey{}).(*Request); logged {
		return entry
	}
	return &Request{}
}

// resourceOf names the quota that a request uses, if any.
func resourceOf(r *http.Request) string {
	if isGraphQL(r) {
		return graphQLResource
	}
	_, isREST := restPath(r)
	return either(isREST, coreResource, "")
}

// loggingWriter counts a request before its answer leaves, so that a client
// that has the answer also finds it in the log.
type loggingWriter struct {
	http.ResponseWriter
	server   *Server
	entry    *Request
	resource string
	admitted *usage // that counts the request as unanswered
}

func (w *loggingWriter) WriteHeader(status int) {
	w.record(status)
	w.ResponseWriter.WriteHeader(status)
}

func (w *loggingWriter) Write(data []byte) (int, error) {
	w.record(http.StatusOK)
	return w.ResponseWriter.Write(data)
}

func (w *loggingWriter) record(status int) {
	s := w.server
	s.mu.Lock()
	defer s.mu.Unlock()
	if w.admitted != nil {
		w.admitted.unanswered--
		w.admitted = nil
	}
	if w.entry.Status != 0 || status == 0 {
		return
	}
	w.entry.Status = status
	switch {
	case w.entry.Git:
		s.counts.Git++
	case w.entry.Refused:
		s.counts.Refused++
	case w.resource == graphQLResource:
		s.counts.Queries++
		s.counts.Points += w.entry.Points
	case w.resource == coreResource && status == http.StatusNotModified:
		s.counts.NotModified++
	case w.resource == coreResource:
		s.counts.Billed++
	}
}
