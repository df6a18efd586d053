package workspace

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/worker"
)

// Under waitForCheck the controller keeps a preview at the last commit that passed, which only it remembers.
// A command finds that commit in the queue or in the Application, and evaluates the set again as of it.

type pullID struct {
	repo   fact.Repo
	number int
}

// Waits reports whether a row's pull request has no commit that is known to have passed waitForCheck.
func Waits(origin desired.Origin) bool { return origin.Pull.Number != 0 && origin.Pull.Head == "" }

// NewestCommit returns the head of a pull request as the last Evaluate read it, or "".
func (w *Workspace) NewestCommit(pull desired.Pull) string {
	list, _ := w.observed.get(fact.Pulls{Repo: pull.Repo.Get()}).(fact.PullList)
	if i, open := list.Find(pull.Number); open {
		return list.Open[i].Head
	}
	return ""
}

// HasNoApplication reports whether a set is known to have no Application of a name.
func (w *Workspace) HasNoApplication(ctx context.Context, set *argo.Set, key desired.Key) bool {
	if w.Cluster == nil {
		return false
	}
	apps, err := w.List(ctx, Place{key.Target, set.Namespace})
	return err == nil && apps.ByName[key.Name] == nil
}

// recallCommits evaluates a set again if it finds the commit of any preview that waits.
func (w *Workspace) recallCommits(ctx context.Context, config worker.Config, result *worker.Result) error {
	if result.Summary.Waiting == 0 {
		return nil
	}
	apps, _ := w.existingFor(ctx, result) // checkGaps reports what stays unknown
	shown := earlierHeads{heads: map[pullID]string{}, certain: map[string]bool{}}
	for _, record := range result.Records {
		if pull := record.Origin.Pull; Waits(record.Origin) {
			commit := commitIn(apps.byKey[record.Key], cmp.Or(w.inCluster[result.Set.Key()], result.Set))
			shown.add(pull, commit, commit == w.NewestCommit(pull))
		}
	}
	if w.Stored != nil {
		stored, err := w.Stored(ctx, result.Set)
		if err != nil {
			return err
		}
		for _, record := range stored {
			if now, _ := Find(*result, record.Key); Waits(now.Origin) && record.State.Wanted() {
				shown.add(record.Origin.Pull, record.Origin.Pull.Head, true)
			}
		}
	}
	if len(shown.heads) == 0 {
		return nil
	}
	config.Sources = slices.Clone(config.Sources)
	for i, from := range config.Sources {
		shown.Source = from
		config.Sources[i] = shown
	}
	again, err := worker.Evaluate(ctx, config, []*argo.Set{result.Set}, nil)
	if err == nil && again[0].Summary.ProblemCount <= result.Summary.ProblemCount { // or an id was another repository's
		*result = again[0]
	}
	return err
}

var commitID = regexp.MustCompile(`\b[0-9a-f]{40}\b`)

// commitIn returns the only commit id that an Application has and its set does not spell out, or "".
func commitIn(live *plan.Live, set *argo.Set) string {
	if live == nil {
		return ""
	}
	spec, _ := json.Marshal(set.Spec) // it was decoded from JSON
	if !strings.Contains(string(spec), "head_sha") {
		return ""
	}
	ids := commitID.FindAllString(fmt.Sprint(string(live.Spec.Raw), live.Labels, live.Annotations), -1)
	ids = slices.DeleteFunc(ids, func(id string) bool { return strings.Contains(string(spec), id) })
	if ids = slices.Compact(slices.Sorted(slices.Values(ids))); len(ids) != 1 {
		return ""
	}
	return ids[0]
}

// earlierHeads makes some pull requests seem to be at an earlier commit.
type earlierHeads struct {
	source.Source
	heads map[pullID]string
	// certain has the commits that count as passed. Any other is taken only if its check has passed in that repository.
	certain map[string]bool
}

func (s earlierHeads) add(pull desired.Pull, commit string, certain bool) {
	if commit != "" {
		s.heads[pullID{pull.Repo.Get(), pull.Number}], s.certain[commit] = commit, certain || s.certain[commit]
	}
}

func (s earlierHeads) Reader(key fact.Key) *source.Reader {
	inner := s.Source.Reader(key)
	if check, isCheck := key.(fact.Check); inner != nil && isCheck && s.certain[check.Commit] {
		return &source.Reader{Read: func(context.Context, fact.Value, []string) (fact.Value, error) {
			return fact.CheckResult{Passed: true}, nil
		}}
	}
	pulls, isPulls := key.(fact.Pulls)
	if inner == nil || !isPulls {
		return inner
	}
	reader := *inner
	reader.ReadInBulk = nil
	reader.Read = func(ctx context.Context, _ fact.Value, _ []string) (fact.Value, error) {
		value, err := inner.Read(ctx, nil, nil)
		if err != nil {
			return nil, err
		}
		list := value.(fact.PullList)
		list.Open = slices.Clone(list.Open)
		for i, pull := range list.Open {
			if head := s.heads[pullID{pulls.Repo, pull.Number}]; head != "" {
				list.Open[i] = new(*pull)
				list.Open[i].Head = head
			}
		}
		return list, nil
	}
	return &reader
}

// checkGaps finds the pull requests that may have a preview at a commit which is not known.
func (w *Workspace) checkGaps(ctx context.Context, result *worker.Result) []gap {
	if result.Summary.Waiting == 0 {
		return nil
	}
	apps, _ := w.existingFor(ctx, result) // where they cannot be listed, any of them may exist
	var pulls []string
	for _, record := range result.Records {
		mayExist := apps.byKey == nil || apps.byKey[record.Key] != nil || len(apps.ungiven) > 0 // as under a former name
		switch {
		case record.State != desired.Keep || !mayExist:
		case Waits(record.Origin):
			pulls = append(pulls, record.Origin.Pull.String())
		default: // an origin names one pull request, and none that a merge brought in
			pulls = append(pulls, record.String())
		}
	}
	if len(pulls) == 0 {
		return nil
	}
	harms, cure := someRows, "run this again once the check has passed"
	if w.isUnchanged(result.Set) && !w.readsCheckout(result) {
		harms = noneKnown
	}
	if apps.byKey == nil {
		cure += ", or with --kubeconfig, which shows the previews"
	}
	const named = 5
	pulls = slices.Compact(slices.Sorted(slices.Values(pulls)))
	if len(pulls) > named {
		pulls = append(pulls[:named], fmt.Sprintf("and %d more", len(pulls)-named))
	}
	return []gap{gapf(harms, "waitForCheck has not passed for %s, so any preview there stays at an earlier commit, "+
		"which is not known; %s", strings.Join(pulls, ", "), cure)}
}
