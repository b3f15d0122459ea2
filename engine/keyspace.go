package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/exec"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/wire"
	"github.com/throngdb/throng/engine/keys"
)

// ViewKeys calls read with the keys of the current version. No scope applies.
func (db *DB) ViewKeys(read func(*keys.Tx)) (err error) {
	if db.replica != nil {
		return errNoKeys
	}
	defer object.Catch(&err)
	keys.View(db.Current().catalog, db.executor, db.now().UnixMilli(), read)
	return nil
}

// UpdateKeys calls change, on another goroutine and with all other writes held
// back. If it returns nil, what change saw and did is synced and visible.
// Otherwise nothing was applied, and nothing that change saw may be relied on.
func (db *DB) UpdateKeys(change func(*keys.Tx)) error { return db.joinKeyJob(false, change) }

// ShrinkKeys is UpdateKeys for a change that adds no data, and so may go on when
// the disk is short of space.
func (db *DB) ShrinkKeys(change func(*keys.Tx)) error { return db.joinKeyJob(true, change) }

// UpdateKeysHere is UpdateKeys for a caller who gathers the changes of many. It
// runs on the caller's goroutine, and may call meanwhile while the disk works.
// Rather than wait long for another write, it fails without calling change.
func (db *DB) UpdateKeysHere(change func(*keys.Tx), meanwhile func()) error {
	if db.replica != nil {
		return errNoKeys
	}
	j, k := new(job), &keyJob{changes: []func(*keys.Tx){change}}
	j.apply = func(c *catalog.Catalog) error { return db.applyKeyJob(k, j, c) }
	if err := db.applier.runHere(j, meanwhile); !errors.Is(err, errUnchanged) {
		return err
	}
	return nil
}

// keyJobs is the way of changes to keys to the applier.
type keyJobs struct {
	growing, shrinking keyLine
	writer             keys.Writer // only the applier uses it
}

// A string that is not written out yet counts for this part of its size towards
// the next checkpoint, which has to do that.
const debtShare = 64

var errUnchanged = errors.New("nothing changed")

func (db *DB) joinKeyJob(shrinks bool, change func(*keys.Tx)) error {
	if db.replica != nil {
		return errNoKeys
	}
	line := &db.keyJobs.growing
	if shrinks {
		line = &db.keyJobs.shrinking
	}
	k, leads := line.join(change)
	if !leads {
		<-k.done
		return k.err
	}
	defer line.finish(k)
	k.awaitCrowd()
	j := &job{shrinks: shrinks}
	j.apply = func(c *catalog.Catalog) error {
		line.seal(k)
		return db.applyKeyJob(k, j, c)
	}
	if _, err := db.applier.submit(context.Background(), j); !errors.Is(err, errUnchanged) {
		k.err = err
	}
	return k.err
}

func (db *DB) applyKeyJob(k *keyJob, j *job, c *catalog.Catalog) error {
	tx := db.keyJobs.writer.Begin(c, db.executor, db.now().UnixMilli())
	for _, change := range k.changes {
		change(tx)
	}
	effects, debt := tx.End()
	if k.logged = len(effects); k.logged == 0 {
		return errUnchanged
	}
	if j.debt = int(debt / debtShare); len(effects) <= maxGroupBytes {
		entry := wire.Writer{Bytes: make([]byte, 0, len(effects)+32)}
		entry.Len(1)
		keyEffects{tx.Now(), effects}.encode(&entry)
		j.entry = entry.Bytes
	}
	return nil
}

// keyEffects is how the log holds a Tx.
type keyEffects struct {
	now     int64
	effects []byte
}

func (keyEffects) check() error { return nil }

func (e keyEffects) encode(w *wire.Writer) {
	w.Uint(keysChange)
	w.Int(e.now)
	w.Len(len(e.effects))
	w.Bytes = append(w.Bytes, e.effects...)
}

func (e keyEffects) apply(c *catalog.Catalog) error {
	tx := new(keys.Writer).Begin(c, exec.New(1, exec.Planned), e.now)
	if err := tx.Replay(e.effects); err != nil {
		return errorf(ErrDamaged, "%v: %v", ErrDamaged, err)
	}
	tx.End()
	return nil
}

// sweepKeys removes the keys that have expired. Reads already miss them, but
// expressions and the disk do not.
func (db *DB) sweepKeys(ctx context.Context) error {
	var expired [][]byte
	err := db.ViewKeys(func(tx *keys.Tx) { expired = tx.Expired() })
	for names := range slices.Chunk(expired, 10_000) {
		if err == nil && ctx.Err() == nil {
			err = db.ShrinkKeys(func(tx *keys.Tx) { tx.Reap(names) })
		}
	}
	return err
}
