package engine

import (
	"context"
	"encoding/binary"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/radix"
	"github.com/throngdb/throng/engine/internal/wire"
)

// Change is one part of a write: an Add, Remove, Pin, Set, Record, Save, Drop,
// Expire, Retain or SetTimeZone.
type Change interface {
	// check refuses what is wrong whatever the database holds.
	check() error
	// apply must depend on nothing but the change and the catalog, since a
	// replay of the log has to reach the same state.
	apply(*catalog.Catalog) error
	encode(*wire.Writer)
}

// shrinking marks the changes that go on when the disk is short of space.
type shrinking interface{ shrinks() }

// maxWriteBytes bounds a log entry. Larger jobs are imports.
const maxWriteBytes = 256 << 20

// Write applies all of the changes or none. When it returns without an error,
// they are synced and every new query sees them.
//
// The context can withdraw a write only until it is queued.
func (db *DB) Write(ctx context.Context, changes ...Change) (version uint64, err error) {
	return db.WriteOnce(ctx, Once{}, changes...)
}

// WriteOnce is Write with an idempotency key. A repeat changes nothing, and
// returns the version that the first made.
func (db *DB) WriteOnce(ctx context.Context, once Once, changes ...Change) (version uint64, err error) {
	written, err := db.Apply(ctx, once, changes...)
	return written.Version, err
}

// Written says what a write did.
type Written struct {
	Version uint64
	// Erased is how many times it named an erased ID. Those parts were skipped.
	Erased uint64
}

// Apply is WriteOnce with a fuller answer.
func (db *DB) Apply(ctx context.Context, once Once, changes ...Change) (done Written, err error) {
	if len(changes) == 0 {
		return Written{Version: db.Current().number}, nil
	}
	j := &job{shrinks: true}
	for _, change := range changes {
		if err := change.check(); err != nil {
			return done, err
		}
		_, shrinks := change.(shrinking)
		j.shrinks = j.shrinks && shrinks
	}
	if j.entry = encodeChanges(changes); len(j.entry) > maxWriteBytes {
		return done, errorf(ErrInvalid, "a write may hold %d MiB; use an import for more", maxWriteBytes>>20)
	}
	if once.Content == nil {
		once.Content = j.entry
	}
	if j.receipt, err = once.receipt(db.now()); err != nil {
		return done, err
	}
	if db.proposes(ctx) {
		return db.replica.proposeWrite(ctx, j, changes)
	}
	j.apply = func(c *catalog.Catalog) error {
		kept, skipped, err := withoutErased(c, changes)
		if err != nil {
			return err
		}
		if done.Erased = uint64(skipped); skipped > 0 { // the log must not name them either
			j.entry = encodeChanges(kept)
		}
		j.logReceipt(done.Erased)
		return applyWithin(scopeOf(ctx), c, kept)
	}
	if done.Version, err = db.submitVetted(ctx, j, changes); err == nil && j.receipt != nil {
		done.Erased, _ = binary.Uvarint([]byte(j.receipt.Reply))
	}
	return done, err
}

func encodeChanges(changes []Change) []byte {
	var entry wire.Writer
	entry.Len(len(changes))
	for _, change := range changes {
		change.encode(&entry)
	}
	return entry.Bytes
}

// logReceipt ends a write's log entry with its receipt, if it has one.
func (j *job) logReceipt(skipped uint64) {
	if j.receipt != nil {
		j.receipt.Reply = string(binary.AppendUvarint(nil, skipped))
		entry := wire.Writer{Bytes: j.entry}
		entry.Text(j.receipt.Key)
		j.receipt.Encode(&entry)
		j.entry = entry.Bytes
	}
}

func applyAll(c *catalog.Catalog, changes []Change) (err error) {
	var edits tagEdits
	for _, change := range changes {
		if toTag, ok := change.(tagChange); ok {
			err = toTag.gather(c, &edits)
		} else {
			edits.settle(c)
			err = change.apply(c)
		}
		if err != nil {
			return err
		}
	}
	edits.settle(c)
	return nil
}

