package report

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestTextFromUsersStaysText(t *testing.T) {
	const title = "``` | <b>@acme/all\r\n\n# [a](b) #1"
	require.Equal(t, strings.Join([]string{
		"",
		"**Previews** from the ApplicationSet `argocd/web`",
		"",
		"These errors keep previews from being created or updated:",
		"",
		"    ``` | <b>@acme/all   # [a](b) #1",
		"",
		"| Application | Commit | Sync | Health | Link |",
		"|---|---|---|---|---|",
		"| `''' ¦ <b>@acme/all   # [a](b) #1` | `''' ¦ <` | – | – | `''' ¦ <b>@acme/all   # [a](b) #1` |",
	}, "\n"), compose("argocd/web", "", State{Errors: []string{title, title}, Previews: []Preview{{Name: title, Commit: title, URL: title}}}, time.Time{}).text)
}

func TestOnlyWebAddressesBecomeLinks(t *testing.T) {
	for address, want := range map[string]string{
		"https://pr-1.example.com/a?b=1&c=2": "[`pr-1.example.com`](https://pr-1.example.com/a?b=1&amp;c=2)",
		"http://me:secret@example.com":       "[`example.com`](http://example.com)",
		"https://example.com/?) @all|<b>`":   "[`example.com`](https://example.com/?%29%20@all%7C%3Cb%3E%60)",
		"javascript:alert(1)":                "`javascript:alert(1)`",
		"//example.com":                      "`//example.com`",
		"":                                   "–",
	} {
		require.Equal(t, want, link(address))
	}
}

func TestOrderOfInputChangesNothing(t *testing.T) {
	require.Equal(t,
		body(State{Errors: []string{"a", "b"}, Previews: []Preview{{Name: "a"}, {Name: "b"}}}),
		body(State{Errors: []string{"b", "a"}, Previews: []Preview{{Name: "b"}, {Name: "a"}}}))
}

func TestLongCommentIsTruncated(t *testing.T) {
	state := State{Errors: []string{strings.Repeat("é", 100_000)}}
	for i := range 5000 {
		state.Previews = append(state.Previews, Preview{Name: fmt.Sprint("web-", i)})
	}
	text := compose("argocd/web", "14d", state, time.Time{}).text
	require.Less(t, len(text), 65536)
	for _, part := range []string{"é… (truncated)", "`web-0`", " |\n\nThis comment is truncated.", "Idle previews"} {
		require.Contains(t, text, part)
	}
}
