package web

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/deltaset/deltaset/internal/history"
	"github.com/deltaset/deltaset/internal/inspect"
	"github.com/deltaset/deltaset/internal/web/api"
)

const eventsInOverview, cardsPerPage, leavingBesideGrid = 12, 25, 60

var templates = template.Must(template.New("").Funcs(functions).ParseFS(embedded, "pages/*.html"))

type pages struct {
	api.Service
	live *livePages
}

// A view is a page's title, and the data for the template of its content.
type view struct {
	title, template string
	data            any
}

// A request outlives its http.Request, since an open page is rendered again and again.
type request struct {
	namespace, name string
	address         *url.URL
	query           url.Values
}

func (r request) page(limit int) api.Page {
	return api.Page{Cursor: r.query.Get("cursor"), Limit: limit}
}

// link returns the address of the same view from a cursor on, or "" for none.
func (r request) link(cursor string) string {
	if cursor == "" {
		return ""
	}
	query := r.address.Query()
	query.Set("cursor", cursor)
	return r.address.EscapedPath() + "?" + query.Encode()
}

func (p *pages) register(mux *http.ServeMux) {
	for pattern, build := range map[string]func(context.Context, request) (view, error){
		"/{$}":                             p.overview,
		"/sets/{namespace}/{name}":         p.set,
		"/applications/{namespace}/{name}": p.application,
		"/search":                          p.search,
		"/history":                         p.history,
		"/events":                          p.events,
		"/events/{name}":                   p.event,
	} {
		mux.HandleFunc("GET "+pattern, func(w http.ResponseWriter, r *http.Request) { p.serve(w, r, build) })
	}
}

func (p *pages) serve(w http.ResponseWriter, r *http.Request, build func(context.Context, request) (view, error)) {
	asked := request{r.PathValue("namespace"), r.PathValue("name"), r.URL, r.URL.Query()}
	render := func(ctx context.Context) (title string, content []byte, err error) {
		v, err := build(ctx, asked)
		var html bytes.Buffer
		if err == nil {
			err = templates.ExecuteTemplate(&html, v.template, v.data)
		}
		if err != nil {
			html.Reset()
			v.title, _ = "No answer", templates.ExecuteTemplate(&html, "error.html", err.Error())
		}
		return v.title, html.Bytes(), err
	}
	if r.Header.Get("Accept") == "text/event-stream" {
		page := &livePage{render: func(ctx context.Context) []byte { _, content, _ := render(ctx); return content }}
		if strings.HasPrefix(r.URL.Path, "/sets/") {
			page.set = asked.namespace + "/" + asked.name
		}
		p.live.serve(w, r, page)
		return
	}
	title, content, err := render(r.Context())
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(api.StatusOf(err))
	_ = templates.ExecuteTemplate(w, "layout.html", struct { // it fails only if the client has gone
		Title, Search string
		Content       template.HTML
	}{title, asked.query.Get("q"), template.HTML(content)})
}

func (p *pages) overview(ctx context.Context, r request) (view, error) {
	var data struct {
		Status inspect.Status
		Quotas inspect.Quotas
		Events api.Events
		Next   string
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) { data.Status, err = p.Status(ctx, "", r.page(api.DefaultLimit)); return err })
	group.Go(func() (err error) { data.Quotas, err = p.Quotas(ctx, api.Page{Limit: api.DefaultLimit}); return err })
	group.Go(func() (err error) {
		data.Events, err = p.Events(ctx, inspect.EventQuery{}, api.Page{Limit: eventsInOverview})
		return err
	})
	err := group.Wait()
	data.Next = r.link(data.Status.Next)
	return view{"Overview", "overview.html", data}, err
}

