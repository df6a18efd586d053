package fakegithub

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/google/go-github/v53/github"
)

// An Attempt is one row of the App's delivery log.
type Attempt struct {
	Delivery
	Status     int // 0 if there was no answer
	At         time.Time
	Redelivery bool
}

type attemptJSON struct {
	*github.HookDelivery
	Action       *string `json:"action"`
	RepositoryID *int64  `json:"repository_id"`
}

func (a Attempt) json(id int) attemptJSON {
	return attemptJSON{
		Action: either(a.action == "", nil, &a.action), RepositoryID: either(a.repoID == 0, nil, &a.repoID),
		HookDelivery: &github.HookDelivery{
			ID: new(int64(id)), GUID: &a.ID, Event: &a.Event, DeliveredAt: stamp(a.At), Redelivery: &a.Redelivery,
			StatusCode: &a.Status, InstallationID: new(int64(InstallationID)),
			Status: new(either(a.Status/100 == 2, "OK", "Invalid HTTP Response: "+strconv.Itoa(a.Status))),
		},
	}
}

// SetHook sets where the App's webhooks go.
func (s *Server) SetHook(url, secret string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hookURL, s.hookSecret = url, secret
}

// Deliver posts a webhook to the App's hook and logs the attempt.
func (s *Server) Deliver(d Delivery) (status int, err error) { return s.attempt(d, false) }

// Miss logs a failed attempt and posts nothing.
func (s *Server) Miss(d Delivery) {
	s.LogAttempt(Attempt{Delivery: d, Status: http.StatusBadGateway, At: s.clock.Now()})
}

// LogAttempt adds a row to the delivery log, as its newest.
func (s *Server) LogAttempt(a Attempt) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.attempts = append(s.attempts, a)
}

// Attempts returns the delivery log, oldest first.
func (s *Server) Attempts() []Attempt {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.attempts)
}

func (s *Server) attempt(d Delivery, redelivery bool) (int, error) {
	s.mu.Lock()
	url, secret := s.hookURL, s.hookSecret
	s.mu.Unlock()
	status, err := d.Post(context.Background(), url, secret)
	s.LogAttempt(Attempt{Delivery: d, Status: status, At: s.clock.Now(), Redelivery: redelivery})
	return status, err
}

func (s *Server) getHookConfig(*call) answer {
	config := github.HookConfig{URL: new(s.hookURL), ContentType: new("json"), InsecureSSL: new("0")}
	if s.hookSecret != "" {
		config.Secret = new("********")
	}
	return ok(config)
}

// listAttempts gives each row its position in the log as id; the cursor is the next id to show.
func (s *Server) listAttempts(c *call) answer {
	id := min(cmp.Or(c.queryInt("cursor"), len(s.attempts)), len(s.attempts))
	rows := []attemptJSON{}
	for ; id > 0 && len(rows) < c.pageSize(); id-- {
		rows = append(rows, s.attempts[id-1].json(id))
	}
	if id > 0 {
		c.header.Set("Link", c.link("next", "cursor", id))
	}
	return ok(rows)
}

// redeliver posts before it answers, so that a test need not wait for the attempt.
func (s *Server) redeliver(c *call) answer {
	id := c.pathInt("id")
	if id < 1 || id > len(s.attempts) {
		return failure(http.StatusNotFound)
	}
	d := s.attempts[id-1].Delivery
	c.unlocked = func() { _, _ = s.attempt(d, true) } // the log holds the outcome
	return answer{http.StatusAccepted, struct{}{}}
}
