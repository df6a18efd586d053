package web

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"html/template"
	"net/url"
	"strings"
	"time"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/history"
	"github.com/deltaset/deltaset/internal/inspect"
)

var functions = template.FuncMap{
	"setLink": setLink, "applicationLink": applicationLink, "rowLink": rowLink, "lookOf": lookOf, "healthLook": healthLook,
	"eventLink": func(delivery string) string { return "/events/" + url.PathEscape(delivery) },
	"legend":    func() []look { return legend },
	"cell":      func(row inspect.Row) cell { return cell{row.Name, &row} },
	"join":      strings.Join,
	"increment": func(n int) int { return n + 1 },
	"utc":       func(t time.Time) string { return t.UTC().Format(time.RFC3339) },
	"value": func(value any) string {
		if text, _ := value.(string); text != "" || value == nil {
			return text
		}
		return history.AsJSON(value)
	},
	"duration": func(d time.Duration) string {
		if d < time.Second {
			return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
		}
		return d.Round(10 * time.Millisecond).String()
	},
	// id names an element, by which the script keeps it in place when its neighbours come and go.
	"id": func(parts ...any) string {
		hash := fnv.New64a()
		fmt.Fprintln(hash, parts...)
		return fmt.Sprintf("e%x", hash.Sum64())
	},
}

func setLink(set string) string {
	namespace, name, _ := strings.Cut(set, "/")
	return "/sets/" + url.PathEscape(namespace) + "/" + url.PathEscape(name)
}

func applicationLink(set, name string) string {
	namespace, _, _ := strings.Cut(set, "/")
	return "/applications/" + url.PathEscape(namespace) + "/" + url.PathEscape(name)
}

// rowLink leads to a row's Application or, where it has none, to the reason.
func rowLink(row inspect.Row) string {
	if row.Name != "" {
		return applicationLink(row.Set, row.Name)
	}
	query := url.Values{"filter": {strings.Join(row.Labels, " ")}}
	if row.State != inspect.Waiting {
		query.Set("show", string(row.State))
	}
	return setLink(row.Set) + "?" + query.Encode()
}

// A look has a sign and a word, so that nothing depends on its colour.
type look struct{ Colour, Sign, Word string }

var (
	written     = look{"good", "✓", "written"}
	progressing = look{"busy", "↻", "progressing"}
	waiting     = look{"busy", "…", "waiting"}
	failed      = look{"bad", "✕", "failed"}
	degraded    = look{"bad", "▼", "degraded"}
	held        = look{"warn", "!", "held"}
	paused      = look{"warn", "‖", "paused"}
	leaving     = look{"plain", "→", "leaving"}
	dropped     = look{"faint", "–", "dropped"}
	unknown     = look{"plain", "?", "unknown"}

	legend = []look{written, progressing, waiting, degraded, failed, held, paused, leaving, dropped}
)

func lookOf(row inspect.Row) look {
	switch {
	case row.State == inspect.Written && row.Health == argo.Degraded:
		return degraded
	case row.State == inspect.Writing, row.State == inspect.Written && row.Health == argo.Progressing:
		return progressing
	}
	for _, l := range legend {
		if l.Word == string(row.State) {
			return l
		}
	}
	return unknown
}

func healthLook(health string) look {
	looks := map[string]look{
		argo.Healthy: written, argo.Progressing: progressing, argo.Degraded: failed, argo.Suspended: paused,
	}
	l := cmp.Or(looks[health], unknown)
	l.Word = health
	return l
}
