// Package guard keeps a panic over one set, fact or event from ending the process.
package guard

import (
	"fmt"
	"runtime/debug"

	"github.com/rs/zerolog"
)

// Run returns what do returns or, if it panics, an error. The stack goes to the log: the error may go to a status.
func Run(log zerolog.Logger, do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a bug in deltaset stopped this; please report it: %v", cause)
			log.Error().Err(err).Bytes("stack", debug.Stack()).Msg("recovered from a panic")
		}
	}()
	return do()
}
