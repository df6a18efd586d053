package render

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
)

const maxMessageBytes = 1000

func shorten(message string) string { return strings.ToValidUTF8(prefix(message, maxMessageBytes), "") }

func (b *recordBuilder) summary() desired.Summary {
	if b.e.refusal != nil {
		return Refusal(b.e.set, b.e.refusal)
	}
	s := desired.Summary{
		Revision:   b.e.set.Revision,
		Count:      len(b.stored) - len(b.undecided),
		Known:      len(b.unknown)+len(b.unclaimed)+len(b.doubted) == 0 && b.registry != nil,
		FirstReads: b.firstReads,
		Unknown:    len(b.unknown) - b.pending,
		Waiting:    len(b.waiting),
		Rolls:      b.e.strategy().Rolls(),
		Warnings:   append(slices.Sorted(maps.Keys(b.e.warnings)), b.e.rowWarnings.first()...),
	}
	for _, warning := range inNoStep(b.unmatched) {
		s.Warnings = append(s.Warnings, warning.Error())
	}
	s.ProblemCount = s.Unknown + len(b.invalid)
	if s.ProblemCount == 0 {
		return s
	}
	for _, res := range b.unknown {
		if !isPending(res.row.err) {
			s.Problems = append(s.Problems, res.problem())
		}
	}
	s.Problems = slices.AppendSeq(s.Problems, maps.Values(b.invalid))
	worstFirst := []string{argo.GenerationError, argo.RenderError, argo.ValidationError}
	slices.SortFunc(s.Problems, func(a, b desired.Problem) int {
		byReason := slices.Index(worstFirst, a.Reason) - slices.Index(worstFirst, b.Reason)
		return cmp.Or(byReason, strings.Compare(a.Message, b.Message), a.Pull.Number-b.Pull.Number)
	})
	s.Problems = slices.Clone(s.Problems[:min(len(s.Problems), desired.MaxProblems)])
	for i, problem := range s.Problems {
		s.Problems[i].Message = shorten(problem.Message)
	}
	return s
}

// Refusal is the summary of a set that cannot be evaluated at all.
func Refusal(set *argo.Set, why error) desired.Summary {
	problems := []desired.Problem{{Reason: argo.GenerationError, Message: shorten(why.Error())}}
	return desired.Summary{Revision: set.Revision, Refused: true, Unknown: 1, Problems: problems, ProblemCount: 1}
}

var (
	missingKey = regexp.MustCompile(`^template line \d+: at <[\w.$]+>: map has no entry for key "\w+"$`)
	fixedField = regexp.MustCompile(`^spec\.template(Patch|\.\w+\.\w+)?`)
)

func (res *result) problem() desired.Problem {
	problem := desired.Problem{Reason: argo.GenerationError, Pull: res.row.origin.Pull, Public: "a generator failed"}
	var fault argo.FieldError
	if !errors.As(res.renderErr, &fault) {
		problem.Message = res.row.err.Error()
		return problem
	}
	which := res.key
	if problem.Pull.Number != 0 {
		which = "of " + problem.Pull.String()
	}
	problem.Reason, problem.Message = argo.RenderError, fmt.Sprintf("%v (row %s)", fault, which)
	// Most messages can quote parameters, which may come from a Secret or another repository.
	problem.Public = fixedField.FindString(fault.Field) + " could not be rendered"
	if missingKey.MatchString(fault.Message) {
		problem.Public += ": " + fault.Message
	}
	return problem
}
