package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/deltaset/deltaset/internal/guard"
	"github.com/deltaset/deltaset/internal/inspect"
)

// Each shard first says that it is there, and then answers in parts. So one that is down is told from one that is busy.
const (
	askSubject = "deltaset.ask."
	// The header is "INDEX/COUNT", on every part. The last part has lastPartHeader too.
	shardHeader, lastPartHeader = "Deltaset-Shard", "Deltaset-Last"

	presenceTimeout = 2 * time.Second
	answerTimeout   = 20 * time.Second
	maxQuestions    = 256
)

// A Responder answers for one of Count shards of a stage.
type Responder struct {
	Stage        inspect.Stage
	Index, Count int
	Answer       func(context.Context, inspect.Question) inspect.Answer
	// Redact takes the values of Secrets out of JSON.
	Redact func([]byte) []byte
}

// Respond answers questions until ctx ends, and returns once the last has been answered.
func (q *Queue) Respond(ctx context.Context, r Responder) {
	questions := make(chan *nats.Msg, maxQuestions)
	subscription, err := q.conn.ChanSubscribe(askSubject+string(r.Stage), questions)
	if err != nil {
		q.options.Log.Warn().Err(err).Msg("cannot answer questions")
		return
	}
	var running sync.WaitGroup
	defer running.Wait()
	defer func() { _ = subscription.Unsubscribe() }() // it fails only on a closed connection
	for {
		select {
		case msg := <-questions:
			running.Go(func() { q.respond(ctx, r, msg) })
		case <-ctx.Done():
			return
		}
	}
}

func (q *Queue) respond(ctx context.Context, r Responder, msg *nats.Msg) {
	send := func(data []byte, last bool) {
		part := &nats.Msg{Data: data, Header: nats.Header{shardHeader: {fmt.Sprint(r.Index, "/", max(r.Count, 1))}}}
		if last {
			part.Header.Set(lastPartHeader, "true")
		}
		_ = msg.RespondMsg(part) // whoever asked will say that this shard is missing
	}
	send(nil, false)
	ctx, cancel := context.WithTimeout(ctx, answerTimeout-time.Second)
	defer cancel()
	var data []byte
	err := guard.Run(q.options.Log, func() (err error) {
		var question inspect.Question
		if err = json.Unmarshal(msg.Data, &question); err == nil {
			data, err = json.Marshal(r.Answer(ctx, question))
		}
		return err
	})
	if err != nil {
		data, _ = json.Marshal(inspect.Answer{Error: err.Error()})
	}
	for part := range slices.Chunk(r.Redact(data), q.partBytes()) {
		send(part, false)
	}
	send(nil, true)
}

// partBytes keeps a part within the server's limit, and short, since events share the connection.
func (q *Queue) partBytes() int { return max(min(int(q.conn.MaxPayload())/2, 128<<10), 1) }

// Ask returns the answers of a stage's shards, and whether each has answered. It waits for no more once one is enough.
func (q *Queue) Ask(
	ctx context.Context, stage inspect.Stage, question inspect.Question, isEnough func(inspect.Answer) bool,
) (answers []inspect.Answer, complete bool, err error) {
	data, _ := json.Marshal(question)
	inbox, err := q.conn.SubscribeSync(q.conn.NewInbox())
	if err == nil {
		defer func() { _ = inbox.Unsubscribe() }() // it fails only on a closed connection
		err = q.conn.PublishRequest(askSubject+string(stage), inbox.Subject, data)
	}
	if err != nil {
		return nil, false, fmt.Errorf("asking through NATS: %w", err)
	}
	began, shards := time.Now(), map[string]*reply{}
	for answering, count := 0, 1; len(answers) < count; {
		timeout := presenceTimeout
		if answering > 0 {
			timeout = answerTimeout
		}
		waiting, cancel := context.WithDeadline(ctx, began.Add(timeout))
		msg, err := inbox.NextMsgWithContext(waiting)
		cancel()
		if err != nil {
			return answers, false, ctx.Err() // nobody is there, or the rest are too late
		}
		shard := msg.Header.Get(shardHeader)
		if shards[shard] == nil {
			var index, of int
			_, _ = fmt.Sscanf(shard, "%d/%d", &index, &of)
			shards[shard], answering, count = &reply{}, answering+1, max(count, of)
		}
		answer, err := shards[shard].add(msg)
		switch {
		case err != nil:
			return nil, false, err
		case answer == nil:
		case isEnough != nil && isEnough(*answer):
			return append(answers, *answer), true, nil
		default:
			answers, answering = append(answers, *answer), answering-1
		}
	}
	return answers, true, nil
}

// A reply gathers the parts of one shard's answer.
type reply struct {
	data  []byte
	ended bool
}

// add returns the answer once it is whole.
func (r *reply) add(part *nats.Msg) (answer *inspect.Answer, err error) {
	if r.ended {
		return nil, nil // a worker that has lost its Lease may answer beside its successor
	}
	r.data, r.ended = append(r.data, part.Data...), part.Header.Get(lastPartHeader) != ""
	if !r.ended {
		return nil, nil
	}
	if json.Unmarshal(r.data, &answer) != nil || answer == nil {
		return nil, errors.New("an answer was garbled, as when a shard changes hands; ask again")
	}
	if answer.Error != "" {
		return nil, errors.New(answer.Error)
	}
	return answer, nil
}
