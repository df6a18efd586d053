package writer

import (
	"context"
	"maps"
	"net/url"
	"runtime"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/history"
	"github.com/deltaset/deltaset/internal/inspect"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/subject"
)

// lookupsPerLock is how much a question looks up before it lets events have the lock.
const lookupsPerLock = 100

// An answerer holds the writer's lock, but for moments in between. So its answer need not be of one instant.
type answerer struct {
	*writer
	lookups int
}

func (a *answerer) makeWay() {
	if a.lookups++; a.lookups%lookupsPerLock == 0 {
		a.mu.Unlock()
		runtime.Gosched()
		a.mu.Lock()
	}
}

func (w *writer) answer(_ context.Context, question inspect.Question) inspect.Answer {
	if question.Topic == inspect.AboutQuota {
		return w.Metrics.Spending.Answer(w.Clock.Now())
	}
	answer, rowless := (&answerer{writer: w}).lookUp(question)
	about := subject.Parse(question.Subject)
	for _, app := range rowless {
		isListed := question.Subject == "" && strings.Contains(app.Name, strings.ToLower(question.Filter))
		if isListed || question.Subject != "" && about.Matches(app.set, app.key, app.origin) {
			app.From = app.origin.Sources()
			answer.Rows = append(answer.Rows, app.Row)
		}
	}
	slices.SortFunc(answer.Rows, func(a, b inspect.Row) int { return a.Compare(b.Place) })
	answer.Total, answer.Rows = len(answer.Rows), inspect.Page(answer.Rows, question.Offset, question.Limit)
	return answer
}

// A rowlessApplication is one that a set owns, and no longer gives.
type rowlessApplication struct {
	inspect.Row
	set    *argo.Set
	key    desired.Key
	origin desired.Origin
}

func (a *answerer) lookUp(question inspect.Question) (answer inspect.Answer, rowless []rowlessApplication) {
	a.mu.Lock()
	defer a.mu.Unlock()
	sets := map[string]*setState{}
	for _, s := range slices.Collect(maps.Values(a.byName)) {
		name := s.rules.Set.Key()
		if question.Set != "" && question.Set != name {
			continue
		}
		sets[name], answer.Sets = s, append(answer.Sets, a.status(s))
		if a.makeWay(); question.Subject != "" || question.Show == inspect.ShowLeaving {
			rowless = a.appendRowless(rowless, s)
		}
	}
	for _, ref := range question.Applications {
		described := inspect.Application{State: inspect.Unknown}
		if s := sets[ref.Set]; s != nil {
			described = a.application(s, ref.Key)
			progress := argo.FindCondition(s.conditions, argo.RolloutProgressing)
			if question.Subject != "" && described.Rollout != "" && progress.Status == "True" {
				described.Rollout += "\n" + progress.Message
			}
		}
		answer.Applications = append(answer.Applications, described)
		a.makeWay()
	}
	return answer, rowless
}

func (a *answerer) status(s *setState) inspect.Set {
	concerns := a.concerns(s)
	status := inspect.Set{
		Name: s.rules.Set.Key(), Applications: a.countOwned(s), Concerns: concerns,
		Health: healthOf(s.conditions, concerns).Status,
	}
	if s.rollout != nil {
		status.Steps = s.rollout.Steps()
	}
	return status
}

func (a *answerer) appendRowless(found []rowlessApplication, s *setState) []rowlessApplication {
	for _, t := range slices.Collect(maps.Values(a.targets)) {
		for name := range t.ownedBy(s.rules.Set) {
			if key := (desired.Key{Target: t.name, Name: name}); !s.ledger.Wants(key) {
				app := rowlessApplication{set: s.rules.Set, key: key}
				app.Set, app.Name, app.Application = app.set.Key(), key.String(), a.application(s, key)
				if record := s.ledger.Entries[key].Record; record != nil {
					app.Key, app.origin = record.Row, record.Origin
				}
				found = append(found, app)
			}
			a.makeWay()
		}
	}
	return found
}

func (a *answerer) application(s *setState, key desired.Key) (app inspect.Application) {
	var live *plan.Live
	set, entry := s.rules.Set, s.ledger.Entries[key]
	if t := a.targetOf(s, key); t != nil {
		live = t.ownedBy(set)[key.Name]
	}
	if entry.Record != nil {
		app.Cause, app.Version = history.CauseOf(entry.Record), entry.Sequence
	}
	if live != nil {
		app.Sync, app.Health = live.Status.Sync.Status, live.Status.Health.Status
	}
	if page := a.Inputs.ArgoURL(); page != "" && live != nil && key.Target == "" {
		app.InArgoCD = page + "/applications/" + url.PathEscape(set.Namespace) + "/" + url.PathEscape(key.Name)
	}
	if s.rollout != nil {
		app.Rollout = s.rollout.Describe(key)
	}
	app.State, app.Frozen = a.stateOf(s, key, live)
	return app
}

// stateOf also says what keeps the writer from an Application, if anything. live is nil unless the set owns it.
func (a *answerer) stateOf(s *setState, key desired.Key, live *plan.Live) (inspect.State, string) {
	failure, failed := s.failures[key]
	switch unreachable, entry := a.whyUnreachable(s, key.Target), s.ledger.Entries[key]; {
	case plan.Paused(&s.rules.Set.ObjectMeta):
		return inspect.Paused, plan.SetPaused.Words()
	case unreachable != nil:
		return inspect.Failed, unreachable.Error()
	case failed:
		return inspect.Failed, failure.err.Error()
	case a.DryRun && s.differences[key] != nil:
		return inspect.Paused, "this is a dry run, which would " + s.differences[key].action + " it"
	case live != nil && entry.Record == nil && !s.ledger.Complete(s.rules.Set) && !s.ledger.Departs(key):
		return inspect.Waiting, "no row gives it so far, and it stays while rows are unknown"
	case live != nil && !s.ledger.Wants(key):
		decision := a.decide(s, a.describe(s, key, live))
		if decision.Action == plan.Held {
			return inspect.Held, decision.Words()
		}
		return inspect.Leaving, decision.Words()
	case s.notices[key] != "":
		return inspect.Paused, "it is among the Applications that are " + s.notices[key]
	case live != nil && plan.Paused(&live.ObjectMeta):
		return inspect.Paused, plan.ApplicationPaused.Words()
	case live != nil && live.Terminating():
		return inspect.Waiting, plan.Terminating.Words()
	case live == nil || s.unwritten[key.Target][key.Name]:
		return inspect.Writing, ""
	case !s.rules.MayUpdate:
		return inspect.Written, plan.PolicyForbids + "updates"
	}
	return inspect.Written, ""
}
