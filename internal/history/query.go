package history

import (
	"strings"
	"time"
)

// A Query chooses entries. An entry must meet every condition that is given.
type Query struct {
	// Set is [NAMESPACE/]NAME, and Application is [NAMESPACE/][TARGET:]NAME.
	Set, Application string
	Since            time.Time
	Deleted          bool
}

// Name returns the bare name of the Application that is asked for.
func (q Query) Name() string { return q.Application[strings.LastIndexAny(q.Application, "/:")+1:] }

// Matches reports whether the query chooses an entry.
func (q Query) Matches(e Entry) bool {
	namespace, set, _ := strings.Cut(e.Set, "/")
	app := strings.TrimPrefix(q.Application, namespace+"/")
	return (q.Set == "" || q.Set == e.Set || q.Set == set) &&
		(q.Application == "" || app == e.Application || strings.HasSuffix(e.Application, ":"+app)) &&
		!e.Time.Before(q.Since) && (!q.Deleted || e.Action == Deleted)
}
