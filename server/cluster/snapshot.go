package cluster

import (
	"errors"
	"fmt"
	"io"

	"github.com/nats-io/nats.go/jetstream"
)

// snapshot is a shard's data after some position of the log.
type snapshot struct {
	Position, Version uint64
	Parcel            parcel
}

func snapshotKey(shard int) string { return fmt.Sprint("snapshot.", shard) }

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
		return n.deleteParcel(p.Name)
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
	f.backlog, f.reader.fetched, f.reader.next, f.reader.behind = nil, nil, s.Position+1, true
	clear(f.votes)
	f.applied.Store(&applied{s.Position, n.db.Current()})
	return nil
}
