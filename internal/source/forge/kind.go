package forge

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
)

// A Kind is all that is particular to one forge other than GitHub.
type Kind struct {
	API     API
	Webhook Webhook
	// DefaultAPI is empty where a generator must name one.
	DefaultAPI string
	// Root returns the path of the API, given that of the address which a generator names, less its last slash.
	Root func(path string, access fact.Access) string
	// Authorize adds a credential to a request. token may be empty.
	Authorize func(req *http.Request, username, token string)
	// HourlyQuota is the least number of requests that a credential has, where the forge does not say what is left.
	HourlyQuota int
	// Variable, with _TOKEN after it, has the token of the generators that name none. Not every forge has one.
	Variable string
}

func (k *Kind) forge() fact.Forge { return k.Webhook.Forge }

// ParseAPI returns nil unless an address is one of HTTP or HTTPS, with no login in it.
func ParseAPI(address string) *url.URL {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "https" && parsed.Scheme != "http" || parsed.User != nil {
		return nil
	}
	return parsed
}

// base returns the address against which the paths of the API are resolved.
func (k *Kind) base(access fact.Access) (*url.URL, error) {
	base := ParseAPI(cmp.Or(access.API, k.DefaultAPI))
	if base == nil {
		return nil, fmt.Errorf("the api must be the address of %s, such as https://git.example.com, with no password in it",
			k.forge())
	}
	root := k.Root(strings.TrimRight(base.Path, "/"), access)
	return &url.URL{Scheme: base.Scheme, Host: base.Host, Path: root + "/"}, nil
}

// BearerOrBasic is the Authorize of both Bitbuckets.
func BearerOrBasic(req *http.Request, username, token string) {
	if username != "" {
		req.SetBasicAuth(username, token)
	} else if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
}
