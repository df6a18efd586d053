// Package ingest verifies GitHub's webhooks, reduces them to small events, and answers once the queue has stored them.
package ingest

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rs/zerolog"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source/github"
	"github.com/deltaset/deltaset/queue"
)

// Publisher stores events.
type Publisher interface {
	Publish(ctx context.Context, event queue.Event) (duplicate bool, err error)
}

// Config is what a receiver needs.
type Config struct {
	Queue Publisher
	// Secrets returns the webhook secrets that are accepted now.
	Secrets func() []string
	// Forward, if set, is given each verified push, and must not block.
	Forward func(header http.Header, body []byte)
	Metrics *metrics.Metrics
	Log     zerolog.Logger
}

type receiver struct {
	Config
	room     *room
	decoding chan struct{}
}

// maxDecoding is how many large bodies are checked and decoded at once. Hundreds would keep the processor from
// the other uploads for so long that those would seem to have stalled.
const maxDecoding = 2

func newReceiver(config Config) *receiver {
	return &receiver{config, newRoom(), make(chan struct{}, maxDecoding)}
}

// Handler serves POST /api/webhook.
func Handler(config Config) http.Handler {
	for _, outcome := range strings.Fields("stored duplicate ignored unauthorized malformed too_large busy unavailable") {
		config.Metrics.Deliveries.WithLabelValues(outcome)
	}
	mux := http.NewServeMux()
	mux.Handle("POST /api/webhook", newReceiver(config))
	return mux
}

// An answer is a status, its name in metrics, and the words that GitHub shows beside the delivery.
type answer struct {
	status        int
	outcome, text string
}

var (
	tooLarge = &answer{http.StatusRequestEntityTooLarge, "too_large", fmt.Sprint("the body is over ", maxBodyMiB, " MiB")}
	busy     = &answer{http.StatusServiceUnavailable, "busy", "too many large bodies at once; deliver it again"}
	tooSlow  = &answer{http.StatusRequestTimeout, "malformed", "the body did not arrive in time"}
)

var deliveryID = regexp.MustCompile(`^[\w.:-]{1,128}$`)

func (r *receiver) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	a := r.receive(w, req)
	http.Error(w, a.text, a.status)
	_ = http.NewResponseController(w).Flush() // the sender need not wait for the log

	r.Metrics.Deliveries.WithLabelValues(a.outcome).Inc()
	entry := r.Log.Debug()
	if a.status >= http.StatusBadRequest {
		entry = r.Log.Warn()
	}
	entry.Str("delivery", fmt.Sprintf("%.128s", req.Header.Get("X-GitHub-Delivery"))).Str("outcome", a.outcome).Msg(a.text)
}

func (r *receiver) receive(w http.ResponseWriter, req *http.Request) answer {
	received := time.Now()
	encoded, isSHA256 := strings.CutPrefix(req.Header.Get("X-Hub-Signature-256"), "sha256=")
	signature, err := hex.DecodeString(encoded)
	if !isSHA256 || err != nil {
		return answer{http.StatusUnauthorized, "unauthorized", "no X-Hub-Signature-256; give the webhook a secret"}
	}
	parts, release, refusal := r.readBody(w, req)
	defer release()
	if refusal != nil {
		return *refusal
	}
	event, body, refusal := r.verifyAndReduce(req.Header, parts, signature)
	if refusal != nil {
		return *refusal
	}
	event.Delivery, event.Received = req.Header.Get("X-GitHub-Delivery"), received
	if !deliveryID.MatchString(event.Delivery) {
		return answer{http.StatusBadRequest, "malformed",
			"X-GitHub-Delivery must be an id of up to 128 letters, digits and dashes"}
	}
	if event.Kind == "push" && r.Forward != nil {
		r.Forward(req.Header, body)
	}
	switch duplicate, err := r.Queue.Publish(req.Context(), queue.Event(event)); {
	case err != nil:
		r.Log.Error().Err(err).Str("delivery", event.Delivery).Msg("the queue did not store an event")
		return answer{http.StatusServiceUnavailable, "unavailable", "the queue did not store the event; deliver it again"}
	case duplicate:
		return answer{http.StatusAccepted, "duplicate", "stored before"}
	}
	return answer{http.StatusAccepted, "stored", "stored"}
}

// verifyAndReduce returns the event and the whole body, or else the answer.
func (r *receiver) verifyAndReduce(
	header http.Header, parts [][]byte, signature []byte,
) (event fact.Event, body []byte, _ *answer) {
	if len(parts) > headBytes/minPartBytes {
		r.decoding <- struct{}{}
		defer func() { <-r.decoding }()
	}
	secrets := r.Secrets()
	if len(secrets) == 0 {
		return event, nil, &answer{http.StatusServiceUnavailable, "unavailable", "deltaset has no webhook secret"}
	}
	if !slices.ContainsFunc(secrets, func(secret string) bool {
		mac := hmac.New(sha256.New, []byte(secret))
		for _, part := range parts {
			mac.Write(part)
		}
		return secret != "" && hmac.Equal(mac.Sum(nil), signature)
	}) {
		return event, nil, &answer{http.StatusUnauthorized, "unauthorized",
			"the signature is wrong; give GitHub and deltaset the same webhook secret"}
	}
	body = bytes.Join(parts, nil)
	event, err := github.Reduce(header, body)
	switch {
	case errors.Is(err, github.ErrUnused):
		return event, nil, &answer{http.StatusOK, "ignored", "deltaset does not use this event"}
	case err != nil:
		return event, nil, &answer{http.StatusBadRequest, "malformed", err.Error()}
	}
	return event, body, nil
}
