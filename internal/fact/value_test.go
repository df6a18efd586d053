package fact

import (
	"testing"

	"github.com/stretchr/testify/require"
)

type position struct {
	index int
	found bool
}

func TestRepoListIsSearchedInTheOrderOfText(t *testing.T) {
	list := RepoList{{ID: "10"}, {ID: "9"}, {ID: uuid}}
	for id, want := range map[RepoID]position{
		"10": {0, true}, "9": {1, true}, uuid: {2, true},
		"1": {0, false}, "100": {1, false}, "shop": {2, false},
	} {
		index, found := list.Find(id)
		require.Equal(t, want, position{index, found}, id)
	}
}

func TestPullListIsSearchedByNumber(t *testing.T) {
	list := PullList{Open: []*Pull{{Number: 9}, {Number: 11}}}
	for number, want := range map[int]position{
		9: {0, true}, 11: {1, true},
		1: {0, false}, 10: {1, false}, 100: {2, false},
	} {
		index, found := list.Find(number)
		require.Equal(t, want, position{index, found}, number)
	}
}
