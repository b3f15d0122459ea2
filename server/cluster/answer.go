package cluster

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/throngdb/throng/engine"
)

// A question is one of these, a version that the peer must have reached, and data.
const (
	engineQuestion = iota
	stateQuestion
	purgeQuestion
	checkQuestion
	checksumQuestion
	accountsQuestion
	bytesQuestion
	entriesQuestion
)

// An answer is one of these, the version that the peer had when it was asked, and
// then data or a message.
const (
	answered = iota
	isBehind
	hasExpired
	hasFailed
)

// frameOf returns a question or an answer.
func frameOf(kind byte, version uint64, data []byte) []byte {
	return append(binary.LittleEndian.AppendUint64(append(newFrame(9+len(data)), kind), version), data...)
}

func partsOf(received []byte) (kind byte, version uint64, data []byte) {
	return received[0], binary.LittleEndian.Uint64(received[1:]), received[9:]
}

// catchUpTime is how long a node that is behind keeps a question, before another may be tried.
const catchUpTime = 500 * time.Millisecond

var errBehind = errors.New("the node is behind")

func (n *Node) serve(ctx context.Context, question []byte) []byte {
	version := n.replica.Version()
	switch data, err := n.answer(ctx, question); {
	case err == nil:
		return frameOf(answered, version, data)
	case errors.Is(err, errBehind), n.ctx.Err() != nil: // Either way, another replica will do.
		return frameOf(isBehind, version, nil)
	case errors.Is(err, engine.ErrExpired):
		return frameOf(hasExpired, version, []byte(err.Error()))
	default:
		return frameOf(hasFailed, version, []byte(err.Error()))
	}
}

func (n *Node) answer(ctx context.Context, question []byte) (_ []byte, err error) {
	defer func() { // as the server does for a call of its own
		if cause := recover(); cause != nil {
			n.options.Log.Error("another node's question panicked", "cause", fmt.Sprintf("%T", cause), "stack", string(debug.Stack()))
			err = errors.New("internal error")
		}
	}()
	kind, version, data := partsOf(question)
	if n.replica.Version() < version {
		if _, err := within(ctx, catchUpTime, func(ctx context.Context) (any, error) { return nil, n.replica.Await(ctx, version) }); err != nil {
			return nil, errBehind
		}
	}
	switch kind {
	case engineQuestion:
		return n.replica.Answer(ctx, version, data)
	case stateQuestion:
		return n.nodeState().encode(), nil
	case purgeQuestion:
		return nil, n.replica.Purge(ctx)
	case checkQuestion:
		return n.checkHere(ctx, version)
	case checksumQuestion:
		return n.compareHere(ctx, version, data)
	case entriesQuestion:
		return n.follower.reader.lend(data)
	case bytesQuestion:
		return binary.AppendUvarint(nil, n.bytes()), nil
	case accountsQuestion:
		return nil, n.adoptAccounts(data)
	}
	return nil, fmt.Errorf("there is no question number %d", kind)
}
