package fakegithub

import "net/http/httptest"

// Routes returns the pattern of each REST route.
func (s *Server) Routes() []string { return sortedKeys(s.handlers()) }

// RouteOf returns the pattern that serves a request.
func (s *Server) RouteOf(method, path string) string {
	_, pattern := s.rest.Handler(httptest.NewRequest(method, path, nil))
	return pattern
}
