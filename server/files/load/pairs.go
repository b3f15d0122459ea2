package load

import (
	"slices"

	"github.com/throngdb/throng/server/files"
	"github.com/throngdb/throng/server/files/table"
)

// mayTakePairs reports whether the job is the commonest large import: rows of an
// ID and one tag.
func (t *tableLoader) mayTakePairs() bool {
	return t.plan == nil && t.Split == "" && min(t.id, t.tag) == 0 && max(t.id, t.tag) == 1 && !files.Digits(t.reader.Columns[t.id])
}

// takePairs is the short way for such rows with an integer ID. It leaves to
// addRow every row that needs more, such as reporting a fault or sending a message.
func (t *tableLoader) takePairs(text []byte, rows []table.Pair) (taken int) {
	l, b := t.loader, &t.pairs
	if b.bytes+l.tagIndexes.bytes >= messageBytes {
		return 0
	}
	before, idColumn := len(b.integers), t.id&1
	b.integers, b.integerTags = slices.Grow(b.integers, len(rows)), slices.Grow(b.integerTags, len(rows))
	ids, tags := b.integers[before:before+len(rows)], b.integerTags[before:before+len(rows)]
	for ; taken < len(rows); taken++ {
		id, tag := rows[taken][idColumn], rows[taken][idColumn^1]
		n, ok := shortInteger(text[id.Start:id.End])
		if !ok || tag.Start == tag.End || mayOpenList[text[tag.Start]] {
			break
		}
		index, err := l.tagIndex(text[tag.Start:tag.End])
		if err != nil {
			break
		}
		ids[taken], tags[taken] = n, index
	}
	b.integers, b.integerTags = b.integers[:before+taken], b.integerTags[:before+taken]
	b.bytes += taken * (integerBytes + indexBytes)
	t.file.Rows += uint64(taken)
	return taken
}
