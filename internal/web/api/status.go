package api

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/inspect"
)

// Status returns how all sets are doing or, given [NAMESPACE/]NAME, those of that name.
func (s Service) Status(ctx context.Context, name string, page Page) (status inspect.Status, err error) {
	offset, err := page.offset()
	if err != nil {
		return status, err
	}
	question := inspect.Question{Topic: inspect.AboutSets}
	if strings.Contains(name, "/") {
		question.Set = name
	}
	got, err := s.askAll(ctx, question)
	if err != nil {
		return status, err
	}
	isOther := func(set string) bool { return name != "" && set != name && !strings.HasSuffix(set, "/"+name) }
	status.Missing = got.missing()
	status.Missing.Sets = slices.DeleteFunc(status.Missing.Sets, isOther)
	sets := slices.DeleteFunc(got.sets(status.Missing), func(set inspect.Set) bool { return isOther(set.Name) })
	if name != "" && got.writer != nil {
		status.Missing.Workers = len(status.Missing.Sets) > 0
	}
	if name != "" && len(sets) == 0 && !status.Missing.Any() {
		return status, fmt.Errorf("%w: deltaset serves no set %q; `deltaset status` lists those that it does",
			ErrNotFound, name)
	}
	urgent := slices.DeleteFunc(slices.Clone(sets), func(set inspect.Set) bool { return !set.NeedsPerson() })
	sets = append(urgent, slices.DeleteFunc(sets, inspect.Set.NeedsPerson)...)
	status.Sets, status.Next = inspect.Page(sets, offset, page.Limit), page.next(offset, len(sets))
	status.Total, status.NeedPerson = len(sets), len(urgent)
	return status, nil
}

// sets returns them by name, with a concern for each that a stage is missing for.
func (a answers) sets(missing inspect.Missing) []inspect.Set {
	silent := func(set inspect.Set, message string) inspect.Set {
		set.Health, set.Concerns = "Unknown", append([]inspect.Concern{{
			Kind: inspect.NoAnswerConcern, Message: message, NeedsPerson: true,
			Next: "Check its pod. Another takes over within --lease-duration, if one is running.",
		}}, set.Concerns...)
		return set
	}
	sets := []inspect.Set{}
	if a.writer == nil {
		for name := range a.served() {
			sets = append(sets, silent(inspect.Set{Name: name}, "the writer does not answer"))
		}
	} else {
		for _, set := range a.writer.Sets {
			if slices.Contains(missing.Sets, set.Name) {
				set = silent(set, "its worker does not answer")
			}
			sets = append(sets, set)
		}
	}
	slices.SortFunc(sets, func(a, b inspect.Set) int { return strings.Compare(a.Name, b.Name) })
	return sets
}