func (p *pages) set(ctx context.Context, r request) (view, error) {
	var data struct {
		inspect.Set
		Show          inspect.Show
		Filter, Next  string
		Rows, Leaving inspect.Rows
		Grids         []grid
	}
	name, err := r.namespace+"/"+r.name, error(nil)
	if data.Show, err = api.ParseShow(r.query); err != nil {
		return view{}, err
	}
	data.Name, data.Health, data.Filter = name, "Unknown", strings.TrimSpace(r.query.Get("filter"))
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		status, err := p.Status(ctx, name, api.Page{Limit: 1})
		if len(status.Sets) > 0 {
			data.Set = status.Sets[0]
		}
		return err
	})
	group.Go(func() (err error) {
		data.Rows, err = p.Rows(ctx, name, data.Show, data.Filter, r.page(api.MaxLimit))
		return err
	})
	if data.Show == "" {
		group.Go(func() (err error) {
			data.Leaving, err = p.Rows(ctx, name, inspect.ShowLeaving, data.Filter, api.Page{Limit: leavingBesideGrid})
			return err
		})
	}
	err = group.Wait()
	if data.Next = r.link(data.Rows.Next); data.Show == "" {
		data.Grids = gridsOf(data.Rows.Rows)
	}
	return view{name, "set.html", data}, err
}

// entries is a page of the history.
type entries struct {
	inspect.History
	Older string
}

func (p *pages) entries(ctx context.Context, chosen history.Query, r request) (entries, error) {
	found, err := p.History(ctx, chosen, r.page(cardsPerPage))
	return entries{found, r.link(found.Next)}, err
}

func (p *pages) application(ctx context.Context, r request) (view, error) {
	name := r.namespace + "/" + r.name
	found, err := p.Explain(ctx, name, api.Page{Limit: api.DefaultLimit})
	found.Rows = slices.DeleteFunc(found.Rows, func(row inspect.Row) bool { return row.Name != r.name })
	past, historyErr := p.entries(ctx, history.Query{Application: name}, r)
	if len(found.Rows)+len(past.Entries) == 0 && !found.Missing.Any() {
		absent := fmt.Errorf("%w: no set gives %s, and the history has nothing of it", api.ErrNotFound, name)
		historyErr = cmp.Or(historyErr, absent)
	}
	return view{r.name, "application.html", struct {
		Name    string
		Found   inspect.Rows
		History entries
	}{r.name, found, past}}, cmp.Or(err, historyErr)
}

func (p *pages) search(ctx context.Context, r request) (_ view, err error) {
	var data struct {
		Subject, Next string
		Found         inspect.Rows
		History       inspect.History
	}
	if data.Subject = strings.TrimSpace(r.query.Get("q")); data.Subject != "" {
		data.Found, err = p.Explain(ctx, data.Subject, r.page(cardsPerPage))
	}
	if err == nil && data.Subject != "" && data.Found.Total == 0 {
		data.History, err = p.History(ctx, history.Query{Application: data.Subject}, api.Page{Limit: 1})
	}
	data.Next = r.link(data.Found.Next)
	return view{"Search", "search.html", data}, err
}

func (p *pages) history(ctx context.Context, r request) (view, error) {
	chosen := history.Query{Set: r.query.Get("set")}
	past, err := p.entries(ctx, chosen, r)
	return view{"History", "history.html", struct {
		Set     string
		History entries
	}{chosen.Set, past}}, err
}

func (p *pages) events(ctx context.Context, r request) (view, error) {
	events, err := p.Events(ctx, inspect.EventQuery{}, r.page(api.DefaultLimit))
	return view{"Events", "events.html", struct {
		Events api.Events
		Older  string
	}{events, r.link(events.Next)}}, err
}

func (p *pages) event(ctx context.Context, r request) (view, error) {
	trace, err := p.Trace(ctx, r.name, r.page(api.DefaultLimit))
	return view{"Event " + r.name, "event.html", struct {
		Event    api.Event
		Timeline timeline
		Next     string
	}{trace.Event, timelineOf(trace), r.link(trace.Next)}}, err
}
