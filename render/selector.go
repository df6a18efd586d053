package render

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deltaset/deltaset/internal/tmpl"
)

// selecting returns a sink that drops the rows which fail a post selector, or at.out if the selector is invalid.
// Kubernetes' own matcher will not do: here a value may be any text, such as a URL.
func selecting(at position, selector *metav1.LabelSelector) (sink, error) {
	var rules []metav1.LabelSelectorRequirement
	for _, key := range slices.Sorted(maps.Keys(selector.MatchLabels)) {
		values := []string{selector.MatchLabels[key]}
		rules = append(rules, metav1.LabelSelectorRequirement{Key: key, Operator: metav1.LabelSelectorOpIn, Values: values})
	}
	rules = append(rules, selector.MatchExpressions...)
	for _, rule := range rules {
		if err := checkRule(rule); err != nil {
			return at.out, fmt.Errorf("selector on %q: %w", rule.Key, err)
		}
	}
	return func(key string, r *row) {
		if r.hasParams() {
			r = at.selected(r, rules)
		}
		at.out(key, r)
	}, nil
}

func checkRule(rule metav1.LabelSelectorRequirement) error {
	if faults := validation.IsQualifiedName(rule.Key); len(faults) > 0 {
		return errors.New(strings.Join(faults, "; "))
	}
	switch rule.Operator {
	case metav1.LabelSelectorOpIn, metav1.LabelSelectorOpNotIn:
		if len(rule.Values) == 0 {
			return fmt.Errorf("%s needs values", rule.Operator)
		}
	case metav1.LabelSelectorOpExists, metav1.LabelSelectorOpDoesNotExist:
		if len(rule.Values) > 0 {
			return fmt.Errorf("%s takes no values", rule.Operator)
		}
	default:
		return fmt.Errorf("unknown operator %q; use In, NotIn, Exists or DoesNotExist", rule.Operator)
	}
	return nil
}

func (at position) selected(r *row, rules []metav1.LabelSelectorRequirement) *row {
	flat := tmpl.Flatten(r.params)
	for _, rule := range rules {
		if !at.goTemplate() && slices.Contains(r.hidden, rule.Key) {
			err := fmt.Errorf("two generators give different values for %q; move the selector to one of them", rule.Key)
			return at.failing(r, err)
		}
		value, exists := flat[rule.Key].(string)
		holds := exists && (len(rule.Values) == 0 || slices.Contains(rule.Values, value))
		if holds != (rule.Operator == metav1.LabelSelectorOpIn || rule.Operator == metav1.LabelSelectorOpExists) {
			left := r.withoutParams()
			left.dropped = fmt.Sprintf("%s.selector: %s %s %q does not hold", at.field, rule.Key, rule.Operator, rule.Values)
			left.byFilter = true
			return left
		}
	}
	return r
}
