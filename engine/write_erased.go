package engine

import (
	"cmp"
	"slices"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/erasure"
	"github.com/throngdb/throng/engine/value"
)

// naming is a change that can name users.
type naming interface {
	// withoutErased returns the change less its parts about erased users, and how
	// many those were. What it does to names stays, so that the rest of its write
	// fares as it would have.
	withoutErased(*catalog.Catalog) (Change, int)
}

// quoting is a change with an expression, which may be impossible to rewrite.
type quoting interface {
	unnamed(*catalog.Catalog) (Change, int, error)
}

// nobody stands in the log for the erased user of a Set or a Record.
const nobody = ""

func withoutErased(c *catalog.Catalog, changes []Change) (_ []Change, skipped int, err error) {
	if !c.Erased.Any() {
		return changes, 0, nil
	}
	changes = slices.Clone(changes)
	for i, change := range changes {
		var n int
		switch change := change.(type) {
		case naming:
			changes[i], n = change.withoutErased(c)
		case quoting:
			changes[i], n, err = change.unnamed(c)
		}
		if skipped += n; err != nil {
			return nil, 0, err
		}
	}
	return changes, skipped, nil
}

func notErased(c *catalog.Catalog, ids []string) (kept []string, skipped int) {
	kept = slices.DeleteFunc(slices.Clone(ids), c.Erased.Has)
	return kept, len(ids) - len(kept)
}

func (a Add) withoutErased(c *catalog.Catalog) (_ Change, skipped int) {
	a.IDs, skipped = notErased(c, a.IDs)
	return a, skipped
}

func (r Remove) withoutErased(c *catalog.Catalog) (_ Change, skipped int) {
	r.IDs, skipped = notErased(c, r.IDs)
	return r, skipped
}

func (s Set) withoutErased(c *catalog.Catalog) (Change, int) {
	if !c.Erased.Has(s.ID) {
		return s, 0
	}
	return Set{ID: nobody, Attribute: s.Attribute, Create: s.Create, Kind: s.Kind}, 1
}

func (r Record) withoutErased(c *catalog.Catalog) (Change, int) {
	if !c.Erased.Has(r.ID) {
		return r, 0
	}
	return Record{ID: nobody, Event: r.Event, Time: value.DayStart(0), Create: r.Create}, 1
}

func (s Save) unnamed(c *catalog.Catalog) (_ Change, skipped int, err error) {
	s.Expression, skipped, err = erasure.Unnamed(c, s.Name, s.Expression)
	return s, skipped, err
}

// checkLogged is check for a change from the log, whose user may be nobody.
func checkLogged(change Change) error {
	switch c := change.(type) {
	case Set:
		if c.Value == "" {
			c.ID = cmp.Or(c.ID, "0")
		}
		return c.check()
	case Record:
		c.ID = cmp.Or(c.ID, "0")
		return c.check()
	}
	return change.check()
}
