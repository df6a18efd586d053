package argo

import (
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

func strategyWith(t *testing.T, steps string) (s Strategy) {
	require.NoError(t, yaml.Unmarshal([]byte("{type: RollingSync, rollingSync: {steps: ["+steps+"]}}"), &s))
	return s
}

func TestStepOf(t *testing.T) {
	for operator, want := range map[string][3]int{"In": {1, NoStep, NoStep}, "NotIn": {NoStep, 1, 1}, "Exists": {NoStep, NoStep, 1}} {
		s := strategyWith(t, "{matchExpressions: [{key: env, operator: "+operator+", values: [dev, '']}]}")
		require.Equal(t, want, [3]int{s.StepOf(map[string]string{"env": "dev"}), s.StepOf(map[string]string{"env": "prod"}), s.StepOf(nil)}, operator)
		require.Equal(t, operator == "Exists", len(s.Warnings()) > 0, operator)
	}
}

func TestLimit(t *testing.T) {
	for maxUpdate, want := range map[string]struct {
		limit int
		warns bool
	}{
		"3": {3, false}, "0": {0, false}, "0%": {0, false}, "25%": {2, false}, "1%": {1, false},
		"'3'": {1, true}, "half": {1, true}, "-10%": {1, true}, "-1": {-1, true},
	} {
		s := strategyWith(t, "{maxUpdate: "+maxUpdate+"}")
		require.Equal(t, want.limit, s.Steps()[0].Limit(10), maxUpdate)
		require.Equal(t, want.warns, len(s.Warnings()) > 0, maxUpdate)
	}
}
