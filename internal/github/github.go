// Package github keeps the type that worker.Config.GitHub was released with. The source is in internal/source/github.
package github

// Pool holds nothing. No program outside this module could make one that worked.
type Pool struct{}
