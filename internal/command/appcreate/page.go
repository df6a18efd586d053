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
	"net/url"
	"strings"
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

// A form is a manifest on its way to the GitHub at web.
type form struct {
	web          url.URL
	organization string
	manifest     manifest
}

// needsOwner is true where the App would be of use to no organisation, which the person may not know.
func (f form) needsOwner() bool { return f.organization == "" && !f.manifest.Public }

// A registration is what the browser brings back.
type registration struct{ code, organization string }

var page = template.Must(template.New("page").Parse(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Register deltaset's GitHub App</title>
{{if .AskOwner}}<h1>Whose repositories will deltaset read?</h1>
<p>Only the account that owns the App can install it. For several accounts, run the command again with --public.</p>
<form>
<label>Organisation <input name="org" required autofocus></label>
<button>Register it for this organisation</button>
</form>
<p>Or, if no repository belongs to an organisation:</p>
{{end}}<form method="post" action="{{.Action}}">
<input type="hidden" name="manifest" value="{{.Manifest}}">
<button>{{if .AskOwner}}Register it for my own account{{else}}Continue to GitHub{{end}}</button>
</form>
{{if not .AskOwner}}<script>document.forms[0].submit()</script>
{{end}}</html>
`))

func (f form) writePage(w io.Writer, origin, state string) error {
	f.manifest.URL = f.web.JoinPath(f.organization).String()
	f.manifest.RedirectURL = origin + "/registered/" + url.PathEscape(f.organization)
	encoded, _ := json.Marshal(f.manifest) // it holds only text and booleans
	return page.Execute(w, struct {
		Action, Manifest string
		AskOwner         bool
	}{appSettings(f.web, f.organization) + "/new?state=" + state, string(encoded), f.needsOwner()})
}

// askPerson serves a page that posts the form to GitHub, and waits for the browser to come back.
func askPerson(ctx context.Context, listen string, f form, out io.Writer) (registration, error) {
	address, err := net.ResolveTCPAddr("tcp", listen)
	if err != nil || !address.IP.IsLoopback() {
		return registration{}, fmt.Errorf("cannot listen on %q; use a loopback address such as 127.0.0.1:8080, "+
			"and forward that port if the browser runs elsewhere", listen)
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return registration{}, err
	}
	origin, state := "http://"+listener.Addr().String(), rand.Text()

	registrations := make(chan registration, 1)
	mux := http.NewServeMux()
	// The page shows the state, so it is served only to one who has that already.
	mux.HandleFunc("GET /"+state, func(w http.ResponseWriter, r *http.Request) {
		chosen := f
		if f.needsOwner() {
			chosen.organization = strings.TrimSpace(r.FormValue("org"))
		}
		_ = chosen.writePage(w, origin, state)
	})
	mux.HandleFunc("GET /registered/{organization...}", func(w http.ResponseWriter, r *http.Request) {
		hasState := subtle.ConstantTimeCompare([]byte(r.FormValue("state")), []byte(state)) == 1
		if !hasState || r.FormValue("code") == "" {
			const refusal = "This is not the registration that deltaset waits for. Open the address in your terminal."
			http.Error(w, refusal, http.StatusBadRequest)
			return
		}
		select {
		case registrations <- registration{r.FormValue("code"), r.PathValue("organization")}:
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

	text := fmt.Sprintf("Open this address in a browser that is signed in to GitHub:\n\n  %s/%s\n\n", origin, state)
	if f.needsOwner() {
		text += "With no --org, the page asks which account is to own the App, since only that one can install it.\n\n"
	}
	if _, err := io.WriteString(out, text); err != nil {
		return registration{}, err
	}
	select {
	case registered := <-registrations:
		return registered, nil
	case <-ctx.Done():
		return registration{}, fmt.Errorf("stopped waiting for the browser: %w", ctx.Err())
	}
}
