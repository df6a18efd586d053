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
	"github.com/deltaset/deltaset/internal/source"
)

const (
	maxAnswerBytes = 32 << 20
	maxConcurrent  = 8
)

type plugins struct {
	store  *inputs.Store
	client *http.Client

	mu sync.Mutex
	// lanes bounds the requests to each plugin, so that a slow one holds up no other.
	lanes map[string]chan struct{}
}

// New returns the source of plugins' answers. It finds their ConfigMaps and tokens in store.
func New(store *inputs.Store, transport http.RoundTripper) source.Source {
	return &plugins{store: store, lanes: map[string]chan struct{}{}, client: &http.Client{
		Transport: transport,
		CheckRedirect: func(req *http.Request, via []*http.Request) error {
			if first := via[0].URL; req.URL.Scheme != first.Scheme || req.URL.Host != first.Host || len(via) >= 10 {
				return errors.New("refusing a redirect that would take the token elsewhere; correct baseUrl")
			}
			return nil
		},
	}}
}

func (p *plugins) Reader(key fact.Key) *source.Reader {
	plugin, isPlugin := key.(fact.Plugin)
	if !isPlugin {
		return nil
	}
	return &source.Reader{
		Read: func(ctx context.Context, _ fact.Value, _ []string) (fact.Value, error) { return p.read(ctx, plugin) },
		Uses: func(change inputs.Change) bool { return p.uses(plugin, change) },
	}
}

func (*plugins) Topics(*fact.Event) []source.Topic { return nil }

func (p *plugins) uses(key fact.Plugin, change inputs.Change) bool {
	secret, _ := inputs.SplitReference(p.store.ConfigMap(key.ConfigMap).Value("token"))
	return change.Ref == inputs.Ref{Kind: inputs.KindConfigMap, Namespace: p.store.Namespace, Name: key.ConfigMap} ||
		change.Ref == inputs.Ref{Kind: inputs.KindSecret, Namespace: p.store.Namespace, Name: secret}
}

func (p *plugins) read(ctx context.Context, key fact.Plugin) (fact.RowList, error) {
	config, err := p.store.FetchConfigMap(key.ConfigMap)
	if err != nil {
		return nil, err
	}
	seconds, err := strconv.Atoi(cmp.Or(config.Value("requestTimeout"), "0"))
	if config.Value("baseUrl") == "" || !strings.HasPrefix(config.Value("token"), "$") || err != nil {
		return nil, fmt.Errorf("the ConfigMap %s/%s needs a baseUrl, a token that refers to a Secret as $key or "+
			"$secret:key and, if it has one, a requestTimeout in seconds", p.store.Namespace, key.ConfigMap)
	}
	token, err := p.store.Resolve(config.Value("token"))
	if err != nil {
		return nil, err
	}
	lane := p.lane(key.ConfigMap)
	select {
	case lane <- struct{}{}:
		defer func() { <-lane }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(cmp.Or(seconds, 30))*time.Second)
	defer cancel()
	return p.ask(ctx, strings.TrimSuffix(config.Value("baseUrl"), "/")+"/api/v1/getparams.execute", token, key)
}

func (p *plugins) lane(plugin string) chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lanes[plugin] == nil {
		p.lanes[plugin] = make(chan struct{}, maxConcurrent)
	}
	return p.lanes[plugin]
}

func (p *plugins) ask(ctx context.Context, url, token string, key fact.Plugin) (fact.RowList, error) {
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
	resp, err := p.client.Do(req)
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
