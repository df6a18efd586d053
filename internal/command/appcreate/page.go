package appcreate

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"net"
	"net/http"
	"time"
)

type manifest struct {
	Name        string `json:"name,omitempty"`
	URL         string `json:"url"`
	RedirectURL string `json:"redirect_url"`
	Public      bool   `json:"public"`
	Hook        struct {
		URL    string `json:"url"`
		Active bool   `json:"active"`
	} `json:"hook_attributes"`
	Permissions map[string]string `json:"default_permissions"`
	Events      []string          `json:"default_events"`
}

var page = template.Must(template.New("page").Parse(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Register deltaset's GitHub App</title>
<form method="post" action="{{.Action}}">
<input type="hidden" name="manifest" value="{{.Manifest}}">
<button>Continue to GitHub</button>
</form>
<script>document.forms[0].submit()</script>
</html>
`))

// askPerson serves a page that posts the manifest to GitHub's form, and returns the code that the browser brings back.
func askPerson(ctx context.Context, listen, form string, m manifest, out io.Writer) (code string, err error) {
	address, err := net.ResolveTCPAddr("tcp", listen)
	if err != nil || !address.IP.IsLoopback() {
		return "", fmt.Errorf("cannot listen on %q; use a loopback address such as 127.0.0.1:8080, "+
			"and forward that port if the browser runs elsewhere", listen)
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return "", err
	}
	origin, state := "http://"+listener.Addr().String(), rand.Text()
	m.RedirectURL = origin + "/registered"
	encoded, _ := json.Marshal(m) // it holds only text and booleans

	codes := make(chan string, 1)
	mux := http.NewServeMux()
	// The page shows the state, so it is served only to one who has that already.
	mux.HandleFunc("GET /"+state, func(w http.ResponseWriter, _ *http.Request) {
		_ = page.Execute(w, struct{ Action, Manifest string }{form + "?state=" + state, string(encoded)})
	})
	mux.HandleFunc("GET /registered", func(w http.ResponseWriter, r *http.Request) {
		hasState := subtle.ConstantTimeCompare([]byte(r.FormValue("state")), []byte(state)) == 1
		if !hasState || r.FormValue("code") == "" {
			const refusal = "This is not the registration that deltaset waits for. Open the address in your terminal."
			http.Error(w, refusal, http.StatusBadRequest)
			return
		}
		select {
		case codes <- r.FormValue("code"):
		default:
		}
		_, _ = io.WriteString(w, "GitHub has registered the App. Go back to your terminal for the next step.\n")
	})
	server := &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // returns only once closed
	defer func() {
		// The browser gets its answer, but the spare connections that it keeps open are not waited for.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = server.Shutdown(ctx)
		_ = server.Close()
	}()

	_, err = fmt.Fprintf(out, "Open this address in a browser that is signed in to GitHub:\n\n  %s/%s\n\n", origin, state)
	if err != nil {
		return "", err
	}
	select {
	case code = <-codes:
		return code, nil
	case <-ctx.Done():
		return "", fmt.Errorf("stopped waiting for the browser: %w", ctx.Err())
	}
}
