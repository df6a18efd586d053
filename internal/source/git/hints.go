package git

import (
	"time"

	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"k8s.io/apimachinery/pkg/util/cache"
)

const (
	maxHints         = 50_000
	featuresLifetime = 24 * time.Hour
	// refusalLifetime bounds the harm of taking a server's passing fault for a refusal of the filter.
	refusalLifetime = time.Hour
)

// hints are what earlier reads learned about one repository's server. Losing one costs a request, and nothing else.
type hints struct {
	cache *cache.LRUExpireCache
	at    location
}

// A location includes the proxy, which can answer in the server's place.
type location struct{ url, proxy string }

type (
	featuresKey location
	refusalKey  struct {
		location
		filter packp.Filter
	}
)

// features are known for a server that speaks protocol 2 and need not be asked for its advertisement.
func (h hints) features() (fetchFeatures, bool) {
	value, _ := h.cache.Get(featuresKey(h.at))
	features, known := value.(fetchFeatures)
	return features, known
}

func (h hints) rememberFeatures(features fetchFeatures) {
	h.cache.Add(featuresKey(h.at), features, featuresLifetime)
}

func (h hints) forgetFeatures() { h.cache.Remove(featuresKey(h.at)) }

func (h hints) refuses(filter packp.Filter) bool {
	_, refused := h.cache.Get(refusalKey{h.at, filter})
	return refused
}

func (h hints) rememberRefusal(filter packp.Filter) {
	h.cache.Add(refusalKey{h.at, filter}, true, refusalLifetime)
}
