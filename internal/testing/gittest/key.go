package gittest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
	"github.com/stretchr/testify/require"
)

// A Key is an OpenPGP key. Its Config serves for making it and for signing.
type Key struct {
	*openpgp.Entity
	Config packet.Config
	t      testing.TB
}

// NewKey returns a key that was made an hour ago. With a lifetime of zero it never expires.
func NewKey(t testing.TB, lifetime time.Duration) *Key {
	made := time.Now().Add(-time.Hour)
	k := &Key{t: t, Config: packet.Config{
		Algorithm: packet.PubKeyAlgoEdDSA, KeyLifetimeSecs: uint32(lifetime.Seconds()),
		Time: func() time.Time { return made },
	}}
	var err error
	k.Entity, err = openpgp.NewEntity("test", "", "test@example.com", &k.Config)
	require.NoError(t, err)
	return k
}

// ID is that of the primary key, as Argo CD writes it.
func (k *Key) ID() string { return k.PrimaryKey.KeyIdString() }

// Public is the key as `gpg --armor --export` prints it.
func (k *Key) Public() string {
	var text strings.Builder
	armored, err := armor.Encode(&text, openpgp.PublicKeyType, nil)
	require.NoError(k.t, err)
	require.NoError(k.t, k.Serialize(armored))
	require.NoError(k.t, armored.Close())
	return text.String()
}

// KeysMap returns the manifest of Argo CD's ConfigMap with some keys.
func KeysMap(keys ...*Key) string {
	var entries string
	for _, key := range keys {
		entries += fmt.Sprintf("%q: %q, ", key.ID(), key.Public())
	}
	return "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-gpg-keys-cm}, data: {" + entries + "}}"
}

// Sign replaces the last commit by one that is signed, and returns its id.
func (r *Repo) Sign(key *Key) string {
	return r.Rewrite(func(commit string) string {
		var signature strings.Builder
		require.NoError(key.t, openpgp.ArmoredDetachSign(&signature, key.Entity, strings.NewReader(commit), &key.Config))
		header := "\ngpgsig " + strings.ReplaceAll(signature.String(), "\n", "\n ")
		return strings.Replace(commit, "\n\n", header+"\n\n", 1)
	})
}

// Rewrite replaces the last commit by an edited copy of its encoding, and returns the new id.
func (r *Repo) Rewrite(edit func(commit string) string) string {
	id := r.gitWithInput(edit(r.Git("cat-file", "commit", "HEAD")+"\n"), "hash-object", "-t", "commit", "-w", "--stdin")
	r.Git("update-ref", "HEAD", id)
	return id
}
