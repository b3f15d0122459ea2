package queue_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/throngdb/throng/server/queue"
)

// These tests run on synctest's clock, in which sleeping stands for work.

func work(ctx context.Context, total time.Duration) error {
	for range total / time.Millisecond {
		if err := ctx.Err(); err != nil {
			return err
		}
		time.Sleep(time.Millisecond)
	}
	return nil
}

type outcome struct {
	took time.Duration
	err  error
}

func run(ctx context.Context, q *queue.Queue, total, limit time.Duration) <-chan outcome {
	done := make(chan outcome, 1)
	go func() {
		start, ticket := time.Now(), q.Start(ctx, limit)
		err := ticket.Close(work(ticket, total))
		done <- outcome{time.Since(start), err}
	}()
	return done
}

func TestLightQueriesPassHeavyOnes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, ctx := queue.New(1, 3), t.Context()
		long, longer := run(ctx, q, 10*time.Second, 0), run(ctx, q, time.Hour, time.Minute)
		time.Sleep(time.Second)
		if o := <-run(ctx, q, 100*time.Millisecond, 0); o.err != nil || o.took > 400*time.Millisecond {
			t.Errorf("a middling query: %v", o)
		}
		impatient, cancel := context.WithCancel(ctx)
		cancelled := run(impatient, q, time.Hour, 0)
		time.Sleep(time.Second)

		if o := <-run(ctx, q, 20*time.Millisecond, 0); o != (outcome{took: 20 * time.Millisecond}) {
			t.Errorf("a light query beside a full queue: %v", o)
		}
		starved := q.Start(ctx, 0)
		for range 6 {
			time.Sleep(200 * time.Millisecond)
			if err := starved.Err(); err != nil {
				t.Errorf("a light query on a starved machine: %v", err)
			}
		}
		if o := <-run(ctx, q, time.Second, 0); !errors.Is(o.err, queue.ErrOverloaded) {
			t.Errorf("a heavy query beside a full queue: %v", o)
		}
		cancel()
		if o := <-cancelled; !errors.Is(o.err, context.Canceled) {
			t.Errorf("a cancelled query: %v", o)
		}
		if o := <-long; o.err != nil || o.took < 19*time.Second {
			t.Errorf("a query that shares one core: %v", o)
		}
		if o := <-longer; !errors.Is(o.err, context.DeadlineExceeded) || o.took != time.Minute {
			t.Errorf("a query past its limit: %v", o)
		}
		if n := q.Heavy(); n != 0 {
			t.Errorf("%d queries are left", n)
		}
	})
}

func TestWaitingForAClientHoldsNoTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := queue.New(1, 1)
		export := q.Start(t.Context(), 0)
		before := work(export, time.Second)
		export.Rest()
		other := run(t.Context(), q, time.Second, 0)
		time.Sleep(time.Second / 2)
		export.Resume()
		if err := errors.Join(before, export.Close(work(export, time.Second)), (<-other).err); err != nil {
			t.Error(err)
		}
	})
}
