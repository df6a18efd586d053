// Package web serves the read-only page and API. It touches nothing but the queue.
package web

import (
	"context"
	"embed"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/web/api"
	"github.com/deltaset/deltaset/queue"
)

// DefaultPort is where the page is served unless --web-listen says otherwise.
const DefaultPort = "7070"

//go:embed pages static
var embedded embed.FS

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Handler serves until ctx ends. hosts are the names under which it may be asked, beside those of loopback.
func Handler(ctx context.Context, q *queue.Queue, hosts []string) (http.Handler, error) {
	service, mux := api.Service{Queue: q}, http.NewServeMux()
	pages := &pages{service, newLivePages(ctx)}
	service.Register(mux)
	pages.register(mux)
	mux.Handle("GET /static/{file}", http.FileServerFS(embedded))
	return readOnly(hosts, mux), q.Announcements(ctx, pages.live.changed)
}

// readOnly also refuses other names than ours, or any page on the internet could read this one by rebinding its own.
func readOnly(hosts []string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": policy, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer",
			"Cache-Control": "no-store", "Cross-Origin-Resource-Policy": "same-origin",
		} {
			w.Header().Set(name, value)
		}
		asked := hostname(r.Host)
		isOurs := asked == "localhost" || net.ParseIP(asked).IsLoopback() ||
			slices.ContainsFunc(hosts, func(host string) bool { return hostname(host) == asked })
		switch {
		case !isOurs || asked == "":
			http.Error(w, fmt.Sprintf("deltaset does not serve the host %q; add it to --web-hosts", asked), http.StatusForbidden)
		case r.Method != http.MethodGet:
			w.Header().Set("Allow", http.MethodGet)
			http.Error(w, "deltaset's page and API only read; use GET", http.StatusMethodNotAllowed)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// hostname also takes a whole address, as people paste one.
func hostname(host string) string {
	parsed, err := url.Parse(strings.TrimSpace(host))
	if err != nil || parsed.Host == "" {
		parsed = &url.URL{Host: strings.TrimSpace(host)}
	}
	return strings.ToLower(strings.TrimSuffix(parsed.Hostname(), "."))
}
