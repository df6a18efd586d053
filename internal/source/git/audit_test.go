package git

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp/packet"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/testing/gittest"
)

// A signedRepo starts with a policy and a keyring that both have its key.
type signedRepo struct {
	*testing.T
	*gittest.Repo
	key    *gittest.Key
	policy argo.SignaturePolicy
	ring   map[string]string
	now    time.Time
}

func newSignedRepo(t *testing.T, mode string) *signedRepo {
	t.Parallel()
	r := &signedRepo{T: t, Repo: gittest.NewServer(t).NewRepo("repo"), ring: map[string]string{}, now: time.Now()}
	r.policy.Mode = mode
	r.key = r.allow(gittest.NewKey(t, 2*time.Hour))
	return r
}

func (r *signedRepo) know(key *gittest.Key) *gittest.Key {
	r.ring[key.ID()] = key.Public()
	return key
}

func (r *signedRepo) allow(key *gittest.Key) *gittest.Key {
	r.policy.Keys = append(r.policy.Keys, key.ID())
	return r.know(key)
}

// push makes a commit, which is unsigned if key is nil.
func (r *signedRepo) push(key *gittest.Key, message string) string {
	r.Git("commit", "--allow-empty", "--message="+message)
	if key == nil {
		return r.Git("rev-parse", "HEAD")
	}
	return r.Sign(key)
}

func (r *signedRepo) read(revision string, previous *fact.Snapshot) *fact.Snapshot {
	auditor := newAuditor(&r.policy, r.ring, r.now)
	snapshot, err := NewReader(&http.Transport{}).Read(r.Context(), r.URL, revision, Auth{}, previous, auditor)
	require.NoError(r, err)
	return snapshot
}

func requireVerdict(t *testing.T, want string, snapshot *fact.Snapshot) {
	t.Helper()
	if want == "" {
		require.NoError(t, snapshot.Audit.Err)
	} else {
		require.ErrorContains(t, snapshot.Audit.Err, want)
	}
}

func (r *signedRepo) addSubkey() (id string) {
	require.NoError(r, r.key.AddSigningSubkey(&r.key.Config))
	return r.know(r.key).Subkeys[1].PublicKey.KeyIdString()
}

func (r *signedRepo) replace(old, text string) {
	r.Rewrite(func(commit string) string { return strings.ReplaceAll(commit, old, text) })
}

func TestSignatureOfTheHead(t *testing.T) {
	for name, c := range map[string]struct {
		before, after func(*signedRepo)
		fault         string
	}{
		"good":                     {},
		"a fingerprint":            {after: func(r *signedRepo) { r.policy.Keys = []string{fmt.Sprintf("%X", r.key.PrimaryKey.Fingerprint)} }},
		"a signer's clock ahead":   {before: func(r *signedRepo) { r.key.Config.Time = func() time.Time { return r.now.Add(time.Minute) } }},
		"a listed subkey":          {before: func(r *signedRepo) { r.policy.Keys = []string{r.addSubkey()} }},
		"another key is malformed": {after: func(r *signedRepo) { r.ring["0123456789ABCDEF"] = "?" }},

		"unsigned":               {after: func(r *signedRepo) { r.push(nil, "next") }, fault: "is not signed"},
		"changed since":          {after: func(r *signedRepo) { r.replace("\n\nsigned", "\n\nforged") }, fault: "does not match"},
		"with a header added":    {after: func(r *signedRepo) { r.replace("\n\nsigned", "\nextra header\n\nsigned") }, fault: "does not match"},
		"signed with SSH":        {after: func(r *signedRepo) { r.replace("PGP SIGNATURE", "SSH SIGNATURE") }, fault: "one OpenPGP signature"},
		"signed twice":           {after: func(r *signedRepo) { r.Sign(r.key) }, fault: "one OpenPGP signature"},
		"not listed":             {after: func(r *signedRepo) { r.policy.Keys = nil }, fault: "which the project does not list"},
		"a subkey of the listed": {before: func(r *signedRepo) { r.addSubkey() }, fault: "does not list the subkey"},
		"not in the keyring":     {after: func(r *signedRepo) { r.ring = nil }, fault: "not in the ConfigMap argocd-gpg-keys-cm"},
		"under another name":     {after: func(r *signedRepo) { r.ring = map[string]string{"key.asc": r.key.Public()} }, fault: "not in the ConfigMap"},
		"a malformed key":        {after: func(r *signedRepo) { r.ring[r.key.ID()] = "?" }, fault: "does not parse"},
		"an expired key":         {after: func(r *signedRepo) { r.now = r.now.Add(2 * time.Hour) }, fault: "which has expired"},
		"an expired signature":   {before: func(r *signedRepo) { r.key.Config.SigLifetimeSecs = 60 }, fault: "signature that has expired"},
		"a revoked key": {fault: "is revoked", after: func(r *signedRepo) {
			require.NoError(r, r.key.RevokeKey(packet.KeyRetired, "", &r.key.Config))
			r.know(r.key)
		}},
		"a revoked subkey": {fault: "is revoked", before: func(r *signedRepo) { r.policy.Keys = []string{r.addSubkey()} }, after: func(r *signedRepo) {
			require.NoError(r, r.key.RevokeSubkey(&r.key.Subkeys[1], packet.KeyRetired, "", &r.key.Config))
			r.know(r.key)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newSignedRepo(t, argo.VerifyHead)
			r.push(nil, "the history does not count")
			if c.before != nil {
				c.before(r)
			}
			r.push(r.key, "signed")
			if c.after != nil {
				c.after(r)
			}
			snapshot := r.read("HEAD", nil)
			requireVerdict(t, c.fault, snapshot)
			if c.fault != "" {
				requireVerdict(t, snapshot.Commit, snapshot)
			}
			require.Len(t, r.TakeFetches(), 1)
		})
	}
}

