package e2e

import "github.com/deltaset/deltaset/internal/testing/proctest"

const progressiveSyncs = "--enable-progressive-syncs"

// startController is all that the tests of Argo CD's own rules know of deltaset, so that they can be played
// against Argo CD's controller by replacing this file.
func (s *installation) startController(flags ...string) *proctest.Process {
	s.Helper()
	return s.serve(flags...)
}
