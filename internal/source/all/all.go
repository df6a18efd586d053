// Package all registers the sources. Nothing else lists them.
package all

import (
	"net/http"

	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/source/decision"
	"github.com/deltaset/deltaset/internal/source/git"
	"github.com/deltaset/deltaset/internal/source/github"
	"github.com/deltaset/deltaset/internal/source/plugin"
)

// Config is what the sources of one process share.
type Config struct {
	Inputs *inputs.Store
	// GitHub is nil for one with no credential of its own.
	GitHub    *github.Pool
	Transport *http.Transport
	Resources decision.Resources
	Checkouts map[string]string
}

// Sources returns one of each.
func Sources(c Config) []source.Source {
	if c.GitHub == nil {
		c.GitHub = github.NewPool(github.Options{Transport: c.Transport, Metrics: metrics.New(nil)}, c.Inputs)
	}
	return []source.Source{
		c.GitHub,
		git.New(c.Inputs, c.Transport, c.GitHub, c.Checkouts),
		plugin.New(c.Inputs, c.Transport),
		decision.New(c.Inputs, c.Resources),
	}
}
