package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// parcel is data that is too large for the log. Its pieces are messages on one
// subject, in a stream of their own.
//
// JetStream's object store is laid out alike, but its calls cannot be repeated
// piece by piece, and so wait for a NATS server that hangs.
type parcel struct {
	Name string
	Size int64
}

// offsetHeader says where a piece lies in its parcel.
const offsetHeader = "Throng-Offset"

func (n *Node) parcelSubject(name string) string { return n.subject("parcel." + name) }

func parcelOf(e *entry) (p parcel, err error) {
	err = json.Unmarshal(e.data, &p)
	return p, err
}

// packEntry stores the data of an entry, and returns what stands for it in the log.
func (n *Node) packEntry(ctx context.Context, kind, id string, data io.Reader) ([]byte, error) {
	folder := "entry"
	if kind == voteKind { // Only one replica's gets into the log, so a trim goes by the name.
		folder = id
	}
	p, err := n.pack(ctx, folder+"/"+n.newID(), data)
	if err != nil {
		return nil, err
	}
	return json.Marshal(p)
}

func (n *Node) pack(ctx context.Context, name string, data io.Reader) (parcel, error) {
	p := parcel{Name: name}
	var piece bytes.Buffer
	for start := time.Now().Round(0); ; {
		piece.Reset()
		size, err := piece.ReadFrom(io.LimitReader(data, pieceBytes))
		switch {
		case err != nil:
		case time.Since(start) > strayTime/2:
			err = unavailable("storing data in NATS has taken more than %v", strayTime/2)
		case size == 0:
			return p, nil
		default:
			err = n.appendPiece(ctx, p, piece.Bytes())
		}
		if p.Size += size; err != nil {
			_ = n.deleteParcel(name) // or else it goes with a later trim
			return p, err
		}
	}
}

func (n *Node) appendPiece(ctx context.Context, p parcel, data []byte) error {
	offset := strconv.FormatInt(p.Size, 10)
	m := &nats.Msg{Subject: n.parcelSubject(p.Name), Data: data, Header: nats.Header{offsetHeader: {offset}, jetstream.MsgIDHeader: {p.Name + "#" + offset}}}
	_, err := persist(ctx, n, publishTime, func(ctx context.Context) (*jetstream.PubAck, error) {
		return n.js.PublishMsg(ctx, m, jetstream.WithRetryAttempts(0))
	})
	return err
}

func (n *Node) deleteParcel(name string) error {
	ctx, cancel := context.WithTimeout(n.ctx, upkeepTime)
	defer cancel()
	return n.parcels.Purge(ctx, jetstream.WithPurgeSubject(n.parcelSubject(name)))
}

// unpack returns a reader that waits for NATS as long as the node runs. It fails
// with errTrimmed if the parcel is gone.
func (n *Node) unpack(p parcel) io.Reader { return &parcelReader{node: n, parcel: p} }

type parcelReader struct {
	node   *Node
	parcel parcel
	offset int64
	last   uint64 // the place in the stream of the piece before
	unread []byte
}

func (r *parcelReader) Read(into []byte) (int, error) {
	// A NATS server that is behind says as well that there is no such piece.
	const mostDenials = 40
	for n, denials := r.node, 0; len(r.unread) == 0; {
		if r.offset >= r.parcel.Size {
			return 0, io.EOF
		}
		m, err := nextOn(n.ctx, n.parcels, r.last+1, n.parcelSubject(r.parcel.Name))
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			denials++
		}
		switch {
		case err == nil:
			// Any other is a piece that was stored twice, or follows one that is gone.
			if r.last = m.Sequence; m.Header.Get(offsetHeader) == strconv.FormatInt(r.offset, 10) {
				r.unread, r.offset = m.Data, r.offset+int64(len(m.Data))
			}
		case denials == mostDenials:
			return 0, fmt.Errorf("cannot read %s: %w", r.parcel.Name, errTrimmed)
		case !n.pause(n.ctx, retryPause):
			return 0, n.Err()
		}
	}
	size := copy(into, r.unread)
	r.unread = r.unread[size:]
	return size, nil
}
