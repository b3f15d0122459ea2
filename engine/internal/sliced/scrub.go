package sliced

import "github.com/throngdb/throng/engine/internal/bitmap"

// Scrubbed returns t without a trace of some users, and whether it had any.
func (t Table) Scrubbed(gone *bitmap.Bitmap) (_ Table, changed bool) {
	next := t.Mapped(func(b *bitmap.Bitmap) *bitmap.Bitmap {
		kept := b.Scrubbed(gone)
		changed = changed || kept != b
		return kept
	})
	return next, changed
}

// Mapped returns t with what narrow leaves of each of its bitmaps.
func (t Table) Mapped(narrow func(*bitmap.Bitmap) *bitmap.Bitmap) Table {
	next := Table{narrow(t.Users), make([]Field, len(t.Fields))}
	for i, old := range t.Fields {
		field := make(Field, len(old))
		for d, digit := range old {
			field[d] = narrow(digit)
		}
		next.Fields[i] = field.trimmed()
	}
	return next
}

func (f Field) trimmed() Field {
	for len(f) > 0 && f[len(f)-1].Count() == 0 {
		f = f[:len(f)-1]
	}
	return f
}
