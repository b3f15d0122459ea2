package engine

import (
	"context"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/radix"
	"github.com/throngdb/throng/engine/internal/wire"
)

// Change is one part of a write: an Add, Remove, Pin, Set, Record, Save, Drop
// or SetTimeZone.
type Change interface {
	// check refuses what is wrong whatever the database holds.
	check() error
	// apply must depend on nothing but the change and the catalog, since a
	// replay of the log has to reach the same state.
	apply(*catalog.Catalog) error
	encode(*wire.Writer)
}

// maxWriteBytes bounds a log entry. Larger jobs are imports.
const maxWriteBytes = 256 << 20

// Write applies all of the changes or none. When it returns without an error,
// they are synced and every new query sees them.
//
// The context can withdraw a write only until it is queued.
func (db *DB) Write(ctx context.Context, changes ...Change) (version uint64, err error) {
	if len(changes) == 0 {
		return db.Current().number, nil
	}
	var entry wire.Writer
	entry.Len(len(changes))
	for _, change := range changes {
		if err := change.check(); err != nil {
			return 0, err
		}
		change.encode(&entry)
	}
	if len(entry.Bytes) > maxWriteBytes {
		return 0, errorf(ErrInvalid, "a write may hold %d MiB; use an import for more", maxWriteBytes>>20)
	}
	return db.applier.submit(ctx, &job{entry: entry.Bytes, apply: func(c *catalog.Catalog) error { return applyAll(c, changes) }})
}

func applyAll(c *catalog.Catalog, changes []Change) error {
	for _, change := range changes {
		if err := change.apply(c); err != nil {
			return err
		}
	}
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
)

func decodeChanges(entry []byte) ([]Change, error) {
	r := &wire.Reader{Bytes: entry}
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
		default:
			r.Fail()
		}
	}
	return changes, r.Close()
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

// meet makes users known, and returns their sorted positions.
func meet(c *catalog.Catalog, ids ...string) ([]uint64, error) {
	positions, err := c.Intern(ids)
	if err != nil {
		return nil, errorf(ErrInvalid, "%v", err)
	}
	radix.Sort(positions, 0)
	c.Known = c.Known.With(positions)
	return positions, nil
}
