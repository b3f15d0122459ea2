package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/throngdb/throng/engine"
)

const retryPause = 50 * time.Millisecond

// pause returns false, and early, if ctx ends or the node stops.
func (n *Node) pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
	case <-n.ctx.Done():
	}
	return false
}

// interrupted returns why a pause would fail, or nil.
func (n *Node) interrupted(ctx context.Context) error {
	if err := n.Err(); err != nil {
		return unavailable("%v", err)
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	default: // A query's Err would wait for its turn at a core.
		return nil
	}
}

// within gives one attempt a limit.
func within[T any](ctx context.Context, limit time.Duration, attempt func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return attempt(ctx)
}

// fromAnyCopy makes a request that NATS hands to any server with a copy of a
// stream. That may be one that hangs, so it is soon repeated, with longer limits.
func fromAnyCopy[T any](ctx context.Context, attempt func(context.Context) (T, error)) (T, error) {
	for limit := fetchRepeat; ; limit *= 2 {
		if result, err := within(ctx, limit, attempt); !errors.Is(err, context.DeadlineExceeded) || limit > replyTime/2 {
			return result, err
		}
	}
}

// persist repeats attempts, each within a limit, until one succeeds or patience
// runs out. That takes it through an election in NATS.
func persist[T any](ctx context.Context, n *Node, limit time.Duration, attempt func(context.Context) (T, error)) (T, error) {
	for start := time.Now(); ; {
		switch result, err := within(ctx, limit, attempt); {
		case err == nil:
			return result, nil
		case isFull(err):
			return result, fmt.Errorf("%w: JetStream has reached its max_file_store or its account's limit; try again when the log has been trimmed, or give it more room", engine.ErrNoSpace)
		case time.Since(start) > n.charter.patience():
			return result, unavailable("JetStream does not answer: %v", err)
		case !n.pause(ctx, retryPause):
			return result, n.interrupted(ctx)
		}
	}
}

// isFull knows NATS's codes for an account at its limit, and for a server at its own.
func isFull(err error) bool {
	const account, server = 10002, 10023
	refusal, ok := errors.AsType[*jetstream.APIError](err)
	return ok && (refusal.ErrorCode == account || refusal.ErrorCode == server)
}
