package cluster

import "time"

// keep does the housekeeping: a cut when the log has grown or holds erased users, a
// snapshot of each shard after every cut, and a trim behind the snapshots. It goes
// by what is in NATS, so any node can take it up where another has stopped.
func (n *Node) keep() error {
	k := keeper{Node: n}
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
		if pending, err := k.round(); err != nil && n.ctx.Err() == nil {
			n.options.Log.Warn("cannot take a snapshot or trim the log yet", "error", err)
		} else if pending {
			wait = 2 * retryPause
		}
	}
}

type keeper struct {
	*Node
	lastClear time.Time // when the log last held no erasure that needs a cut
}

func (k *keeper) round() (pending bool, _ error) {
	var own snapshot
	revision, err := k.read(k.ctx, snapshotKey(k.options.Shard), &own)
	if err != nil {
		return false, err
	}
	last, err := k.lastCut()
	if err != nil {
		return false, err
	}
	if at := k.follower.applied.Load(); own.Position < last.position && at.position >= last.position {
		return true, k.takeSnapshot(at, revision)
	}
	if !k.leads(true) {
		return false, nil
	}
	if last.uncovered == 0 || k.lastClear.IsZero() {
		k.lastClear = time.Now()
	}
	// Erasures that come close together share a cut. For size alone, snapshots
	// cost no more to write than the log that they replace.
	if time.Since(k.lastClear) > k.charter.Lease/2 || k.follower.uncut.Load() > max(k.options.LogBytes, own.Parcel.Size) {
		if last.uncovered > 0 {
			_, err = k.cutCleanly(k.ctx)
		} else {
			_, err = k.cut(k.ctx, last.covers)
		}
		if err != nil {
			return false, err
		}
		k.lastClear = time.Now()
		k.follower.uncut.Store(0)
		return true, nil
	}
	if last.position == 0 {
		return false, nil
	}
	return true, k.trim()
}
