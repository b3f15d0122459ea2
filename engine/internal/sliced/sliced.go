// Package sliced keeps a few unsigned numbers for each user as bitmaps, one for
// each binary digit. Conditions on them are then set operations like any other,
// and an odd large value only adds a few nearly empty bitmaps.
package sliced

import (
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/wire"
)

// Field is one number for each user: bitmap d holds those whose digit d is one.
type Field []*bitmap.Bitmap

// Table is an immutable set of users who each have a row of fields.
type Table struct {
	Users  *bitmap.Bitmap
	Fields []Field
}

// NewTable returns a table with no users.
func NewTable(fields int) Table { return Table{bitmap.Empty, make([]Field, fields)} }

// Overwrite returns t without the rows of the touched users, and with those of
// other, who must be among them. The overflow takes each digit as it is made.
func (t Table) Overwrite(touched *bitmap.Bitmap, other Table, overflow *object.Overflow) Table {
	next := Table{t.Users.Difference(touched).Union(other.Users), make([]Field, len(t.Fields))}
	for i, old := range t.Fields {
		field := slices.Repeat(Field{bitmap.Empty}, max(len(old), len(other.Fields[i])))
		for d := range field {
			if d < len(old) {
				field[d] = old[d].Difference(touched)
			}
			if d < len(other.Fields[i]) {
				field[d] = field[d].Union(other.Fields[i][d])
			}
			overflow.TakeAll(field[d].Objects())
		}
		for len(field) > 0 && field[len(field)-1].Count() == 0 {
			field = field[:len(field)-1]
		}
		next.Fields[i] = field
	}
	return next
}

// Encode writes what Decode reads.
func (t Table) Encode(w *wire.Writer) {
	t.Users.Encode(w)
	for _, field := range t.Fields {
		w.Len(len(field))
		for _, digit := range field {
			digit.Encode(w)
		}
	}
}

// Decode reads a table with that many fields.
func Decode(r *wire.Reader, fields int) Table {
	t := Table{bitmap.Decode(r), make([]Field, fields)}
	for i := range t.Fields {
		for range r.Len() {
			t.Fields[i] = append(t.Fields[i], bitmap.Decode(r))
		}
	}
	return t
}
