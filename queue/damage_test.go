package queue

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/history"
)

// fileOf returns the one file of a stream that fits a pattern.
func fileOf(t *testing.T, dir, stream, pattern string) string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(dir, "jetstream", "$G", "streams", stream, pattern))
	require.NoError(t, err)
	require.Len(t, files, 1)
	return files[0]
}

func damage(t *testing.T, path string, at int) {
	t.Helper()
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	require.NoError(t, err)
	defer file.Close()
	_, err = file.WriteAt(bytes.Repeat([]byte{0x5a}, 64), int64(at))
	require.NoError(t, err)
}

func requireWorking(t *testing.T, q *Queue) {
	t.Helper()
	require.NoError(t, q.Ready())
	updates := follow(t, q)
	for next(t, updates).Set != "" { // it passes over what is stored
	}
	c, _ := claim(t, q, "set")
	require.NoError(t, c.Store(t.Context(), nil, &desired.Summary{Revision: "later"}))
	require.Equal(t, "later", next(t, updates).Summary.Revision)
	events, _ := consume(t, q)
	publish(t, q, "later")
	for next(t, events) != "later" { // it passes over what is stored
	}
}

func TestEveryDamagedByteCostsItsMessageAlone(t *testing.T) {
	t.Parallel()
	block, err := os.ReadFile(fileOf(t, "testdata/format-1", eventsStream, "msgs/1.blk"))
	require.NoError(t, err)
	require.Equal(t, block, keepIntact(bytes.Clone(block), eventsStream+"-1"))
	for at := range block {
		damaged := bytes.Clone(block)
		damaged[at] ^= 0x80
		kept := keepIntact(damaged, eventsStream+"-1")
		require.Equal(t, 3, bytes.Count(kept, []byte(`{"format":1,`)), "at %d", at)
	}
}

func TestNothingThatTheQueueWritesPassesForDamage(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	q := open(t, Options{DataDir: dir})
	publish(t, q, "a")
	q.Report(Outcome{Delivery: "a"})
	remember(q, history.Entry{Set: "a/b"})
	for _, set := range []string{"pruned", "forgotten"} {
		c, _ := claim(t, q, set)
		require.NoError(t, c.Store(t.Context(), records(maxSingleWrites+1, desired.Apply), &desired.Summary{}))
		require.NoError(t, c.Store(t.Context(), records(1, desired.Removed), nil))
		last, err := lastSequence(t.Context(), q.streams.desired, desiredSubject+">")
		require.NoError(t, err)
		require.NoError(t, q.Expire(t.Context(), last))
	}
	require.NoError(t, q.prune(t.Context(), "pruned"))
	require.NoError(t, q.Forget(t.Context(), "forgotten"))
	q.Close()
	for _, stream := range streamNames {
		fileOf(t, dir, stream, "msgs/*.blk")
		damaged, err := repairStream(dir, stream, false)
		require.NoError(t, err)
		require.False(t, damaged, stream)
	}
}

func TestADamagedStreamIsRepairedAtTheStart(t *testing.T) {
	t.Parallel()
	for _, stream := range []string{eventsStream, outcomesStream, desiredStream} {
		for _, percent := range []int{0, 40, 100} {
			t.Run(fmt.Sprint(stream, "/", percent), func(t *testing.T) {
				options := copyOfFormat1(t)
				block := fileOf(t, options.DataDir, stream, "msgs/*.blk")
				stat, err := os.Stat(block)
				require.NoError(t, err)
				damage(t, block, (int(stat.Size())-64)*percent/100)

				q := open(t, options)
				wantEvents, wantRecords := "abcd", contentOfFormat1().Records
				switch stream {
				case eventsStream:
					wantEvents = map[int]string{0: "bcd", 40: "acd", 100: "abc"}[percent]
				case desiredStream:
					wantRecords = nil
				}
				require.Equal(t, wantEvents, strings.Join(deliveries(t, q), ""))
				require.Equal(t, wantRecords, stored(t, q, "set"))
				requireWorking(t, q)
			})
		}
	}
}

func TestADamagedConsumerIsMadeAgain(t *testing.T) {
	t.Parallel()
	options := Options{DataDir: t.TempDir()}
	q := open(t, options)
	publish(t, q, "a")
	events, stop := consume(t, q)
	require.Equal(t, "a", next(t, events))
	stop()
	q.Close()
	damage(t, fileOf(t, options.DataDir, eventsStream, "obs/worker/o.dat"), 0)
	q = open(t, options)
	require.Equal(t, []string{"a"}, deliveries(t, q))
	requireWorking(t, q)
}

// meetDamage overwrites the size of the last message of DESIRED, and has the running server read it.
func meetDamage(t *testing.T, q *Queue, dir string) (untilReset context.Context) {
	untilReset, release, err := q.UntilReset(t.Context())
	require.NoError(t, err)
	t.Cleanup(release)
	path := fileOf(t, dir, desiredStream, "msgs/*.blk")
	block, err := os.ReadFile(path)
	require.NoError(t, err)
	damage(t, path, bytes.Index(block, []byte(desiredSubject+"set.summary"))-subjectAt)
	runtime.GC() // the server keeps a block in memory until then
	stream := desiredHandle(t, q)
	_, err = stream.GetMsg(t.Context(), stream.CachedInfo().State.LastSeq)
	require.Error(t, err)
	return untilReset
}

func TestDamageThatARunningServerMeetsIsReportedAndRepaired(t *testing.T) {
	t.Parallel()
	options := copyOfFormat1(t)
	q := open(t, options)
	untilReset := meetDamage(t, q, options.DataDir)
	require.ErrorContains(t, q.Ready(), "DELTASET_DESIRED is damaged")
	next(t, untilReset.Done())
	eventually(t, func() bool { return q.Ready() == nil })
	require.Empty(t, stored(t, q, "set"))
	require.Equal(t, []string{"a", "b", "c", "d"}, deliveries(t, q))
	requireWorking(t, q)
}

func TestTheStagesStartAnewWhenAnExternalServerCutsOffDamage(t *testing.T) {
	t.Parallel()
	nats := startExternal(t, "")
	nats.stop()
	nats.options.StoreDir = copyOfFormat1(t).DataDir
	nats.start(t)
	q := open(t, Options{URL: nats.ClientURL(), HistoryAge: fixtureHistory})
	next(t, meetDamage(t, q, nats.options.StoreDir).Done())
}

func TestTheQueueIsNotReadyWhileItsRecordsCannotBeFollowed(t *testing.T) {
	t.Parallel()
	const pulls = "$JS.API.CONSUMER.MSG.NEXT.>"
	nats := startExternal(t, "")
	q := open(t, Options{URL: nats.ClientURL()})
	claim(t, q, "set")
	_, err := q.conn.SubscribeSync("astray.>")
	require.NoError(t, err)
	require.NoError(t, nats.GlobalAccount().AddMapping(pulls, "astray.>"))
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	require.ErrorIs(t, q.Follow(ctx, func(Update) {}, func() {}), errStalled)
	require.ErrorContains(t, q.Ready(), "the writer cannot follow the stream DELTASET_DESIRED")

	require.True(t, nats.GlobalAccount().RemoveMapping(pulls))
	next(t, follow(t, q))
	require.NoError(t, q.Ready())
}
