package catalog

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/wire"
)

// Source is where a column's values come from: an attribute as it was at some
// version or, if that is nil, the users' own IDs.
type Source struct {
	Name      string
	Attribute *Attribute
}

// Kind returns the kind of the values.
func (s Source) Kind() Kind {
	if s.Attribute == nil {
		return TextKind
	}
	return s.Attribute.kind
}

// Precision returns how many digits, and how many of them after the point, are
// enough for every number of the attribute.
func (a *Attribute) Precision() (digits, decimals int) {
	fewest := math.MaxInt
	for _, scale := range a.Scales {
		fewest, decimals = min(fewest, int(Unsign(scale))), max(decimals, int(Unsign(scale)))
	}
	largest := uint64(1)<<max(0, len(a.Fields[MainField])-1) - 1
	return max(decimals, len(strconv.FormatUint(largest, 10))+decimals-min(fewest, decimals)), decimals
}

// Same reports whether two sources are stored alike, and so have the same values.
func (s Source) Same(other Source) bool {
	encode := func(s Source) (_ []byte, objects []*object.Object) {
		w := wire.Writer{Visit: func(o *object.Object) { objects = append(objects, o) }}
		s.encode(&w)
		return w.Bytes, objects
	}
	record, objects := encode(s)
	otherRecord, otherObjects := encode(other)
	return bytes.Equal(record, otherRecord) && slices.Equal(objects, otherObjects)
}

// Speller reads a source's values as text.
type Speller struct {
	source  Source
	catalog *Catalog
	has     []byte
	// recent spares most numbers and dates from being spelled again.
	recent [1 << recentBits]struct {
		cell Cell
		text string
	}
}

const recentBits = 10

// Speller returns a reader for one goroutine.
func (c *Catalog) Speller(source Source) *Speller { return &Speller{source: source, catalog: c} }

// Append appends the values at a block's sorted offsets, with "" for none.
func (s *Speller) Append(values []string, key uint32, offsets []uint16) []string {
	a := s.source.Attribute
	if a == nil {
		for _, offset := range offsets {
			values = append(values, s.catalog.ID(bitmap.Position(key, offset)))
		}
		return values
	}
	var users bitmap.Block
	if a.Users.Block(key, &users); users.Count() == 0 {
		return append(values, make([]string, len(offsets))...)
	}
	s.has = slices.Grow(s.has[:0], len(offsets))[:len(offsets)]
	users.Probe(offsets, s.has)
	for i, cell := range a.Cells(key, offsets) {
		switch {
		case s.has[i] == 0:
			values = append(values, "")
		case a.kind == TextKind:
			values = append(values, a.Format(cell))
		default:
			slot := &s.recent[(cell.Main^cell.Extra<<32)*0x9e3779b97f4a7c15>>(64-recentBits)]
			if slot.cell != cell || slot.text == "" {
				slot.cell, slot.text = cell, a.Format(cell)
			}
			values = append(values, slot.text)
		}
	}
	return values
}

func (s Source) encode(w *wire.Writer) {
	w.Text(s.Name)
	if w.Bool(s.Attribute != nil); s.Attribute != nil {
		w.Uint(uint64(s.Attribute.kind))
		s.Attribute.encode(w)
	}
}

func decodeSource(r *wire.Reader) Source {
	s := Source{Name: r.Text()}
	if r.Bool() {
		s.Attribute = decodeAttribute(Kind(r.Uint()), r)
	}
	return s
}
