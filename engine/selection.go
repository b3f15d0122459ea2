package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/object"
)

const (
	// maxSelected is how many columns fit in one message, with their names.
	maxSelected = 2000
	// batchCells bounds the values that are read ahead.
	batchCells = 1 << 15
	// valueOverhead is the most that a value costs in a message, beyond its text.
	valueOverhead = 4
)

// Selection is a segment's users with some of their attributes.
type Selection struct {
	*Segment
	sources []catalog.Source
}

// ColumnInfo describes a selected column.
type ColumnInfo struct {
	Name string
	Kind Kind
	// IsID marks the column that repeats the users' IDs.
	IsID bool
	// Every number fits in so many Digits, of which Decimals follow the point.
	Digits, Decimals int
	// HasTimes is set if some date has a time of day.
	HasTimes bool
}

// Rows is a batch of users.
type Rows struct {
	IDs
	// Values has, for each column, a text for each user. Missing values are empty.
	Values [][]string
}

// Select picks attributes by name. Unless one is so named, "id" is the ID itself.
func (s *Segment) Select(columns ...string) (*Selection, error) {
	if len(columns) > maxSelected {
		return nil, errorf(ErrInvalid, "at most %d columns can be read at once, not %d", maxSelected, len(columns))
	}
	selection := &Selection{Segment: s}
	for _, name := range columns {
		e, err := s.version.catalog.Names.Resolve(name)
		switch {
		case err == nil && e.Kind.IsAttribute():
			if s.version.isSpread() && e.Kind != TextAttribute { // for Columns
				if e, err = s.version.outlined(context.Background(), e); err != nil {
					return nil, err
				}
			}
			selection.sources = append(selection.sources, catalog.Source{Name: e.Name, Attribute: e.Attribute})
		case strings.EqualFold(name, "id"):
			selection.sources = append(selection.sources, catalog.Source{Name: "id"})
		case err != nil:
			return nil, nameError(err)
		default:
			return nil, errorf(ErrInvalid, "%q is %v, and only an attribute can be a column", e.Name, e.Kind)
		}
	}
	return selection, nil
}

// Columns describes the columns, in order.
func (s *Selection) Columns() []ColumnInfo {
	columns := make([]ColumnInfo, len(s.sources))
	for i, source := range s.sources {
		columns[i] = ColumnInfo{Name: source.Name, Kind: source.Kind(), IsID: source.Attribute == nil}
		switch source.Kind() {
		case NumberAttribute:
			columns[i].Digits, columns[i].Decimals = source.Attribute.Precision()
		case DateAttribute:
			columns[i].HasTimes = len(source.Attribute.Fields[catalog.ExtraField]) > 0
		}
	}
	return columns
}

// EachRows is Each with the users' values. A batch fits in a 4 MiB message.
func (s *Selection) EachRows(ctx context.Context, yield func(Rows) error) (err error) {
	if len(s.sources) == 0 {
		return s.Each(ctx, func(ids IDs) error { return yield(Rows{IDs: ids}) })
	}
	defer object.Catch(&err)
	c := s.version.catalog
	spellers, values := make([]*catalog.Speller, len(s.sources)), make([][]string, len(s.sources))
	for i, source := range s.sources {
		spellers[i] = c.Speller(source)
	}
	b := batch{room: max(256, batchCells/len(s.sources))}
	flush := func() {
		err = Rows{b.IDs, values}.inMessages(yield)
		b.Integers, b.Texts, b.bytes = b.Integers[:0], b.Texts[:0], 0
		for i := range values {
			values[i] = values[i][:0]
		}
	}
	stopped := s.offsets(ctx, 0, func(key uint32, offsets []uint16) bool {
		for len(offsets) > 0 && err == nil {
			rest := b.add(c, key, offsets)
			switch taken := offsets[:len(offsets)-len(rest)]; {
			case len(taken) == 0:
			case c.Shard.Holds(key):
				for i, speller := range spellers {
					values[i] = speller.Append(values[i], key, taken)
				}
			default:
				for i, more := range s.valuesAcross(ctx, key, taken) {
					values[i] = append(values[i], more...)
				}
			}
			if offsets = rest; len(rest) > 0 {
				flush()
			}
		}
		return err == nil
	})
	if stopped == nil && err == nil && b.Len() > 0 {
		flush()
	}
	return cmp.Or(stopped, err)
}

// inMessages yields the rows, halved until each piece fits in maxBatchBytes.
func (r Rows) inMessages(yield func(Rows) error) error {
	size, n := len(r.Integers)*integerBytes, r.Len()
	for _, texts := range slices.Concat(r.Values, [][]string{r.Texts}) {
		for _, text := range texts {
			size += len(text) + valueOverhead
		}
	}
	switch {
	case size <= maxBatchBytes:
		return yield(r)
	case n == 1:
		return errorf(ErrInvalid, "one user's values have over %d MiB; ask for fewer columns", maxBatchBytes>>20)
	}
	if err := r.Slice(0, n/2).inMessages(yield); err != nil {
		return err
	}
	return r.Slice(n/2, n).inMessages(yield)
}

// Slice returns the rows from one index up to another.
func (r Rows) Slice(from, to int) Rows {
	n := len(r.Integers)
	part := Rows{IDs: IDs{r.Integers[min(from, n):min(to, n)], nil}}
	if len(r.Texts) > 0 {
		part.Texts = r.Texts[max(from-n, 0):max(to-n, 0)]
	}
	for _, values := range r.Values {
		part.Values = append(part.Values, values[from:to])
	}
	return part
}
