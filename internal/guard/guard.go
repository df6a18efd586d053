// Package guard keeps a panic over one set, fact or event from ending the process.
package guard

import "fmt"

// Run returns what do returns or, if it panics, an error.
func Run(do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a bug in deltaset stopped this; please report it: %v", cause)
		}
	}()
	return do()
}
