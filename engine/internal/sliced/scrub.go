package sliced

import "github.com/throngdb/throng/engine/internal/bitmap"

// Scrubbed returns t without a trace of some users, and whether it had any.
func (t Table) Scrubbed(gone *bitmap.Bitmap) (_ Table, changed bool) {
	next := Table{t.Users.Scrubbed(gone), make([]Field, len(t.Fields))}
	changed = next.Users != t.Users
	for i, old := range t.Fields {
		field := make(Field, len(old))
		for d, digit := range old {
			field[d] = digit.Scrubbed(gone)
			changed = changed || field[d] != digit
		}
		next.Fields[i] = field.trimmed()
	}
	return next, changed
}

func (f Field) trimmed() Field {
	for len(f) > 0 && f[len(f)-1].Count() == 0 {
		f = f[:len(f)-1]
	}
	return f
}
