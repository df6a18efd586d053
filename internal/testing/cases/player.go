package cases

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
)

// A Patch has, by repository name, a merge patch on its fakegithub.Repo; null deletes it.
type Patch map[string]json.RawMessage

// A Player acts out the GitHub side of one case.
type Player struct {
	server *fakegithub.Server
	repos  map[string][]byte // each as the patches so far describe it
}

// Play puts a case's first repositories on an empty server. Those that name no host are on github.com.
func Play(server *fakegithub.Server, c Case) (*Player, error) {
	p := &Player{server: server, repos: map[string][]byte{}}
	_, err := p.Step(Step{GitHub: c.GitHub})
	return p, err
}

// Step applies a step's Fail and GitHub, and returns the webhooks for the caller to deliver.
func (p *Player) Step(step Step) (sent []fakegithub.Delivery, err error) {
	if step.Fail != nil {
		p.server.Fail(step.Fail)
	}
	for _, name := range slices.Sorted(maps.Keys(step.GitHub)) { // the order decides the repositories' ids
		deliveries, err := p.patch(name, step.GitHub[name])
		if err != nil {
			return nil, fmt.Errorf("patch %s: %w", name, err)
		}
		sent = append(sent, deliveries...)
	}
	return sent, nil
}

func (p *Player) patch(name string, patch []byte) ([]fakegithub.Delivery, error) {
	if strings.Count(name, "/") == 1 {
		name = "github.com/" + name
	}
	key := strings.ToLower(name)
	if string(patch) == "null" {
		delete(p.repos, key)
		return p.server.Delete(name), nil
	}
	if p.repos[key] == nil {
		p.repos[key] = []byte("{}")
	}
	merged, err := jsonpatch.MergePatch(p.repos[key], patch)
	if err != nil {
		return nil, err
	}
	var repo fakegithub.Repo
	if err := json.Unmarshal(merged, &repo); err != nil {
		return nil, err
	}
	p.repos[key] = merged
	return p.server.Set(name, repo), nil
}
