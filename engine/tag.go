package engine

import (
	"cmp"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/wire"
)

// Add puts users in a tag and makes them known.
type Add struct {
	Tag string
	IDs []string
	// Create makes the tag if there is none with just this name. Otherwise that
	// is an error, so that a typo cannot swallow an unsubscribe.
	Create bool
}

func (a Add) check() error { return cmp.Or(CheckName(a.Tag), checkIDs(a.IDs)) }

func (a Add) encode(w *wire.Writer) {
	w.Uint(addChange)
	w.Text(a.Tag)
	w.Texts(a.IDs)
	w.Bool(a.Create)
}

func (a Add) apply(c *catalog.Catalog) error { return applyAll(c, []Change{a}) }

func (a Add) gather(c *catalog.Catalog, edits *tagEdits) error {
	tag, err := edits.find(c, a.Tag, a.Create)
	if err != nil {
		return err
	}
	positions, err := ownPositions(c, a.IDs)
	if err == nil {
		edits.note(c, tag, positions, true)
	}
	return err
}

// Remove takes users out of a tag. That neither adds nor drops a known user.
type Remove struct {
	Tag string
	IDs []string
}

func (Remove) shrinks() {}

func (r Remove) check() error { return cmp.Or(CheckName(r.Tag), checkIDs(r.IDs)) }

func (r Remove) encode(w *wire.Writer) {
	w.Uint(removeChange)
	w.Text(r.Tag)
	w.Texts(r.IDs)
}

func (r Remove) apply(c *catalog.Catalog) error { return applyAll(c, []Change{r}) }

func (r Remove) gather(c *catalog.Catalog, edits *tagEdits) error {
	tag, err := edits.find(c, r.Tag, false)
	if err == nil {
		edits.note(c, tag, c.Positions(r.IDs), false)
	}
	return err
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
	e, err := findOfKind(c, p.Tag, Tag, false)
	if err == nil {
		c.Names.Put(e.WithTag(e.Tag.InLayout(p.Layout)))
	}
	return err
}
