package report

import (
	"context"
	"errors"
	"strings"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/source"
)

// lacks overlooks the proof, so that a comment from before there was one is not written for its sake alone.
func lacks(posted *source.Comment, d draft) bool {
	_, text, _ := strings.Cut(posted.Text, "\n")
	return d.text != "" && d.text != "\n"+text && (d.creates || posted.ID != 0)
}

// publish makes GitHub show a comment's latest draft, and returns that draft.
func (r *Reporter) publish(ctx context.Context, c *comment) (want draft, err error) {
	want, marks := r.wanted(c)
	if want.text == "" {
		return want, nil
	}
	ctx = source.WithSpender(ctx, source.Spender{Sets: []string{c.set}, Trigger: desired.ByComment})
	client, err := r.commenterOf(c.pull.Repo)
	if err != nil {
		return want, err
	}
	remembered := c.posted != nil && want.creates
	if !remembered {
		if c.posted, err = client.FindComment(ctx, c.pull.Repo, c.pull.Number, marks); err != nil {
			return want, err
		}
	}
	// A rename ends the previews under the old name, while the comment lives on under the new one.
	superseded := c.posted.Repo != c.pull.Repo && r.isLive(c.set, Pull{c.posted.Repo, c.pull.Number})
	if superseded || !lacks(c.posted, want) {
		return want, nil
	}
	err = r.authorOf(client).paced(ctx, r.clock, r.writeGap, func() (wrote bool, err error) {
		latest, marks := r.wanted(c) // the wait may have been long
		if latest.creates != want.creates {
			want = draft{} // nothing is shown, so the comment comes round again for the checks above
			return false, nil
		}
		want = latest
		if !lacks(c.posted, want) {
			return false, nil
		}
		text := marks.Marker + marks.Proof + want.text
		err = client.WriteComment(ctx, c.posted, c.pull.Number, text)
		if c.posted.OfAnother && errors.Is(err, source.ErrCommentForbidden) && want.creates {
			c.posted = &source.Comment{Repo: c.posted.Repo}
			err = client.WriteComment(ctx, c.posted, c.pull.Number, text)
		}
		return err == nil, err
	})
	if err != nil {
		c.posted = nil // a write that failed may still have landed
		if remembered && errors.Is(err, source.ErrCommentGone) {
			return r.publish(ctx, c)
		}
	}
	return want, err
}
