// Package ingest verifies webhooks, reduces them to small events, and answers once the queue has stored them.
package ingest

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/rs/zerolog"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source/all"
	"github.com/deltaset/deltaset/internal/source/forge"
	"github.com/deltaset/deltaset/queue"
)

// Publisher stores events.
type Publisher interface {
	Publish(ctx context.Context, event queue.Event) (duplicate bool, err error)
}

// Config is what a receiver needs.
type Config struct {
	Queue Publisher
	// Secrets returns GitHub's webhook secrets that are accepted now.
	Secrets func() []string
	// OtherSecrets, if set, does so for another key of argocd-secret, given as in "gitlab.secret".
	OtherSecrets func(key string) []string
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
	mux.Handle("POST "+forge.WebhookPath, newReceiver(config))
	return mux
}

// An answer is a status, its name in metrics, and the words that a forge shows beside the delivery.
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
	d := &delivery{webhook: all.WebhookOf(req.Header), header: req.Header}
	d.event.Delivery = req.Header.Get("X-GitHub-Delivery")
	a := r.receive(w, req, d)
	http.Error(w, a.text, a.status)
	_ = http.NewResponseController(w).Flush() // the sender need not wait for the log

	r.Metrics.Deliveries.WithLabelValues(a.outcome).Inc()
	entry := r.Log.Debug()
	if a.status >= http.StatusBadRequest {
		entry = r.Log.Warn()
	}
	entry.Stringer("forge", d.webhook.Forge).Str("delivery", fmt.Sprintf("%.128s", d.event.Delivery)).
		Str("outcome", a.outcome).Msg(a.text)
}

// A delivery is what is known of a request so far.
type delivery struct {
	webhook *forge.Webhook
	header  http.Header
	proof   []byte
	body    []byte
	event   fact.Event
}

func (r *receiver) receive(w http.ResponseWriter, req *http.Request, d *delivery) answer {
	received := time.Now()
	if refusal := r.checkHeaders(d); refusal != nil {
		return *refusal
	}
	parts, release, refusal := r.readBody(w, req)
	defer release()
	if refusal == nil {
		refusal = r.verifyAndReduce(d, parts)
	}
	if refusal != nil {
		return *refusal
	}
	event := &d.event
	if event.Received = received; !deliveryID.MatchString(event.Delivery) {
		if event.Forge == fact.GitHub {
			return answer{http.StatusBadRequest, "malformed",
				"X-GitHub-Delivery must be an id of up to 128 letters, digits and dashes"}
		}
		event.Delivery = "unnamed-" + rand.Text() // older servers send none
	}
	if isPush := event.Kind == "push" || event.Action == forge.Pushed; isPush && r.Forward != nil {
		r.Forward(req.Header, d.body)
	}
	switch duplicate, err := r.Queue.Publish(req.Context(), queue.Event(*event)); {
	case err != nil:
		r.Log.Error().Err(err).Str("delivery", event.Delivery).Msg("the queue did not store an event")
		return answer{http.StatusServiceUnavailable, "unavailable", "the queue did not store the event; deliver it again"}
	case duplicate:
		return answer{http.StatusAccepted, "duplicate", "stored before"}
	}
	return answer{http.StatusAccepted, "stored", "stored"}
}

// verifyAndReduce fills in the event and the whole body, or else returns the answer.
func (r *receiver) verifyAndReduce(d *delivery, parts [][]byte) *answer {
	if len(parts) > headBytes/minPartBytes {
		r.decoding <- struct{}{}
		defer func() { <-r.decoding }()
	}
	if d.webhook.Signature != "" { // checkHeaders has verified any other proof
		if refusal := r.verify(d, parts); refusal != nil {
			return refusal
		}
	}
	var err error
	d.body = bytes.Join(parts, nil)
	d.event, err = d.webhook.Reduce(d.header, d.body)
	switch {
	case errors.Is(err, forge.ErrUnused):
		return &answer{http.StatusOK, "ignored", "deltaset does not use this event"}
	case err != nil:
		return &answer{http.StatusBadRequest, "malformed", err.Error()}
	}
	return checkHosts(&d.event)
}
