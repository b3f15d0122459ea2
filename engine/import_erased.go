package engine

import (
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
)

// An import drops an erased user's rows as they come, before any of their cells
// can reach a dictionary or the disk. Whoever is erased after that is dropped by
// the commit.

// erasedRows counts and returns the ascending indexes of a batch's erased users.
func (im *Import) erasedRows(ids IDs) []int {
	rows := im.db.Current().catalog.Erased.Sieve().Rows(ids.Integers, ids.Texts)
	im.skipped += uint64(len(rows))
	return rows
}

// withoutRows returns a list less some rows, each of which is width items long.
// The list itself is not changed.
func withoutRows[T any](list []T, width int, rows []int) []T {
	if len(rows) == 0 {
		return list
	}
	kept, from := make([]T, 0, len(list)), 0
	for _, row := range rows {
		kept, from = append(kept, list[from:row*width]...), (row+1)*width
	}
	return append(kept, list[from:]...)
}

func (ids IDs) without(rows []int) IDs {
	n, _ := slices.BinarySearch(rows, len(ids.Integers))
	textRows := slices.Clone(rows[n:])
	for i := range textRows {
		textRows[i] -= len(ids.Integers)
	}
	return IDs{withoutRows(ids.Integers, 1, rows[:n]), withoutRows(ids.Texts, 1, textRows)}
}

// withMissing returns a column of n rows without the values in some.
func (col Column) withMissing(n int, rows []int) Column {
	if len(rows) == 0 || len(col.Missing) > 0 && len(col.Missing) != n { // which encoding refuses
		return col
	}
	missing := make([]bool, n)
	copy(missing, col.Missing)
	for _, row := range rows {
		missing[row] = true
	}
	col.Missing = missing
	return col
}

// withoutErased counts a set's erased users, and leaves no trace of them.
func (im *Import) withoutErased(users, erased *bitmap.Bitmap) *bitmap.Bitmap {
	kept := users.Scrubbed(erased)
	im.skipped += users.Count() - kept.Count()
	return kept
}

// vacateErased takes those of some new text IDs out of the dictionary again that
// were erased while they waited to go in.
func vacateErased(c *catalog.Catalog, texts []string, codes []uint32) {
	var positions []uint64
	for _, row := range c.Erased.Sieve().Rows(nil, texts) {
		positions = append(positions, catalog.FirstText+uint64(codes[row]))
	}
	slices.Sort(positions)
	c.Vacate(slices.Compact(positions))
}

// dropLate takes those who were erased during the import out of its sets, and
// notes them for its rows.
func (k *committing) dropLate() {
	if k.late = bitmap.Empty; k.catalog.Erased == k.staged.erased {
		return
	}
	k.late = k.catalog.Erased.Positions()
	for i, s := range k.staged.allSets() {
		k.users[i] = k.staged.withoutErased(k.users[i], k.late)
		s.parts[0] = k.users[i]
	}
}

// timely returns spooled rows less those of the users who were erased during the
// import, and none for a block of another shard. The first word of a row ends in
// its position.
func (k *committing) timely(words []uint64, width int) []uint64 {
	if len(words) > 0 && !k.catalog.Shard.Holds(blockKey(words[0])) {
		return nil
	}
	if k.late.Count() == 0 {
		return words
	}
	var rows []int
	for row := range len(words) / width {
		if k.late.Has(words[row*width] & (1<<positionBits - 1)) {
			rows = append(rows, row)
		}
	}
	k.staged.skipped += uint64(len(rows))
	k.droppedRows = k.droppedRows || len(rows) > 0
	return withoutRows(words, width, rows)
}
