package fakegithub

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"time"

	"k8s.io/apimachinery/pkg/util/uuid"
)

// A Delivery is one webhook.
type Delivery struct {
	ID    string // X-GitHub-Delivery
	Event string // X-GitHub-Event
	Body  []byte

	host, action string
	repoID       int64
}

// hookClient waits as long as GitHub does, and uses no proxy.
var hookClient = &http.Client{Timeout: 10 * time.Second, Transport: &http.Transport{MaxIdleConnsPerHost: 64}}

// newDelivery draws a random id, so that a queue that outlives one Server drops nothing from the next.
func newDelivery(event, host string, p payload) Delivery {
	d := Delivery{ID: string(uuid.NewUUID()), Event: event, Body: encode(p), host: host, action: p.Action}
	if p.Repository != nil {
		d.repoID = p.Repository.GetID()
	}
	return d
}

// Request returns the webhook as GitHub would send it: signed, unless secret is empty.
func (d Delivery) Request(ctx context.Context, url, secret string) (*http.Request, error) {
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(d.Body))
	if err != nil {
		return nil, err
	}
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("X-GitHub-Event", d.Event)
	r.Header.Set("X-GitHub-Delivery", d.ID)
	if d.host != "" && d.host != dotCom {
		r.Header.Set("X-GitHub-Enterprise-Host", d.host)
	}
	if secret != "" {
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write(d.Body)
		r.Header.Set("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
	}
	return r, nil
}

// Post sends the webhook and returns the status of the answer.
func (d Delivery) Post(ctx context.Context, url, secret string) (status int, err error) {
	r, err := d.Request(ctx, url, secret)
	if err != nil {
		return 0, err
	}
	response, err := hookClient.Do(r)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	return response.StatusCode, err
}
