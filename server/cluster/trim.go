package cluster

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// trimmedKey holds the position up to which the log and its parcels are gone.
	trimmedKey = "trimmed"
	// strayTime is the age at which a parcel that nothing refers to is taken to be
	// left over from a node that failed, and no longer on its way.
	strayTime = 6 * time.Hour
)

// snapshots returns each shard's, in order.
func (n *Node) snapshots(ctx context.Context) ([]snapshot, error) {
	all := make([]snapshot, n.options.Shards)
	for i := range all {
		if _, err := n.read(ctx, snapshotKey(i+1), &all[i]); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// trim deletes what lies behind the snapshots of all shards. It waits for the
// live nodes, which would otherwise have to load one.
func (n *Node) trim() error {
	snapshots, err := n.snapshots(n.ctx)
	if err != nil {
		return err
	}
	floor, trimmed := snapshots[0].Position, uint64(0)
	for _, s := range snapshots {
		floor = min(floor, s.Position)
	}
	revision, err := n.read(n.ctx, trimmedKey, &trimmed)
	if err != nil || floor <= trimmed || n.position() < floor {
		return err
	}
	for _, state := range n.pingAll() {
		if state.position < floor {
			return nil
		}
	}
	// An erasure that slipped in during a cut needs another, and is what calls for it.
	if last, err := n.lastCut(); err != nil || last.uncovered > 0 && last.uncovered <= floor {
		return err
	}
	if err := n.deleteParcels(floor, snapshots); err != nil {
		return err
	}
	if err := n.log.Purge(n.ctx, jetstream.WithPurgeSequence(floor+1)); err != nil {
		return err
	}
	_, err = n.write(n.ctx, trimmedKey, floor, revision)
	return err
}

func (n *Node) deleteParcels(floor uint64, snapshots []snapshot) error {
	objects, err := within(n.ctx, objectTime, func(ctx context.Context) ([]*jetstream.ObjectInfo, error) {
		return n.parcels.List(ctx, jetstream.ListObjectsShowDeleted())
	})
	if err != nil && !errors.Is(err, jetstream.ErrNoObjectsFound) {
		return err
	}
	needed := map[string]bool{} // false for a parcel that is known not to be
	for _, s := range snapshots {
		needed[s.Parcel.Name] = true
	}
	for from := uint64(1); ; {
		e, err := n.fetch(n.ctx, from, "log.*.parcel")
		if err != nil {
			return err
		} else if e == nil {
			break
		}
		p, err := parcelOf(e)
		if err != nil {
			return err
		}
		needed[p.Name], from = e.position > floor, e.position+1
	}
	for _, o := range objects {
		isNeeded, isKnown := needed[parcelNameOf(o.Name)]
		if isOutdated(o.Name, floor, snapshots) || !isNeeded && (isKnown || o.Deleted || time.Since(o.ModTime) > strayTime) {
			if err := n.deleteObject(o.Name); err != nil {
				return err
			}
		}
	}
	return nil
}

// isOutdated reports whether an object is of a vote on a request up to floor, or
// of a snapshot that is older than its shard's.
func isOutdated(object string, floor uint64, snapshots []snapshot) bool {
	isBefore := func(prefix string, limit uint64) bool {
		rest, ok := strings.CutPrefix(object, prefix)
		digits, _, _ := strings.Cut(rest, "/")
		position, _ := strconv.ParseUint(digits, 10, 64)
		return ok && position < limit
	}
	for i, s := range snapshots {
		if isBefore(snapshotPrefix(i+1), s.Position) {
			return true
		}
	}
	return isBefore(votePrefix, floor+1)
}

// Purge implements engine.Cluster. A node that is down purges when it is back.
func (n *Node) Purge(ctx context.Context) error {
	version := n.replica.Version()
	cut, err := n.cut(ctx)
	if err != nil {
		return err
	}
	for {
		var trimmed uint64
		if _, err := n.read(ctx, trimmedKey, &trimmed); err == nil && trimmed >= cut {
			break
		}
		for shard := 1; shard <= n.options.Shards; shard++ {
			if err := n.awaitShard(ctx, shard); err != nil {
				return fmt.Errorf("the users are erased, but still in the log: %w", err)
			}
		}
		if !n.pause(ctx, retryPause) {
			return n.interrupted(ctx)
		}
	}
	for _, p := range n.roster.view.Load().peers {
		if _, err := n.askPatiently(ctx, p, purgeQuestion, version); errors.Is(err, errSilent) {
			return unavailable("the users are erased, but node %s of shard %d/%d does not answer and may still have them in its files", p.name, p.shard, n.options.Shards)
		} else if err != nil {
			return err
		}
	}
	return n.replica.Purge(ctx)
}
