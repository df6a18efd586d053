package argo

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// A Brake is a set's own limit on its deletions.
type Brake struct {
	Off bool
	// Limit is a number of Applications or, with Percent, a share of the set.
	Limit   int
	Percent bool
}

// ParseBrake reads the value of BrakeAnnotation.
func ParseBrake(value string) (Brake, error) {
	text := strings.TrimSpace(value)
	if text == "off" {
		return Brake{Off: true}, nil
	}
	digits, percent := strings.CutSuffix(text, "%")
	limit, err := strconv.Atoi(strings.TrimSpace(digits))
	if err != nil || limit < 0 || percent && limit > 100 {
		return Brake{}, fmt.Errorf(`%.50q is no limit; use a number such as "3", a share such as "10%%", or "off"`, value)
	}
	return Brake{Limit: limit, Percent: percent}, nil
}

// Reports says whether the set keeps a comment on each of its pull requests.
func (s *Set) Reports() bool { return s.Annotations[ReportAnnotation] == "comment" }

// TakesFrom returns the names of the sets whose Applications this one takes where both give them.
func (s *Set) TakesFrom() []string {
	return strings.FieldsFunc(s.Annotations[TakesFromAnnotation], func(r rune) bool {
		return r == ',' || unicode.IsSpace(r)
	})
}
