package report

import (
	"context"
	"errors"

	"github.com/deltaset/deltaset/internal/source"
)

func lacks(posted *source.Comment, d draft) bool {
	return d.text != "" && d.text != posted.Text && (d.creates || posted.ID != 0)
}

// publish makes GitHub show a comment's latest draft, and returns that draft.
func (r *Reporter) publish(ctx context.Context, c *comment) (want draft, err error) {
	want = r.wanted(c)
	if want.text == "" {
		return want, nil
	}
	client, err := r.commenterOf(c.pull.Repo)
	if err != nil {
		return want, err
	}
	remembered := c.posted != nil && want.creates
	if !remembered {
		if c.posted, err = client.FindComment(ctx, c.pull.Repo, c.pull.Number, marker(c.set)); err != nil {
			return want, err
		}
	}
	// A rename ends the previews under the old name, while the comment lives on under the new one.
	superseded := c.posted.Repo != c.pull.Repo && r.isLive(c.set, Pull{c.posted.Repo, c.pull.Number})
	if superseded || !lacks(c.posted, want) {
		return want, nil
	}
	err = r.authorOf(client).paced(ctx, r.clock, r.writeGap, func() (wrote bool, err error) {
		latest := r.wanted(c) // the wait may have been long
		if latest.creates != want.creates {
			want = draft{} // nothing is shown, so the comment comes round again for the checks above
			return false, nil
		}
		want = latest
		if !lacks(c.posted, want) {
			return false, nil
		}
		err = client.WriteComment(ctx, c.posted, c.pull.Number, want.text)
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
