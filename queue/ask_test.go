package queue

import (
	"bytes"
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/inspect"
)

func respond(t *testing.T, q *Queue, index, count int, answer func(inspect.Question) inspect.Answer) {
	before := q.conn.NumSubscriptions()
	background(t, func(ctx context.Context) error {
		q.Respond(ctx, Responder{
			Stage: inspect.Workers, Index: index, Count: count,
			Answer: func(_ context.Context, question inspect.Question) inspect.Answer { return answer(question) },
			Redact: func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("secret"), []byte("hidden")) },
		})
		return ctx.Err()
	})
	eventually(t, func() bool { return q.conn.NumSubscriptions() > before })
}

func TestAskTellsAShardThatIsAwayFromOneThatIsBusy(t *testing.T) {
	onBoth(t, func(t *testing.T, q *Queue) {
		ask := func(isEnough func(inspect.Answer) bool) (because []string, complete bool) {
			answers, complete, err := q.Ask(t.Context(), inspect.Workers, inspect.Question{Subject: "secret"}, isEnough)
			require.NoError(t, err)
			for _, answer := range answers {
				because = append(because, answer.Because...)
			}
			return because, complete
		}
		because, complete := ask(nil)
		require.True(t, because == nil && !complete)

		overOneMessage := strings.Repeat("x", 3<<20)
		respond(t, q, 0, 2, func(question inspect.Question) inspect.Answer {
			return inspect.Answer{Because: []string{overOneMessage + question.Subject}}
		})
		because, complete = ask(nil)
		require.True(t, !complete && len(because) == 1 && because[0] == overOneMessage+"hidden")
		_, complete = ask(func(inspect.Answer) bool { return true })
		require.True(t, complete)

		respond(t, q, 1, 2, func(inspect.Question) inspect.Answer {
			time.Sleep(presenceTimeout + 200*time.Millisecond)
			return inspect.Answer{Because: []string{"late"}}
		})
		because, complete = ask(nil)
		require.True(t, complete)
		require.Contains(t, because, "late")
	})
}

func TestAPanicOverAQuestionEndsOnlyThatQuestion(t *testing.T) {
	t.Parallel()
	q := open(t, Options{DataDir: t.TempDir()})
	respond(t, q, 0, 1, func(inspect.Question) inspect.Answer { panic("a secret") })
	_, _, err := q.Ask(t.Context(), inspect.Workers, inspect.Question{}, nil)
	require.ErrorContains(t, err, "please report it: a hidden")
}
