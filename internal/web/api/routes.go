package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/deltaset/deltaset/internal/inspect"
	"github.com/deltaset/deltaset/queue"
)

const prefix = "/api/v1/"

// StatusOf returns the HTTP status for an error.
func StatusOf(err error) int {
	switch {
	case err == nil:
		return http.StatusOK
	case errors.Is(err, ErrNotFound):
		return http.StatusNotFound
	case errors.Is(err, ErrParameter) || errors.Is(err, queue.ErrCursor):
		return http.StatusBadRequest
	}
	return http.StatusServiceUnavailable
}

type failure struct {
	Error string `json:"error"`
}

// Register adds the routes.
func (s Service) Register(mux *http.ServeMux) {
	route(mux, "status", func(r *http.Request, page Page) (inspect.Status, error) {
		return s.Status(r.Context(), r.FormValue("set"), page)
	})
	route(mux, "quota", func(r *http.Request, page Page) (inspect.Quotas, error) { return s.Quotas(r.Context(), page) })
	route(mux, "sets/{namespace}/{name}/rows", func(r *http.Request, page Page) (inspect.Rows, error) {
		show, err := ParseShow(r.URL.Query())
		if err != nil {
			return inspect.Rows{}, err
		}
		return s.Rows(r.Context(), r.PathValue("namespace")+"/"+r.PathValue("name"), show, r.FormValue("filter"), page)
	})
	route(mux, "explain", func(r *http.Request, page Page) (inspect.Rows, error) {
		about := strings.TrimSpace(r.FormValue("subject"))
		if about == "" {
			return inspect.Rows{}, badParameter("subject", "an Application, owner/repo#12, owner/repo or a path")
		}
		return s.Explain(r.Context(), about, page)
	})
	route(mux, "history", func(r *http.Request, page Page) (inspect.History, error) {
		chosen, err := parseHistoryQuery(r.URL.Query())
		if err != nil {
			return inspect.History{}, err
		}
		return s.History(r.Context(), chosen, page)
	})
	route(mux, "events", func(r *http.Request, page Page) (Events, error) {
		chosen, err := parseEventQuery(r.URL.Query())
		if err != nil {
			return Events{}, err
		}
		return s.Events(r.Context(), chosen, page)
	})
	route(mux, "events/{delivery}", func(r *http.Request, page Page) (Trace, error) {
		return s.Trace(r.Context(), r.PathValue("delivery"), page)
	})
	route(mux, "", func(*http.Request, Page) (failure, error) {
		return failure{}, fmt.Errorf("%w: the API has no such route", ErrNotFound)
	})
}

func route[T any](mux *http.ServeMux, path string, answer func(*http.Request, Page) (T, error)) {
	mux.HandleFunc("GET "+prefix+path, func(w http.ResponseWriter, r *http.Request) {
		var value T
		page, err := parsePage(r.URL.Query())
		if err == nil {
			value, err = answer(r, page)
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(StatusOf(err))
		if err != nil {
			_ = json.NewEncoder(w).Encode(failure{err.Error()}) // it fails only if the client has gone
		} else {
			_ = json.NewEncoder(w).Encode(value)
		}
	})
}
