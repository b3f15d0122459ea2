package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go/jetstream"
)

// NATS keeps a stream in files of 8 MiB, and deleted messages stay in a file for
// as long as others in it live. This much padding closes the open one.
const paddingBytes = 9 << 20

// cut has all shards take snapshots, so that the log up to here can go. It returns
// the cut's position, and notes up to where erasures need no other.
func (n *Node) cut(ctx context.Context, covers uint64) (uint64, error) {
	m, err := n.message(ctx, cutKind, fmt.Sprint(covers, " ", n.newID()), nil, 0)
	if err != nil {
		return 0, err
	}
	return n.append(ctx, m)
}

// makeRoom is for a NATS that is full before the log is long enough for a cut.
func (n *Node) makeRoom(ctx context.Context) {
	if last, err := n.lastCut(); err == nil && n.follower.uncut.Load() > pieceBytes {
		_, _ = n.cut(ctx, last.covers) // The next write that is refused tries again.
	}
}

// cutCleanly is a cut with padding before it, so that all that goes leaves the disk.
func (n *Node) cutCleanly(ctx context.Context) (uint64, error) {
	covers, padding := n.position(), make([]byte, paddingBytes)
	// As an entry's parcel, the padding of the parcels' stream is deleted with the others.
	for size, left := paddingBytes, paddingBytes; left >= 0; size, left = pieceBytes, left-pieceBytes {
		m, err := n.message(ctx, paddingKind, n.newID(), bytes.NewReader(padding), int64(size))
		if err == nil {
			_, err = n.append(ctx, m)
		}
		if err != nil {
			return 0, err
		}
	}
	return n.cut(ctx, covers)
}

// lastCut is what the log says about cuts. A position is zero if it has none.
type lastCut struct {
	position, covers uint64
	// uncovered is the position of the last erasure, if no clean cut began after it.
	uncovered uint64
}

func (n *Node) lastCut() (last lastCut, _ error) {
	erasure, err := n.lastOfKind(erasureKind)
	cut, cutErr := n.lastOfKind(cutKind)
	if _, _ = fmt.Sscan(cut.id, &last.covers); erasure.position > last.covers {
		last.uncovered = erasure.position
	}
	last.position = cut.position
	return last, errors.Join(err, cutErr)
}

func (n *Node) lastOfKind(kind string) (*entry, error) {
	m, err := fromAnyCopy(n.ctx, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
		return n.log.GetLastMsgForSubject(ctx, n.subject("log."+kind+".*"))
	})
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return new(entry), nil
	} else if err != nil {
		return new(entry), err
	}
	return newEntry(m.Sequence, m.Subject, m.Header, nil), nil
}
