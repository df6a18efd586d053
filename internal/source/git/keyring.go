package git

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	pgperrors "github.com/ProtonMail/go-crypto/openpgp/errors"
	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"github.com/deltaset/deltaset/internal/inputs"
)

// keyName is the form of the entries that Argo CD imports.
var keyName = regexp.MustCompile(`^[0-9A-Fa-f]{16}$`)

// A keyring is the public keys of Argo CD's ConfigMap. One that does not parse fails only what it signed.
type keyring struct {
	keys openpgp.EntityList
	// unreadable says, by the name of the entry, why it is not among keys.
	unreadable map[string]error
}

func digestOf(entries map[string]string) [32]byte {
	return sha256.Sum256(fmt.Appendf(nil, "%q", entries))
}

func readKeyring(entries map[string]string) *keyring {
	ring := &keyring{unreadable: map[string]error{}}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if !keyName.MatchString(name) {
			continue
		}
		keys, err := openpgp.ReadArmoredKeyRing(strings.NewReader(entries[name]))
		ring.keys, ring.unreadable[strings.ToUpper(name)] = append(ring.keys, keys...), err
	}
	return ring
}

// A signer is the key of a good signature.
type signer struct {
	keyID, primaryKeyID uint64
	// expires is when the signature or a key that it rests on does, or zero for never.
	expires time.Time
}

var (
	errUnsigned     = errors.New("is not signed; sign it with a key that the project lists")
	errNotOpenPGP   = errors.New("does not have exactly one OpenPGP signature; sign it with gpg, not with SSH or X.509")
	errBadSignature = errors.New("has a signature that does not match it; find out who changed it, and sign it again")
)

// verify returns who signed a text. Its errors go on from "the commit".
// Like gpg, it asks whether a key is valid now, not whether it was when it signed.
func (r *keyring) verify(text io.Reader, armored string, now time.Time) (signer, error) {
	if armored == "" {
		return signer{}, errUnsigned
	}
	signature, encoded := decodeSignature(armored)
	if signature == nil {
		return signer{}, errNotOpenPGP
	}
	if signature.CreationTime.After(now) {
		now = signature.CreationTime // the signer's clock is ahead, which the library would take for an expiry
	}
	id := *signature.IssuerKeyId
	config := &packet.Config{Time: func() time.Time { return now }}
	entity, err := openpgp.CheckDetachedSignature(r.keys, text, strings.NewReader(encoded), config)
	if err != nil {
		return signer{}, r.explain(err, fmt.Sprintf("%016X", id))
	}
	found := signer{keyID: id, primaryKeyID: entity.PrimaryKey.KeyId}
	found.expires = end(signature.CreationTime, signature.SigLifetimeSecs)
	own := openpgp.EntityList{entity}
	for _, key := range slices.Concat(own.KeysById(id), own.KeysById(found.primaryKeyID)) {
		binding := key.SelfSignature
		found.expires = earlier(found.expires, end(key.PublicKey.CreationTime, binding.KeyLifetimeSecs))
		found.expires = earlier(found.expires, end(binding.CreationTime, binding.SigLifetimeSecs))
	}
	return found, nil
}

// decodeSignature returns nil unless there is one signature and no more, as git demands.
func decodeSignature(armored string) (signature *packet.Signature, encoded string) {
	block, err := armor.Decode(strings.NewReader(armored))
	if err != nil || block.Type != openpgp.SignatureType || strings.Count(armored, "-----BEGIN ") > 1 {
		return nil, ""
	}
	body, err := io.ReadAll(block.Body)
	rest := strings.NewReader(string(body))
	first, readErr := packet.Read(rest)
	signature, _ = first.(*packet.Signature)
	if err != nil || readErr != nil || signature == nil || signature.IssuerKeyId == nil || rest.Len() > 0 {
		return nil, ""
	}
	return signature, string(body)
}

func (r *keyring) explain(err error, id string) error {
	const keys = "the ConfigMap " + inputs.GPGKeysMap
	switch {
	case errors.Is(err, pgperrors.ErrUnknownIssuer) && r.unreadable[id] != nil:
		return fmt.Errorf("is signed by the key %s, whose entry in %s does not parse (%w); "+
			"put the output of `gpg --armor --export` there", id, keys, r.unreadable[id])
	case errors.Is(err, pgperrors.ErrUnknownIssuer):
		return fmt.Errorf("is signed by the key %s, which is not in %s; "+
			"add it with `argocd gpg add`, or sign with a key that is", id, keys)
	case errors.Is(err, pgperrors.ErrKeyRevoked):
		return fmt.Errorf("is signed by the key %s, which is revoked; sign with another key", id)
	case errors.Is(err, pgperrors.ErrKeyExpired):
		return fmt.Errorf("is signed by the key %s, which has expired; extend it in %s, or sign with another key", id, keys)
	case errors.Is(err, pgperrors.ErrSignatureExpired):
		return errors.New("has a signature that has expired; sign it again")
	}
	return errBadSignature
}

func end(start time.Time, seconds *uint32) time.Time {
	if seconds == nil || *seconds == 0 {
		return time.Time{}
	}
	return start.Add(time.Duration(*seconds) * time.Second)
}

// earlier takes the zero time for never.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
