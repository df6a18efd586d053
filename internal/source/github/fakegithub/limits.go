package fakegithub

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"time"
)

// Limits are the ways in which GitHub holds a client back. The zero value sets none.
//
// Each count is kept for one credential on one host. The installation's tokens
// are one credential, and the App's JWT is not limited.
type Limits struct {
	Calls  int // REST calls an hour; a 304 is free
	Points int // GraphQL points an hour; once they are spent, a query gets 200 and a RATE_LIMITED error

	// The secondary limits count REST and GraphQL together, and answer 403 with Retry-After.
	PerMinute  int // requests in any 60 seconds, 304s too
	Concurrent int // requests not yet answered, those that an interceptor or HoldQuery keeps too

	TokenDelay      time.Duration // how long a new installation token gets 401
	TokenLife       time.Duration // otherwise a token is said to last an hour, and lasts for good
	TokenRetryAfter time.Duration // the token endpoint answers 403 with this Retry-After
	ETagsByToken    bool          // an ETag matches only for the token that got it

	NoGraphQL     bool // the endpoint answers 404
	ReposPerQuery int  // a query for more times out with 502, and still costs its points
	NullEvery     int  // each Nth repository of a query is null, with RESOURCE_LIMITS_EXCEEDED
}

// The values of X-RateLimit-Resource.
const (
	coreResource    = "core"
	graphQLResource = "graphql"
)

// unlimited is the quota that the headers show where Limits sets none.
const unlimited = 1_000_000

// usage is what one credential has used on one host.
type usage struct {
	quotas     map[string]*quota // by resource
	lastMinute []time.Time
	unanswered int
}

type usageKey struct {
	host string
	who  caller
}

// A quota is one hour of one resource.
type quota struct {
	resource    string
	limit, used int
	reset       time.Time
}

// SetLimits replaces the limits, and starts a new hour and a new minute for every credential.
func (s *Server) SetLimits(limits Limits) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.limits = limits
	for _, u := range s.usage {
		clear(u.quotas)
		u.lastMinute = nil
	}
}

func (s *Server) usageOf(r *http.Request, who caller) *usage {
	key := usageKey{apiHost(r), who}
	if s.usage[key] == nil {
		s.usage[key] = &usage{quotas: map[string]*quota{}}
	}
	return s.usage[key]
}

// quotaOf returns the present hour of the resource that a request uses.
func (s *Server) quotaOf(r *http.Request, who caller, resource string) *quota {
	quotas, now := s.usageOf(r, who).quotas, s.clock.Now()
	if q := quotas[resource]; q == nil || !now.Before(q.reset) {
		limit := either(resource == graphQLResource, s.limits.Points, s.limits.Calls)
		quotas[resource] = &quota{
			resource: resource, limit: either(who.limited(), limit, 0), reset: now.Add(time.Hour).Truncate(time.Second),
		}
	}
	return quotas[resource]
}

func (q *quota) spent() bool { return q.limit > 0 && q.used >= q.limit }

func (q *quota) shownLimit() int { return cmp.Or(q.limit, unlimited) }

func (q *quota) remaining() int { return max(q.shownLimit()-q.used, either(q.limit == 0, 1, 0)) }

func (q *quota) describe(header http.Header) {
	header.Set("X-RateLimit-Limit", strconv.Itoa(q.shownLimit()))
	header.Set("X-RateLimit-Remaining", strconv.Itoa(q.remaining()))
	header.Set("X-RateLimit-Used", strconv.Itoa(q.used))
	header.Set("X-RateLimit-Reset", strconv.FormatInt(q.reset.Unix(), 10))
	header.Set("X-RateLimit-Resource", q.resource)
}

// admit applies the secondary limits to a request as it arrives, and sets the headers of a refusal.
func (s *Server) admit(w *loggingWriter, r *http.Request) bool {
	who := s.identify(r)
	if w.resource == "" || !who.limited() {
		return true
	}
	u, now := s.usageOf(r, who), s.clock.Now()
	minuteAgo := now.Add(-time.Minute)
	u.lastMinute = slices.DeleteFunc(u.lastMinute, func(at time.Time) bool { return !at.After(minuteAgo) })
	switch {
	case s.limits.PerMinute > 0 && len(u.lastMinute) >= s.limits.PerMinute:
		setRetryAfter(w.Header(), u.lastMinute[0].Sub(minuteAgo))
	case s.limits.Concurrent > 0 && u.unanswered >= s.limits.Concurrent:
		setRetryAfter(w.Header(), time.Minute)
	default:
		if s.limits.PerMinute > 0 {
			u.lastMinute = append(u.lastMinute, now)
		}
		u.unanswered++
		w.admitted = u
		return true
	}
	s.quotaOf(r, who, w.resource).describe(w.Header())
	w.entry.Refused = true
	return false
}

func setRetryAfter(header http.Header, wait time.Duration) {
	header.Set("Retry-After", strconv.Itoa(int((wait+time.Second-1)/time.Second)))
}

var (
	quotaSpent     = answer{http.StatusForbidden, message{"API rate limit exceeded"}}
	secondaryLimit = answer{http.StatusForbidden, message{"You have exceeded a secondary rate limit"}}
)

// refuse marks an answer as that of a limit, which uses no quota.
func (c *call) refuse(a answer) answer {
	c.entry.Refused = true
	return a
}
