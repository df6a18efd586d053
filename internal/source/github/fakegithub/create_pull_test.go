package fakegithub_test

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/google/go-github/v53/github"
	"github.com/stretchr/testify/require"

	fake "github.com/deltaset/deltaset/internal/source/github/fakegithub"
)

func TestOpeningAPullRequest(t *testing.T) {
	sent := make(chan fake.Delivery, 10)
	s := start(t, fake.WithHost("github.com"), fake.WithToken("mine"), fake.WithWebhooks(func(d fake.Delivery) { sent <- d }))
	s.Set("acme/shop", shop())
	s.Edit("acme/shop", func(r *fake.Repo) { delete(r.Pulls, 2) })
	open := func(token, body string) reply {
		return send(t, s, token, http.MethodPost, shopPath+"/pulls", json.RawMessage(body), "")
	}
	const valid = `{"title": "Try it", "head": "env/qa", "base": "main", "draft": true}`

	require.Equal(t, http.StatusCreated, open("mine", valid).status)
	require.Len(t, sent, 1)
	opened := event[github.PullRequestEvent](t, []fake.Delivery{<-sent})
	require.Equal(t, "opened", opened.GetAction())
	require.Equal(t, 3, opened.GetNumber(), "a closed pull request keeps its number")
	require.Equal(t, "env/qa", opened.PullRequest.Head.GetRef())
	require.True(t, opened.PullRequest.GetDraft())
	require.Contains(t, get(t, s, "mine", shopPath+"/pulls/3").body, `"title":"Try it"`)

	for _, c := range []struct{ token, body, want string }{
		{"", valid, "Bad credentials"},
		{fake.Token, valid, "Bad credentials"},
		{"mine", valid, "pull request 3 is already open"},
		{"mine", `{"title": 1}`, "Problems parsing JSON"},
		{"mine", `{"head": "env/qa", "base": "main"}`, `"field":"title"`},
		{"mine", `{"title": "a", "head": "env/qa"}`, `"field":"base"`},
		{"mine", `{"title": "a", "head": "missing", "base": "main"}`, `"field":"head"`},
		{"mine", `{"title": "a", "head": "main", "base": "main"}`, "other than the base"},
	} {
		require.Contains(t, open(c.token, c.body).body, c.want)
	}
	require.Empty(t, sent)
}
