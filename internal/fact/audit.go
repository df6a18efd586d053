package fact

import "time"

// An Audit is what came of holding a commit to its project's policy for signatures.
type Audit struct {
	// Err is nil if the commit passes.
	Err error
	// Skipped says that a local folder stands in for the repository, so that there is no commit to verify.
	Skipped bool

	// Commits are those whose signatures were verified, by id: the commit itself, or all its history.
	// They need no second look while the keyring has the digest Keyring, until something Expires.
	Commits map[[20]byte]*AuditedCommit
	Keyring [32]byte
	Expires time.Time
}

// An AuditedCommit is a commit's place in the history, and what its signature is worth.
type AuditedCommit struct {
	Parents [][20]byte
	// KeyID is that of the key or subkey which signed, and PrimaryKeyID that of the key to which it belongs.
	KeyID, PrimaryKeyID uint64
	// Err says why the signature is not good, whichever keys a project allows.
	Err error
	// IsSeal says that the commit is well signed, and vouches for all that came before it.
	IsSeal bool
}
