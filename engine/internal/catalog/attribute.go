package catalog

import (
	"math"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/dictionary"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/sliced"
	"github.com/throngdb/throng/engine/internal/wire"
	"github.com/throngdb/throng/engine/value"
)

// Cell is an attribute's value as the two fields of its table:
//
//	          Main                    Extra
//	text      its code in Texts       0
//	number    Signed(mantissa)        Signed(scale)
//	date      Signed(day)             0, or the time of day in seconds plus 1
//	location  Degrees(latitude+90)    Degrees(longitude+180)
//
// Each number keeps its own scale, so one with many decimals rewrites no others.
type Cell struct{ Main, Extra uint64 }

// The fields of an attribute's table.
const (
	MainField = iota
	ExtraField
	attributeFields
)

// Signed puts a number's sign in digit 0 and its magnitude above that.
func Signed(n int64) uint64 {
	if n < 0 {
		return uint64(-n)<<1 | 1
	}
	return uint64(n) << 1
}

// Unsign is the reverse of Signed.
func Unsign(n uint64) int64 { return int64(n>>1) * (1 - 2*int64(n&1)) }

// UnitsPerDegree is the precision of a location.
const UnitsPerDegree = 10_000_000

// Degrees returns an angle in those units.
func Degrees(angle float64) int64 { return int64(math.Round(angle * UnitsPerDegree)) }

// NumberCell encodes a number.
func NumberCell(n value.Number) Cell { return Cell{Signed(n.Mantissa), Signed(int64(n.Scale))} }

// Number decodes a number.
func (c Cell) Number() value.Number {
	return value.Number{Mantissa: Unsign(c.Main), Scale: int32(Unsign(c.Extra))}
}

// DateCell encodes a day or a local time.
func DateCell(t value.Time) Cell {
	day, clock := t.Day()
	if t.Form == value.Date {
		return Cell{Main: Signed(int64(day))}
	}
	return Cell{Signed(int64(day)), uint64(clock) + 1}
}

// Time decodes a date.
func (c Cell) Time() value.Time {
	t := value.DayStart(int(Unsign(c.Main)))
	if c.Extra > 0 {
		t.Seconds, t.Form = t.Seconds+int64(c.Extra)-1, value.LocalTime
	}
	return t
}

// PointCell encodes a location.
func PointCell(p value.Point) Cell {
	return Cell{uint64(Degrees(p.Lat) + 90*UnitsPerDegree), uint64(Degrees(p.Lon) + 180*UnitsPerDegree)}
}

// Point decodes a location.
func (c Cell) Point() value.Point {
	return value.Point{
		Lat: float64(int64(c.Main)-90*UnitsPerDegree) / UnitsPerDegree,
		Lon: float64(int64(c.Extra)-180*UnitsPerDegree) / UnitsPerDegree,
	}
}

// Attribute is at most one value for each user.
type Attribute struct {
	sliced.Table
	// Texts holds every text that the attribute has had.
	Texts *dictionary.Dictionary
	// Scales lists, in order, the Extra of every number that it has had.
	Scales []uint64

	kind Kind
}

func newAttribute(kind Kind) *Attribute {
	return &Attribute{Table: sliced.NewTable(attributeFields), Texts: &dictionary.Dictionary{Folded: true}, kind: kind}
}

// Cells returns the values at a block's sorted offsets. A user without one gets
// the zero Cell.
func (a *Attribute) Cells(key uint32, offsets []uint16) []Cell {
	cells, main, extra := make([]Cell, len(offsets)), make([]uint64, len(offsets)), make([]uint64, len(offsets))
	a.Fields[MainField].Read(key, offsets, main)
	a.Fields[ExtraField].Read(key, offsets, extra)
	for i := range cells {
		cells[i] = Cell{main[i], extra[i]}
	}
	return cells
}

// Format returns a value as text.
func (a *Attribute) Format(c Cell) string {
	switch a.kind {
	case NumberKind:
		return c.Number().String()
	case DateKind:
		return c.Time().String()
	case LocationKind:
		return c.Point().String()
	}
	return a.Texts.Text(uint32(c.Main))
}

// Revision collects new values for an attribute, in ascending order of position.
type Revision struct {
	next Attribute
	rows *sliced.Builder
}

// Revise starts a revision of a. Text cells must have their codes from texts,
// which must have grown from a's own.
func (a *Attribute) Revise(texts *dictionary.Dictionary) *Revision {
	r := &Revision{*a, sliced.NewBuilder(attributeFields)}
	r.next.Texts = texts
	return r
}

// SpillTo has an overflow take the revision's objects as they are made.
func (r *Revision) SpillTo(overflow *object.Overflow) { r.rows.Overflow = overflow }

// Set gives a user a value.
func (r *Revision) Set(position uint64, c Cell) {
	r.rows.Add(position, c.Main, c.Extra)
	if r.next.kind == NumberKind {
		if at, found := slices.BinarySearch(r.next.Scales, c.Extra); !found {
			r.next.Scales = slices.Insert(slices.Clone(r.next.Scales), at, c.Extra)
		}
	}
}

// Attribute returns the revised attribute, in which the touched users who were
// not Set have no value.
func (r *Revision) Attribute(touched *bitmap.Bitmap) *Attribute {
	next := r.next
	next.Table = next.Overwrite(touched, r.rows.Table(), r.rows.Overflow)
	return &next
}

func (a *Attribute) encode(w *wire.Writer) {
	a.Encode(w)
	a.Texts.Encode(w)
	w.Uints(a.Scales)
}

func decodeAttribute(kind Kind, r *wire.Reader) *Attribute {
	return &Attribute{sliced.Decode(r, attributeFields), dictionary.Decode(r), r.Uints(), kind}
}
