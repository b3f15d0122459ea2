package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// pieceBytes is the most data in one message. NATS allows 1 MiB, headers included.
const pieceBytes = 512 << 10

// An entry's subject is log.KIND.inline, or log.KIND.parcel if it only names its data.
const (
	// A request is for the engine. An empty one is a mark, which only takes a position.
	requestKind = "request"
	// An erasure is a request after which the log so far must go.
	erasureKind = "erasure"
	voteKind    = "vote"
	cutKind     = "cut"
	paddingKind = "padding"

	// idHeader repeats the ID by which JetStream drops a message that is sent again.
	idHeader = "Throng-Id"
)

// entry is one message of the log.
type entry struct {
	position uint64
	kind, id string
	inParcel bool
	data     []byte
}

func newEntry(position uint64, subject string, header nats.Header, data []byte) *entry {
	rest, inParcel := strings.CutSuffix(subject, ".parcel")
	_, kind, _ := strings.CutLast(strings.TrimSuffix(rest, ".inline"), ".")
	return &entry{position, kind, header.Get(idHeader), inParcel, data}
}

// open returns an entry's data, and its size.
func (n *Node) open(e *entry) (io.Reader, int64, error) {
	if !e.inParcel {
		return bytes.NewReader(e.data), int64(len(e.data)), nil
	}
	p, err := parcelOf(e)
	return n.unpack(p), p.Size, err
}

// message returns an entry that is ready to publish, after storing its data if that is large.
func (n *Node) message(ctx context.Context, kind, id string, data io.Reader, size int64) (m *nats.Msg, err error) {
	form := ".inline"
	m = &nats.Msg{Header: nats.Header{idHeader: {id}, jetstream.MsgIDHeader: {id}}}
	if size > pieceBytes {
		form = ".parcel"
		m.Data, err = n.packEntry(ctx, kind, id, data)
	} else if size > 0 {
		m.Data = make([]byte, size)
		_, err = io.ReadFull(data, m.Data)
	}
	m.Subject = n.subject("log." + kind + form)
	return m, err
}

// publish makes one attempt to append to the log, and returns the position.
func (n *Node) publish(ctx context.Context, m *nats.Msg) (uint64, error) {
	before := n.position()
	ack, err := n.js.PublishMsg(ctx, m, jetstream.WithRetryAttempts(0))
	if err != nil {
		return 0, err
	}
	for published := &n.follower.published; published.Load() < ack.Sequence; {
		published.CompareAndSwap(min(published.Load(), ack.Sequence), ack.Sequence)
	}
	if ack.Sequence <= before && !ack.Duplicate {
		err = fmt.Errorf("the log in NATS has lost writes: it ends at %d, and this node has applied %d", ack.Sequence, before)
		n.stop(err)
	}
	return ack.Sequence, err
}

// publishTime is how long one attempt to store a message may take.
const publishTime = time.Second

// append may send a message many times, well within the time that JetStream remembers its ID.
func (n *Node) append(ctx context.Context, m *nats.Msg) (uint64, error) {
	return persist(ctx, n, publishTime, func(ctx context.Context) (uint64, error) { return n.publish(ctx, m) })
}

// errTrimmed is a part of the log, or a parcel, that is gone.
var errTrimmed = errors.New("it is no longer in NATS")

// nextOn returns a stream's first message from a position on whose subject matches.
// Any NATS server with a copy of the stream answers, and it may be behind.
func nextOn(ctx context.Context, stream jetstream.Stream, from uint64, subject string) (*jetstream.RawStreamMsg, error) {
	return fromAnyCopy(ctx, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
		return stream.GetMsg(ctx, from, jetstream.WithGetMsgSubject(subject))
	})
}

// fetch is nextOn for the log. It returns nil if there is no such entry.
func (n *Node) fetch(ctx context.Context, from uint64, subject string) (*entry, error) {
	m, err := nextOn(ctx, n.log, from, n.subject(subject))
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return newEntry(m.Sequence, m.Subject, m.Header, m.Data), nil
}
