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
	// upkeepTime is how long NATS may take to list the parcels, or to delete one.
	upkeepTime = 10 * time.Second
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
	stored, err := within(n.ctx, upkeepTime, func(ctx context.Context) (*jetstream.StreamInfo, error) {
		return n.parcels.Info(ctx, jetstream.WithSubjectFilter(n.parcelSubject(">")))
	})
	if err != nil {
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
	for subject := range stored.State.Subjects {
		name := strings.TrimPrefix(subject, n.parcelSubject(""))
		isNeeded, isKnown := needed[name]
		if isOutdated(name, floor, snapshots) || !isNeeded && (isKnown || n.isStray(subject)) {
			if err := n.deleteParcel(name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (n *Node) isStray(subject string) bool {
	first, err := nextOn(n.ctx, n.parcels, 1, subject)
	return err == nil && time.Since(first.Time) > strayTime
}

// isOutdated reports whether a parcel is of a vote on a request up to floor, or
// of a snapshot that is older than its shard's.
func isOutdated(name string, floor uint64, snapshots []snapshot) bool {
	isBefore := func(prefix string, limit uint64) bool {
		rest, ok := strings.CutPrefix(name, prefix)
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
	if err := n.emptyLog(ctx); err != nil {
		return fmt.Errorf("the users are erased, but still in the log: %w", err)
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

// emptyLog waits until all that is in the log now has left the disks of NATS.
func (n *Node) emptyLog(ctx context.Context) error {
	cut, err := n.cutCleanly(ctx)
	for err == nil {
		var trimmed uint64
		if _, err := n.read(ctx, trimmedKey, &trimmed); err == nil && trimmed >= cut {
			break
		}
		if err = n.awaitShards(ctx); err == nil && !n.pause(ctx, retryPause) {
			err = n.interrupted(ctx)
		}
	}
	return err
}
