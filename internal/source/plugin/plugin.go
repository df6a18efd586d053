// Package plugin asks a generator plugin for its rows.
package plugin

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
)

const (
	maxAnswerBytes = 32 << 20
	maxConcurrent  = 8
)

// A Reader is safe for concurrent use.
type Reader struct {
	store  *inputs.Store
	client *http.Client

	mu sync.Mutex
	// lanes bounds the requests to each plugin, so that a slow one holds up no other.
	lanes map[string]chan struct{}
}

// NewReader returns a Reader that finds the plugins' ConfigMaps and tokens in store.
func NewReader(store *inputs.Store, transport http.RoundTripper) *Reader {
	return &Reader{store: store, lanes: map[string]chan struct{}{}, client: &http.Client{
		Transport: transport,
		CheckRedirect: func(req *http.Request, via []*http.Request) error {
			if first := via[0].URL; req.URL.Scheme != first.Scheme || req.URL.Host != first.Host || len(via) >= 10 {
				return errors.New("refusing a redirect that would take the token elsewhere; correct baseUrl")
			}
			return nil
		},
	}}
}

// Uses reports whether a plugin's address or token may differ after a change.
func (r *Reader) Uses(key fact.Plugin, change inputs.Change) bool {
	secret, _ := inputs.SplitReference(r.store.ConfigMap(key.ConfigMap).Value("token"))
	return change.Ref == inputs.Ref{Kind: inputs.KindConfigMap, Namespace: r.store.Namespace, Name: key.ConfigMap} ||
		change.Ref == inputs.Ref{Kind: inputs.KindSecret, Namespace: r.store.Namespace, Name: secret}
}

// Read asks the plugin.
func (r *Reader) Read(ctx context.Context, key fact.Plugin) (fact.RowList, error) {
	config := r.store.ConfigMap(key.ConfigMap)
	seconds, err := strconv.Atoi(cmp.Or(config.Value("requestTimeout"), "0"))
	if config.Value("baseUrl") == "" || !strings.HasPrefix(config.Value("token"), "$") || err != nil {
		return nil, fmt.Errorf("the ConfigMap %s/%s needs a baseUrl, a token that refers to a Secret as $key or $secret:key and, if it has one, a requestTimeout in seconds",
			r.store.Namespace, key.ConfigMap)
	}
	token, err := r.store.Resolve(config.Value("token"))
	if err != nil {
		return nil, err
	}
	lane := r.lane(key.ConfigMap)
	select {
	case lane <- struct{}{}:
		defer func() { <-lane }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(cmp.Or(seconds, 30))*time.Second)
	defer cancel()
	return r.ask(ctx, strings.TrimSuffix(config.Value("baseUrl"), "/")+"/api/v1/getparams.execute", token, key)
}

func (r *Reader) lane(plugin string) chan struct{} {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.lanes[plugin] == nil {
		r.lanes[plugin] = make(chan struct{}, maxConcurrent)
	}
	return r.lanes[plugin]
}

func (r *Reader) ask(ctx context.Context, url, token string, key fact.Plugin) (fact.RowList, error) {
	body, err := json.Marshal(map[string]any{"applicationSetName": key.Set, "input": json.RawMessage(key.Input)})
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return nil, errors.New("baseUrl is no address; correct it")
	}
	req.Header.Set("Authorization", "Bearer "+token)
	req.Header.Set("Content-Type", "application/json")
	resp, err := r.client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode/100 != 2 {
		return nil, fmt.Errorf("the plugin answered %s; see its log", resp.Status)
	}
	if body, err = io.ReadAll(io.LimitReader(resp.Body, maxAnswerBytes+1)); err != nil {
		return nil, err
	}
	if len(body) > maxAnswerBytes {
		return nil, fmt.Errorf("the plugin's answer is over %d MiB; have it return less", maxAnswerBytes>>20)
	}
	var answer struct {
		Output struct{ Parameters fact.RowList }
	}
	if err := json.Unmarshal(body, &answer); err != nil {
		return nil, fmt.Errorf(`want an answer of the form {"output": {"parameters": [{...}]}}: %w`, err)
	}
	return answer.Output.Parameters, nil
}
