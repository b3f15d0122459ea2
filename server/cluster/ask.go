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
	purgeQuestion
	checkQuestion
	checksumQuestion
	accountsQuestion
	bytesQuestion
	entriesQuestion
)

// An answer is the version that the peer had when it was asked, one of these, and
// then data or a message.
const (
	answered = iota
	isBehind
	hasExpired
	hasFailed
)

// catchUpTime is how long a node that is behind keeps a question, before another may be tried.
const catchUpTime = 500 * time.Millisecond

var errBehind = errors.New("the node is behind")

// Ask implements engine.Cluster.
func (n *Node) Ask(ctx context.Context, index int, version uint64, question []byte) ([]byte, error) {
	for shard, heard := index+1, time.Now(); ; {
		if err := n.awaitMembership(ctx); err != nil {
			return nil, err
		}
		var failure error
		behind := false
		for _, p := range hunchOf(ctx).first(n.roster.view.Load().replicas(shard)) {
			switch answer, err := n.ask(ctx, p, engineQuestion, version, question); {
			case err == nil || ctx.Err() != nil:
				return answer, err
			case errors.Is(err, errBehind):
				behind, heard = true, time.Now()
			case !errors.Is(err, errSilent):
				failure = err
			}
		}
		switch {
		case failure != nil && !behind:
			return nil, failure
		case time.Since(heard) > shardPatience:
			return nil, n.missing(shard)
		case !n.pause(ctx, retryPause/5):
			return nil, n.interrupted(ctx)
		}
	}
}

func (n *Node) ask(ctx context.Context, p *peer, kind byte, version uint64, data []byte) ([]byte, error) {
	answer, err := n.exchange(ctx, p, append(binary.LittleEndian.AppendUint64([]byte{kind}, version), data...))
	if err != nil {
		return nil, err
	}
	hunchOf(ctx).hear(p, binary.LittleEndian.Uint64(answer))
	switch answer = answer[8:]; answer[0] {
	case answered:
		return answer[1:], nil
	case isBehind:
		return nil, errBehind
	case hasExpired:
		return nil, expired(answer[1:])
	}
	return nil, unavailable("node %s of shard %d/%d failed: %s", p.name, p.shard, n.options.Shards, answer[1:])
}

// expired is another node's engine.ErrExpired.
type expired string

func (e expired) Error() string { return string(e) }
func (expired) Unwrap() error   { return engine.ErrExpired }

func (n *Node) serve(ctx context.Context, question []byte) []byte {
	head := binary.LittleEndian.AppendUint64(nil, n.replica.Version())
	switch data, err := n.answer(ctx, question); {
	case err == nil:
		return append(append(head, answered), data...)
	case errors.Is(err, errBehind):
		return append(head, isBehind)
	case errors.Is(err, engine.ErrExpired):
		return append(append(head, hasExpired), err.Error()...)
	default:
		return append(append(head, hasFailed), err.Error()...)
	}
}

func (n *Node) answer(ctx context.Context, question []byte) (_ []byte, err error) {
	defer func() { // as the server does for a call of its own
		if cause := recover(); cause != nil {
			n.options.Log.Error("another node's question panicked", "cause", fmt.Sprintf("%T", cause), "stack", string(debug.Stack()))
			err = errors.New("internal error")
		}
	}()
	kind, version, data := question[0], binary.LittleEndian.Uint64(question[1:]), question[9:]
	if n.replica.Version() < version {
		if _, err := within(ctx, catchUpTime, func(ctx context.Context) (any, error) { return nil, n.replica.Await(ctx, version) }); err != nil {
			return nil, errBehind
		}
	}
	switch kind {
	case engineQuestion:
		return n.replica.Answer(ctx, version, data)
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

// askPatiently asks until the peer has caught up.
func (n *Node) askPatiently(ctx context.Context, p *peer, kind byte, version uint64) ([]byte, error) {
	for {
		if answer, err := n.ask(ctx, p, kind, version, nil); !errors.Is(err, errBehind) {
			return answer, err
		}
	}
}
