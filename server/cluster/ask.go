package cluster

import (
	"context"
	"errors"
	"time"

	"github.com/throngdb/throng/engine"
)

// AskAll implements engine.Cluster.
func (n *Node) AskAll(ctx context.Context, version uint64, question []byte, meanwhile func() error) ([][]byte, error) {
	if err := n.awaitMembership(ctx); err != nil {
		return nil, err
	}
	v, h, frame := n.roster.view.Load(), hunchOf(ctx), frameOf(engineQuestion, version, question)
	calls, answers := make([]call, n.options.Shards), make([][]byte, n.options.Shards)
	defer func() {
		for i := range calls {
			calls[i].drop()
		}
	}()
	for i := range calls {
		if replicas := v.replicas(i+1, version); i+1 != n.options.Shard && len(replicas) > 0 {
			calls[i] = n.send(h.first(replicas)[0], frame)
		}
	}
	if err := meanwhile(); err != nil {
		return nil, err
	}
	for i := range calls {
		if i+1 == n.options.Shard {
			continue
		}
		var err error
		if answers[i], err = n.hear(ctx, &calls[i], replyTime); err != nil {
			answers[i], err = n.Ask(ctx, i, version, question)
		}
		if err != nil {
			return nil, err
		}
	}
	return answers, nil
}

// Ask implements engine.Cluster.
func (n *Node) Ask(ctx context.Context, index int, version uint64, question []byte) ([]byte, error) {
	for shard, heard := index+1, time.Now(); ; {
		if err := errors.Join(n.interrupted(ctx), n.awaitMembership(ctx)); err != nil {
			return nil, err
		}
		var failure error
		behind := false
		for _, p := range hunchOf(ctx).first(n.roster.view.Load().replicas(shard, version)) {
			switch answer, err := n.ask(ctx, p, engineQuestion, version, question); {
			case err == nil || n.interrupted(ctx) != nil:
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
		}
		n.pause(ctx, retryPause/5)
	}
}

func (n *Node) ask(ctx context.Context, p *peer, kind byte, version uint64, data []byte) ([]byte, error) {
	c := n.send(p, frameOf(kind, version, data))
	return n.hear(ctx, &c, replyTime)
}

// hear returns the data of a call's answer, and notes how far the peer is.
func (n *Node) hear(ctx context.Context, c *call, limit time.Duration) ([]byte, error) {
	answer, err := n.receive(ctx, c, limit)
	if err != nil {
		return nil, err
	}
	p := c.peer
	kind, version, data := partsOf(answer)
	p.version.Store(version)
	hunchOf(ctx).hear(p, version)
	switch kind {
	case answered:
		return data, nil
	case isBehind:
		return nil, errBehind
	case hasExpired:
		return nil, expired(data)
	}
	return nil, unavailable("node %s of shard %d/%d failed: %s", p.name, p.shard, n.options.Shards, data)
}

// expired is another node's engine.ErrExpired.
type expired string

func (e expired) Error() string { return string(e) }
func (expired) Unwrap() error   { return engine.ErrExpired }

// askPatiently asks until the peer has caught up.
func (n *Node) askPatiently(ctx context.Context, p *peer, kind byte, version uint64) ([]byte, error) {
	for {
		if answer, err := n.ask(ctx, p, kind, version, nil); !errors.Is(err, errBehind) {
			return answer, err
		}
	}
}
