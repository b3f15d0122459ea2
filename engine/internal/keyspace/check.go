package keyspace

import (
	"errors"
	"slices"

	"github.com/throngdb/throng/engine/internal/object"
)

var errPage = errors.New("a page of keys is malformed")

// Verify reads all of a table, and checks that it is in order.
func (t *Table) Verify() error {
	for i, p := range t.pages {
		if p.base == nil || !wellFormed(p.base) || p.recent != nil && !wellFormed(p.recent) {
			return errPage
		}
		cells, due := slices.Collect(p.cells().from(0)), int64(0)
		for j, c := range cells {
			if due = sooner(due, c.Expiry); t.pageOf(c.Rank, c.Key) != i || j > 0 && cells[j-1].compare(c.Rank, c.Key) >= 0 {
				return errPage
			}
		}
		if len(cells) != p.count || due != p.due {
			return errPage
		}
	}
	return nil
}

// wellFormed relies on a run being read by plain Go, so that a malformed one at
// worst indexes out of range.
func wellFormed(o *object.Object) (ok bool) {
	o.Bytes() // a failure to load is not for here to catch
	defer func() { ok = recover() == nil }()
	r := loadRun(o)
	r.due() // reads every cell
	return true
}

// Verify reads all of a large value.
func (l *large) Verify() error {
	if m := l.Members; m != nil {
		if err := errors.Join(m.byName.Verify(), m.byScore.Verify()); err != nil || m.byName.Len() == m.byScore.Len() {
			return err
		}
		return errors.New("its two lists of members differ")
	}
	if err := l.Bits.Bitmap().Check(); err != nil || l.Bits.Bitmap().End() <= l.Length*8 {
		return err
	}
	return errors.New("it has bits past its length")
}