func TestATagStandsForItsCommit(t *testing.T) {
	r := newSignedRepo(t, argo.VerifyHead)
	r.push(nil, "unsigned")
	r.Git("tag", "--message=release", "v1")
	r.push(r.key, "signed")
	r.Git("tag", "--message=release", "v2")
	requireVerdict(t, "is not signed", r.read("v1", nil))
	requireVerdict(t, "", r.read("v2", nil))
}

func TestSignaturesOfTheHistory(t *testing.T) {
	const seal = "accept the past\n\nargocd-GPG-seal: audited"
	// mergeAfterSeal returns the commit on which a branch began that is merged after a seal.
	mergeAfterSeal := func(r *signedRepo, key *gittest.Key) string {
		r.push(nil, "first")
		fork := r.push(key, "fork")
		side := r.push(r.key, "side")
		r.Git("reset", "--hard", fork)
		r.push(r.key, seal)
		r.Git("merge", "--no-edit", side)
		r.Sign(r.key)
		return fork
	}
	// Each returns the commit that fails, if any. A signed one is pushed on top.
	for name, history := range map[string]func(r *signedRepo) (fails string){
		"all signed":                func(r *signedRepo) string { r.push(r.key, "first"); return "" },
		"an unsigned root":          func(r *signedRepo) string { return r.push(nil, "first") },
		"sealed":                    func(r *signedRepo) string { r.push(nil, "first"); r.push(r.key, seal); return "" },
		"an unsigned seal":          func(r *signedRepo) string { r.push(r.key, "first"); return r.push(nil, seal) },
		"sealed by another":         func(r *signedRepo) string { return r.push(r.know(gittest.NewKey(r, 0)), seal) },
		"unsigned after a seal":     func(r *signedRepo) string { r.push(r.key, seal); return r.push(nil, "later") },
		"a branch from a signed":    func(r *signedRepo) string { mergeAfterSeal(r, r.key); return "" },
		"a branch from an unsigned": func(r *signedRepo) string { return mergeAfterSeal(r, nil) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newSignedRepo(t, argo.VerifyHistory)
			fails := history(r)
			r.push(r.key, "head")
			snapshot := r.read("HEAD", nil)
			requireVerdict(t, fails, snapshot)

			r.push(r.key, seal)
			requireVerdict(t, "", r.read("HEAD", snapshot))
		})
	}
}

func TestAuditFollowsTheChange(t *testing.T) {
	r := newSignedRepo(t, argo.VerifyHistory)
	root := r.push(r.key, "first")
	r.push(r.key, "second")
	first := r.read("HEAD", nil)
	require.Len(t, r.TakeFetches(), 2, "the tree, and the history")
	require.Equal(t, first, r.read("HEAD", first))
	require.Empty(t, r.TakeFetches())

	r.push(r.key, "third")
	r.push(r.key, "fourth")
	pushed := r.read("HEAD", first)
	requireVerdict(t, "", pushed)
	require.Len(t, r.TakeFetches(), 1)
	for id, commit := range first.Audit.Commits {
		require.Same(t, commit, pushed.Audit.Commits[id], "it is not verified again")
	}
	require.Equal(t, r.read("HEAD", nil), pushed)

	r.Git("reset", "--hard", root)
	rewound := r.read("HEAD", pushed)
	require.Len(t, rewound.Audit.Commits, 1)

	r.now = r.now.Add(2 * time.Hour)
	expired := r.read("HEAD", rewound)
	requireVerdict(t, "has expired", expired)
	r.ring = nil
	requireVerdict(t, "not in the ConfigMap", r.read("HEAD", expired))

	lifted, err := NewReader(&http.Transport{}).Read(t.Context(), r.URL, "HEAD", Auth{}, expired, nil)
	require.NoError(t, err)
	require.Nil(t, lifted.Audit)
}

func TestHistoryOfACommitThatNoRefNames(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, r *repo) {
		r.commit(files{"a": "1"})
		pinned := r.commit(files{"a": "2"})
		r.commit(files{"a": "3"})
		unaudited := r.read(pinned, nil)
		auditor := newAuditor(&argo.SignaturePolicy{Mode: argo.VerifyHistory}, nil, time.Now())
		snapshot, err := r.reader.Read(t.Context(), r.url, pinned, Auth{}, unaudited, auditor)
		require.NoError(t, err)
		require.Len(t, snapshot.Audit.Commits, 2)
	})
}
