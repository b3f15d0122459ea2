package engine

import (
	"context"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/radix"
	"github.com/throngdb/throng/engine/internal/wire"
)

// Change is one part of a write: an Add, Remove, Drop or Pin.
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
		default:
			r.Fail()
		}
	}
	return changes, r.Close()
}

// Add puts users in a tag and makes them known.
type Add struct {
	Tag string
	IDs []string
	// Create makes the tag if there is none. Otherwise that is an error, so
	// that a typo cannot swallow an unsubscribe.
	Create bool
}

func (a Add) check() error { return checkTagAndIDs(a.Tag, a.IDs) }

func (a Add) encode(w *wire.Writer) {
	w.Uint(addChange)
	w.Text(a.Tag)
	w.Texts(a.IDs)
	w.Bool(a.Create)
}

func (a Add) apply(c *catalog.Catalog) error {
	e, err := findTag(c, a.Tag, a.Create)
	if err != nil {
		return err
	}
	positions, err := c.Intern(a.IDs)
	if err != nil {
		return errorf(ErrInvalid, "%v", err)
	}
	radix.Sort(positions, 0)
	c.Known = c.Known.With(positions)
	c.Put(&catalog.Entry{Name: e.Name, Tag: e.Tag.With(positions)})
	return nil
}

// Remove takes users out of a tag. That neither adds nor drops a known user.
type Remove struct {
	Tag string
	IDs []string
}

func (r Remove) check() error { return checkTagAndIDs(r.Tag, r.IDs) }

func (r Remove) encode(w *wire.Writer) {
	w.Uint(removeChange)
	w.Text(r.Tag)
	w.Texts(r.IDs)
}

func (r Remove) apply(c *catalog.Catalog) error {
	e, err := findTag(c, r.Tag, false)
	if err != nil {
		return err
	}
	positions := c.Positions(r.IDs)
	slices.Sort(positions)
	c.Put(&catalog.Entry{Name: e.Name, Tag: e.Tag.Without(positions)})
	return nil
}

// Drop deletes a name and its data. Its users stay known.
type Drop struct{ Name string }

func (d Drop) check() error { return CheckName(d.Name) }

func (d Drop) encode(w *wire.Writer) {
	w.Uint(dropChange)
	w.Text(d.Name)
}

func (d Drop) apply(c *catalog.Catalog) error {
	e, err := c.Resolve(d.Name)
	if err != nil {
		return nameError(err)
	}
	c.Delete(e)
	return nil
}

// Pin chooses how a tag is held from now on.
type Pin struct {
	Tag    string
	Layout Layout
}

func (p Pin) check() error {
	if p.Layout > Both {
		return errorf(ErrInvalid, "there is no layout number %d", uint8(p.Layout))
	}
	return CheckName(p.Tag)
}

func (p Pin) encode(w *wire.Writer) {
	w.Uint(pinChange)
	w.Text(p.Tag)
	w.Uint(uint64(p.Layout))
}

func (p Pin) apply(c *catalog.Catalog) error {
	e, err := findTag(c, p.Tag, false)
	if err == nil {
		c.Put(&catalog.Entry{Name: e.Name, Tag: e.Tag.InLayout(p.Layout)})
	}
	return err
}

func checkTagAndIDs(tag string, ids []string) error {
	if err := CheckName(tag); err != nil {
		return err
	}
	return checkIDs(ids)
}

// findTag resolves the name of a tag to write to. A name that differs from an
// existing one in case alone means that one, here as in an expression.
func findTag(c *catalog.Catalog, name string, create bool) (*catalog.Entry, error) {
	find := c.Resolve
	if create {
		find = c.Find
	}
	e, err := find(name)
	if err != nil {
		return nil, nameError(err)
	}
	if e == nil {
		e = &catalog.Entry{Name: name, Tag: bitmap.Empty}
	}
	return e, nil
}
