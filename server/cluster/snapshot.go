package cluster

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// snapshot is a shard's data after some position of the log.
type snapshot struct {
	Position, Version uint64
	Parcel            parcel
}

func snapshotKey(shard int) string { return fmt.Sprint("snapshot.", shard) }

// keep does the housekeeping: a cut when the log has grown, a snapshot of each
// shard after every cut, and a trim behind the snapshots. All that it goes by is
// in NATS, so any node can take it up where another has stopped.
func (n *Node) keep() error {
	for wait := time.Second; ; {
		select {
		case <-time.After(wait):
		case <-n.keeperWake:
		case <-n.ctx.Done():
			return nil
		}
		if wait = time.Second; !n.leads(false) {
			continue
		}
		if pending, err := n.keepOnce(); err != nil && n.ctx.Err() == nil {
			n.options.Log.Warn("cannot take a snapshot or trim the log yet", "error", err)
		} else if pending {
			wait = 4 * retryPause
		}
	}
}

func (n *Node) keepOnce() (pending bool, _ error) {
	var own snapshot
	revision, err := n.read(n.ctx, snapshotKey(n.options.Shard), &own)
	if err != nil {
		return false, err
	}
	// Snapshots then cost no more to write than the log that they replace.
	if n.leads(true) && n.follower.uncut.Load() > max(n.options.LogBytes, own.Parcel.Size) {
		if _, err := n.mark(cutKind); err != nil {
			return false, err
		}
		n.follower.uncut.Store(0)
	}
	last, err := n.log.GetLastMsgForSubject(n.ctx, n.subject("log."+cutKind+".*"))
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	if at := n.follower.applied.Load(); own.Position < last.Sequence && at.position >= last.Sequence {
		err = n.takeSnapshot(at, revision)
	}
	if err == nil && n.leads(true) {
		err = n.trim()
	}
	return true, err
}

func snapshotPrefix(shard int) string { return fmt.Sprint("snapshot/", shard, "/") }

func (n *Node) takeSnapshot(at *applied, replaces uint64) error {
	data, out := io.Pipe()
	defer data.Close()
	n.running.Go(func() { out.CloseWithError(at.version.Snapshot(n.ctx, out)) })
	p, err := n.pack(n.ctx, fmt.Sprint(snapshotPrefix(n.options.Shard), at.position, "/", n.newID()), data)
	if err != nil {
		return err
	}
	_, err = n.write(n.ctx, snapshotKey(n.options.Shard), snapshot{at.position, at.version.Number(), p}, replaces)
	if errors.Is(err, jetstream.ErrKeyExists) { // Another replica was quicker.
		n.discard(p)
		return nil
	} else if err == nil {
		n.options.Log.Info("took a snapshot", "position", at.position, "bytes", p.Size)
	}
	return err
}

// skipToSnapshot takes the follower over a gap. It fails unless the shard's
// snapshot covers what is missing, since a write would be lost.
func (n *Node) skipToSnapshot(gap error) error {
	// The NATS server that answers may be a little behind.
	for refused := 0; refused < 20; {
		var s snapshot
		_, err := n.read(n.ctx, snapshotKey(n.options.Shard), &s)
		if err == nil && s.Position <= n.position() {
			refused++
		} else if err == nil {
			if err = n.load(s); !errors.Is(err, errTrimmed) {
				return err
			}
			refused += 5
		}
		if !n.pause(n.ctx, 2*retryPause) {
			return n.Err()
		}
	}
	return fmt.Errorf("%w, and no snapshot covers that; NATS has lost data, so restore a backup into a new cluster", gap)
}

func (n *Node) load(s snapshot) error {
	if s.Version > n.replica.Version() {
		n.options.Log.Info("loading a snapshot", "position", s.Position, "bytes", s.Parcel.Size)
		if err := n.replica.Load(n.ctx, n.unpack(s.Parcel)); err != nil {
			return err
		}
	}
	f := &n.follower
	f.backlog, f.reader.next, f.reader.behind = nil, s.Position+1, true
	clear(f.votes)
	f.applied.Store(&applied{s.Position, n.db.Current()})
	return nil
}
