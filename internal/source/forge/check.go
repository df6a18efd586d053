package forge

import "github.com/deltaset/deltaset/internal/fact"

// Verdict reads a check's state, in the words of any forge. One that is neither is under way.
func Verdict(state string) (passed, failed bool) {
	switch state {
	case "success", "SUCCESSFUL", "succeeded":
		return true, false
	case "failure", "failed", "FAILED", "error", "timed_out", "startup_failure", "action_required",
		"cancelled", "canceled", "CANCELLED", "STOPPED":
		return false, true
	}
	return false, false
}

// JudgeCheck sums up a commit's results. stateOf gives a result's state, and whether it is the check that is asked for.
func JudgeCheck[T any](results []T, stateOf func(T) (state string, isAskedFor bool)) fact.CheckResult {
	var anyFailed, anyUnderWay bool
	for _, result := range results {
		if state, isAskedFor := stateOf(result); isAskedFor {
			passed, failed := Verdict(state)
			if passed {
				return fact.CheckResult{Passed: true}
			}
			anyFailed, anyUnderWay = anyFailed || failed, anyUnderWay || !failed
		}
	}
	return fact.CheckResult{Failed: anyFailed && !anyUnderWay}
}
