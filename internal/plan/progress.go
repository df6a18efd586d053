package plan

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/argo"
)

// A digest stands for values that are only ever compared. Zero is none. Digests are stored in operations and in the
// sets' status, so the way in which they are made must not change.
type digest uint64

func digestOf(values ...any) digest {
	hash := fnv.New64a()
	_ = json.NewEncoder(hash).Encode(values) // all were decoded from JSON
	return digest(hash.Sum64())
}

func (d digest) String() string { return fmt.Sprintf("%016x", uint64(d)) }

// sourcesDigest is zero for no sources.
func sourcesDigest(spec argo.Spec) digest {
	var sources []argo.Source
	for _, source := range spec.SyncedSources() {
		if source != (argo.Source{}) {
			sources = append(sources, withoutNulls(source.Normalized()))
		}
	}
	if sources == nil {
		return 0
	}
	return digestOf(sources)
}

// withoutNulls returns a source as a status has it: Argo CD writes that by merge patch, which drops Helm's nulls.
func withoutNulls(source argo.Source) argo.Source {
	helm, null := source.Helm, []byte("null")
	if helm == nil || helm.ValuesObject == nil || !bytes.Contains(helm.ValuesObject.Raw, null) {
		return source
	}
	values, err := jsonpatch.MergePatch([]byte("{}"), helm.ValuesObject.Raw)
	if err == nil && bytes.Count(values, null) < bytes.Count(helm.ValuesObject.Raw, null) {
		source.Helm = new(*helm)
		source.Helm.ValuesObject = &argo.JSON{Raw: values}
	}
	return source
}

// comparisonDigest covers what the application controller notes in status.sync.comparedTo.
func comparisonDigest(spec argo.Spec) digest {
	return digestOf(sourcesDigest(spec), spec.Destination, argo.Spec{IgnoreDifferences: spec.IgnoreDifferences})
}

// ReportedStatus is an Application's status as the application controller writes it, less what deltaset never reads.
type ReportedStatus struct {
	Sync struct {
		Status     string    `json:"status"`
		ComparedTo argo.Spec `json:"comparedTo"`
		revisions
	} `json:"sync"`
	Health struct {
		Status string `json:"status"`
	} `json:"health"`
	Resources      Resources `json:"resources"`
	OperationState *struct {
		Operation  Operation   `json:"operation"`
		Phase      string      `json:"phase"`
		Message    string      `json:"message"`
		StartedAt  metav1.Time `json:"startedAt"`
		SyncResult *struct {
			Source  *argo.Source  `json:"source"`
			Sources []argo.Source `json:"sources"`
			revisions
		} `json:"syncResult"`
	} `json:"operationState"`
	Conditions []struct {
		Type    string `json:"type"`
		Message string `json:"message"`
	} `json:"conditions"`
}

type revisions struct {
	Revision  string   `json:"revision,omitempty"`
	Revisions []string `json:"revisions,omitempty"`
}

func (r revisions) all() []string {
	if len(r.Revisions) == 0 && r.Revision != "" {
		return []string{r.Revision}
	}
	return r.Revisions
}

// An Operation is a request for a sync, as far as deltaset reads it.
type Operation struct {
	Info []operationInfo `json:"info"`
	Sync struct {
		DryRun    bool       `json:"dryRun"`
		Resources []struct{} `json:"resources"`
	} `json:"sync"`
}

type operationInfo struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// changeInfo names the item of an operation's info that has the digest of the change for which deltaset started it.
const changeInfo = "Change"

// change is zero for an operation that something else started.
func (o *Operation) change() (change digest) {
	if i := slices.IndexFunc(o.Info, func(info operationInfo) bool { return info.Name == changeInfo }); i >= 0 {
		_, _ = fmt.Sscanf(o.Info[i].Value, "%x", (*uint64)(&change))
	}
	return change
}

// progress is what a rollout reads of an Application's status. It is small, since every Application has one.
type progress struct {
	revisions  []string
	comparedTo digest
	// message says why the Application cannot be compared, or else why its last sync is not done.
	message string
	// requested says that it has an operation, which is for requestedChange if deltaset wrote it.
	requested       bool
	requestedChange digest
	last            lastSync
}

// A lastSync is status.operationState.
type lastSync struct {
	// id tells it from the next. change is zero unless deltaset started it.
	id, change digest
	// sources and revisions are those of its result. They are zero if it has none, or did not sync everything.
	sources, revisions digest
	startedAt          int64
	running, failed    bool
}

// maxCauseBytes bounds a message of the application controller that a set's status repeats.
const maxCauseBytes = 300

// SetStatus gives a new Live its status, and its operation if that is not nil.
func (l *Live) SetStatus(status *ReportedStatus, operation *Operation) {
	l.Status.Sync.Status, l.Status.Health.Status = status.Sync.Status, status.Health.Status
	l.Status.Resources = status.Resources
	p := progress{revisions: status.Sync.all(), requested: operation != nil}
	if status.Sync.ComparedTo.Destination != (argo.Destination{}) {
		p.comparedTo = comparisonDigest(status.Sync.ComparedTo)
	}
	if operation != nil {
		p.requestedChange = operation.change()
	}
	if state := status.OperationState; state != nil {
		// People end a sync that hangs by removing the operation, and Argo CD then leaves its phase as it was.
		unfinished := state.Phase == "Running" || state.Phase == "Terminating"
		p.last = lastSync{
			change: state.Operation.change(), startedAt: state.StartedAt.Unix(), running: unfinished && p.requested,
			failed: state.Phase == "Failed" || state.Phase == "Error" || unfinished && !p.requested,
		}
		p.last.id = digestOf(p.last.startedAt, p.last.change)
		if result, asked := state.SyncResult, state.Operation.Sync; result != nil && !asked.DryRun && asked.Resources == nil {
			p.last.sources = sourcesDigest(argo.Spec{Source: result.Source, Sources: result.Sources})
			p.last.revisions = digestOf(result.all())
		}
		if p.last.running || p.last.failed {
			p.message = state.Message
		}
	}
	for _, condition := range status.Conditions {
		if slices.Contains([]string{"ComparisonError", "InvalidSpecError", "UnknownError"}, condition.Type) {
			p.message = condition.Message
		}
	}
	if p.message != "" {
		p.message = fmt.Sprintf("%.*s", maxCauseBytes, p.message)
	}
	l.progress = p
}

// A specSummary is what a rollout reads of an Application's spec.
type specSummary struct {
	sources, destination, comparison digest
	// refs has, for each source, the repository or chart and the branch, tag or range that it follows.
	refs []string
}

var repoPrefixes = strings.NewReplacer("https://", "", "http://", "", "ssh://", "", "oci://", "", "git@", "", ":", "/")

func summarize(live Spec) specSummary {
	spec := live.Decoded()
	s := specSummary{
		sources: sourcesDigest(spec), destination: digestOf(spec.Destination), comparison: comparisonDigest(spec),
	}
	for _, from := range spec.SyncedSources() {
		repo, ref := repoPrefixes.Replace(plainRepoURL(from.RepoURL)), cmp.Or(from.TargetRevision, "HEAD")
		s.refs = append(s.refs, fmt.Sprint(repo, " ", from.Chart, " ", from.TagPrefix, " ", ref))
	}
	return s
}
