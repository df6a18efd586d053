package diff

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestColourIsOursAlone(t *testing.T) {
	var out strings.Builder
	PrintText(&out, []Change{{Action: Update, Namespace: "argocd", Name: "shop", Fields: []Field{{Path: "a\x1b[2J", Before: 1, After: 2}}}}, true)
	require.Equal(t, "\x1b[33m! update argocd/shop\x1b[0m\n"+
		"\x1b[31m- \"    a\\x1b[2J: 1\"\x1b[0m\n"+
		"\x1b[32m+ \"    a\\x1b[2J: 2\"\x1b[0m\n"+
		"0 to create, 1 to update, 0 to delete\n", out.String())
}