// These numbers are stored.
const (
	addChange = iota + 1
	removeChange
	dropChange
	pinChange
	setChange
	recordChange
	saveChange
	zoneChange
	expireChange
	retainChange
	sweepChange
	keysChange
	bookmarkChange
)

// decodeJob reads a log entry: the changes, and then a receipt if there is one.
func decodeJob(entry []byte) (*job, error) {
	r := &wire.Reader{Bytes: entry}
	changes := decodeChanges(r)
	j := &job{apply: func(c *catalog.Catalog) error { return applyAll(c, changes) }}
	if len(r.Bytes) > 0 {
		j.receipt = catalog.DecodeReceipt(r.Text(), r)
	}
	if err := r.Close(); err != nil {
		return nil, err
	}
	for _, change := range changes {
		if err := checkLogged(change); err != nil {
			return nil, errorf(ErrDamaged, "%v: %v", ErrDamaged, err)
		}
	}
	return j, nil
}

func decodeChanges(r *wire.Reader) []Change {
	changes := make([]Change, r.Len())
	for i := range changes {
		switch r.Uint() {
		case addChange:
			changes[i] = Add{r.Text(), r.Texts(), r.Bool()}
		case removeChange:
			changes[i] = Remove{r.Text(), r.Texts()}
		case dropChange:
			changes[i] = Drop{r.Text()}
		case pinChange:
			changes[i] = Pin{r.Text(), Layout(r.Uint())}
		case setChange:
			changes[i] = Set{r.Text(), r.Text(), r.Text(), r.Bool(), Kind(r.Uint())}
		case recordChange:
			changes[i] = decodeRecord(r)
		case saveChange:
			changes[i] = Save{r.Text(), r.Text()}
		case zoneChange:
			changes[i] = SetTimeZone{r.Text()}
		case expireChange:
			changes[i] = decodeExpire(r)
		case retainChange:
			changes[i] = Retain{r.Text(), int(r.Int())}
		case keysChange:
			changes[i] = keyEffects{r.Int(), []byte(r.Text())}
		case bookmarkChange:
			changes[i] = decodeBookmarkMove(r)
		case sweepChange:
			changes[i] = sweepAt(r.Int())
		default:
			r.Fail()
		}
	}
	return changes
}

// find resolves a name to write to. With create, only the exact name counts,
// and nil means that there is none.
func find(c *catalog.Catalog, name string, create bool) (*catalog.Entry, error) {
	if create {
		return c.Names.Exact(name), nil
	}
	e, err := c.Names.Resolve(name)
	if err != nil {
		return nil, nameError(err)
	}
	return e, nil
}

func findOfKind(c *catalog.Catalog, name string, kind Kind, create bool) (*catalog.Entry, error) {
	e, err := find(c, name, create)
	if err != nil {
		return nil, err
	}
	if e == nil && kind == Tag {
		if err := c.CheckUnadopted(name); err != nil {
			return nil, errorf(ErrConflict, "%v", err)
		}
	}
	return ofKind(e, name, kind)
}

// ofKind returns e if it is of a kind, or a new entry if e is nil.
func ofKind(e *catalog.Entry, name string, kind Kind) (*catalog.Entry, error) {
	if e == nil {
		return catalog.NewEntry(name, kind), nil
	}
	if e.Kind != kind {
		return nil, errorf(ErrConflict, "%q is %v, not %v", e.Name, e.Kind, kind)
	}
	return e, nil
}

// meet makes users known, and returns the sorted positions of those who are this shard's.
func meet(c *catalog.Catalog, ids ...string) ([]uint64, error) {
	positions, err := ownPositions(c, ids)
	makeKnown(c, positions)
	return positions, err
}

// ownPositions gives users positions, and returns those that are this shard's.
func ownPositions(c *catalog.Catalog, ids []string) ([]uint64, error) {
	positions, err := c.Intern(ids)
	if err != nil {
		return nil, errorf(ErrInvalid, "%v", err)
	}
	return c.Shard.Own(positions), nil
}

// makeKnown sorts the positions.
func makeKnown(c *catalog.Catalog, positions []uint64) {
	radix.Sort(positions, 0)
	c.Known = c.Known.With(positions)
}
