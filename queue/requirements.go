package queue

import (
	"errors"
	"fmt"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/nats-io/nats.go/jetstream"
)

// oldestServer is the first NATS with atomic batches. An older one drops the settings that it does not know, silently.
const oldestServer = "2.12.0"

// A refusal is a fault of the queue that waiting does not cure.
type refusal struct{ error }

func isRefusal(err error) bool {
	_, is := errors.AsType[refusal](err)
	return is
}

// checkServer passes a version that it cannot read, as while NATS is away. The streams' settings then decide.
func checkServer(version string) error {
	if found, err := semver.NewVersion(version); err == nil && found.LessThan(semver.MustParse(oldestServer)) {
		return refusal{fmt.Errorf("the NATS server has version %s, and deltaset needs %s or later; upgrade it",
			version, oldestServer)}
	}
	return nil
}

// checkSettings refuses a stream that lacks what fencing and batches rest on.
func checkSettings(found, want jetstream.StreamConfig) error {
	var lacking []string
	if found.Metadata[identityKey] == "" {
		lacking = append(lacking, "metadata")
	}
	if want.AllowAtomicPublish && !found.AllowAtomicPublish {
		lacking = append(lacking, "allow_atomic")
	}
	if want.FirstSeq > 0 && found.FirstSeq == 0 {
		lacking = append(lacking, "first_seq")
	}
	if want.MaxMsgsPerSubject > 0 && found.MaxMsgsPerSubject != want.MaxMsgsPerSubject {
		lacking = append(lacking, fmt.Sprint("max_msgs_per_subject=", want.MaxMsgsPerSubject))
	}
	if len(lacking) == 0 {
		return nil
	}
	return refusal{fmt.Errorf("it lacks %s; see that every NATS server has version %s or later, "+
		"and delete the stream, which deltaset makes again without changing an Application",
		strings.Join(lacking, ", "), oldestServer)}
}
