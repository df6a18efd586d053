package git

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"
	"weak"

	"k8s.io/utils/lru"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/source"
)

type commits struct {
	reader    *Reader
	store     *inputs.Store
	tokens    Tokens
	checkouts map[string]string
	// submodules has the latest snapshot of each submodule and credential, for as long as a set holds it.
	submodules  *lru.Cache
	cloudTokens *lru.Cache
}

// New returns the source of commits. checkouts maps URLs to local folders that stand in for them, at any revision.
func New(store *inputs.Store, transport *http.Transport, tokens Tokens, checkouts map[string]string) source.Source {
	return commits{NewReader(transport), store, tokens, checkouts, lru.New(maxHints), lru.New(maxHints)}
}

func (c commits) Reader(key fact.Key) *source.Reader {
	wanted, isGit := key.(fact.Git)
	if !isGit {
		return nil
	}
	host, repo := Locate(wanted.URL)
	return &source.Reader{
		Read: func(ctx context.Context, last fact.Value, announced []string) (fact.Value, error) {
			previous, _ := last.(*fact.Snapshot)
			return c.read(ctx, wanted, previous, announced...)
		},
		Uses: func(change inputs.Change) bool {
			return c.store.AffectsRepositories(change) || wanted.Audited && c.store.AffectsSignatures(change, wanted.Project)
		},
		Final: func(value fact.Value) bool {
			return value.(*fact.Snapshot).Commit == wanted.Revision && !wanted.Audited // keys change, and expire
		},
		Topics:   source.RepoTopics(host, repo),
		Siblings: source.Topic{Host: host, Repo: repo}, // one commit can move a row from one revision to another
		ChangedBy: func(event *fact.Event, _ fact.Value) (string, bool) {
			mayBeDefault := event.IsDefaultBranch || event.DefaultUnknown && !strings.HasPrefix(event.Ref, tagPrefix)
			followed := event.Ref != "" && Follows(wanted.Revision, event.Ref, mayBeDefault)
			// The item has Read ask for that commit early, which is in vain for most tags that a version range follows.
			if followed && strings.HasPrefix(event.Ref, branchPrefix) && !event.Gone && event.ReplayOf == "" {
				return event.Commit, true
			}
			return "", followed || source.ChangesAll(event)
		},
		Lags: func(value fact.Value, event *fact.Event) bool {
			snapshot := value.(*fact.Snapshot)
			differs := event.Gone || snapshot.Tip != event.Commit && snapshot.Commit != event.Commit
			return event.Kind == "push" && differs && Follows(wanted.Revision, event.Ref, event.IsDefaultBranch)
		},
	}
}

func (commits) Topics(event *fact.Event) (topics []source.Topic) {
	if event.Forge == fact.GitHub {
		return source.EventTopics(event.Host, event)
	}
	for url := range strings.FieldsSeq(event.Clones) {
		if host, repo := Locate(url); repo != "" {
			topics = append(topics, source.Topic{Host: host, Repo: repo}, source.Topic{Host: host, RepoID: event.ID()})
		}
	}
	return topics
}

func (c commits) read(
	ctx context.Context, key fact.Git, previous *fact.Snapshot, announced ...string,
) (*fact.Snapshot, error) {
	auditor, err := c.auditorFor(key)
	if err != nil {
		return nil, err
	}
	for url, dir := range c.checkouts {
		if SameRepository(url, key.URL) {
			snapshot, err := Checkout(ctx, dir)
			if err == nil && auditor != nil {
				snapshot.Audit = &fact.Audit{Skipped: true}
			}
			return snapshot, err
		}
	}
	url, auth, err := c.access(ctx, key)
	if err != nil {
		return nil, err
	}
	if key.Superproject == "" {
		return c.reader.Read(ctx, url, key.Revision, auth, previous, auditor, announced...)
	}
	// Each commit of a submodule is a fact of its own, so the one before is not the caller's to give.
	anyCommit := key
	anyCommit.Revision = ""
	if latest, found := c.submodules.Get(anyCommit); found && previous == nil {
		previous = latest.(weak.Pointer[fact.Snapshot]).Value()
	}
	snapshot, err := c.reader.Read(ctx, url, key.Revision, auth, previous, nil)
	if err == nil {
		c.submodules.Add(anyCommit, weak.Make(snapshot))
	}
	return snapshot, err
}

// auditorFor returns nil if the repository's commits need no signature.
func (c commits) auditorFor(key fact.Git) (*auditor, error) {
	if !key.Audited {
		return nil, nil
	}
	project := c.store.Registry().Projects[key.Project]
	if project == nil {
		return nil, fmt.Errorf("project %q does not exist; create the AppProject", key.Project)
	}
	policy, err := project.SignaturePolicy(c.store.RegisteredURL(key.URL, key.Project))
	if err != nil {
		return nil, fmt.Errorf("project %q: %w", key.Project, err)
	}
	if policy == nil {
		return nil, nil
	}
	return newAuditor(policy, c.store.GPGKeys(), time.Now()), nil
}
