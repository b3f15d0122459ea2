package engine

import (
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/dictionary"
	"github.com/throngdb/throng/engine/value"
)

// Column is an attribute's values for a batch of users.
type Column struct {
	Name string
	// Kind says which of the lists below has an item for each user. It may be
	// zero if the import has no values at all for the attribute.
	Kind Kind
	// Missing, unless empty, marks the users without a value. Their items are
	// ignored, and any value that they had is cleared.
	Missing []bool

	// Texts has an item for each user, or for each index in TextIndexes. An empty
	// text is a missing value.
	Texts       []string
	TextIndexes []uint32
	Numbers     []value.Number
	Times       []value.Time
	Points      []value.Point
}

// cells is encode with each text's code in a dictionary, which it returns grown.
func (col *Column) cells(rows int, texts *dictionary.Dictionary, zone catalog.Zone, put func(row int, c catalog.Cell)) (*dictionary.Dictionary, error) {
	encoded := map[int]catalog.Cell{}
	used, err := col.encode(rows, zone, func(row int, c catalog.Cell) { encoded[row] = c })
	if err != nil {
		return nil, err
	}
	texts, codes, err := texts.Intern(used)
	if err != nil {
		return nil, errorf(ErrInvalid, "%v", err)
	}
	for row, c := range encoded {
		if col.Kind == TextAttribute {
			c.Main = uint64(codes[c.Main])
		}
		put(row, c)
	}
	return texts, nil
}

// encode checks the column and encodes each value that is not missing. The cell
// of a text has its index among the texts that encode returns.
func (col *Column) encode(rows int, zone catalog.Zone, put func(row int, c catalog.Cell)) (texts []string, _ error) {
	items := map[Kind]int{0: rows, TextAttribute: len(col.Texts), NumberAttribute: len(col.Numbers),
		DateAttribute: len(col.Times), LocationAttribute: len(col.Points)}[col.Kind]
	if col.Kind == TextAttribute && len(col.TextIndexes) > 0 {
		items = len(col.TextIndexes)
	}
	if items != rows || len(col.Missing) > 0 && len(col.Missing) != rows {
		return nil, errorf(ErrInvalid, "the column %q needs one value of its kind for each of the %d IDs", col.Name, rows)
	}
	if col.Kind == TextAttribute {
		return col.encodeTexts(rows, put)
	}
	for row := range rows {
		if col.Kind == 0 || col.missing(row) {
			continue
		}
		var err error
		switch col.Kind {
		case NumberAttribute:
			err = col.Numbers[row].Check()
			put(row, catalog.NumberCell(col.Numbers[row]))
		case DateAttribute:
			err = col.Times[row].Check()
			put(row, catalog.DateCell(col.Times[row].In(zone.Location)))
		default:
			err = col.Points[row].Check()
			put(row, catalog.PointCell(col.Points[row]))
		}
		if err != nil {
			return nil, errorf(ErrInvalid, "in %q, %v", col.Name, err)
		}
	}
	return nil, nil
}

func (col *Column) missing(row int) bool { return len(col.Missing) > 0 && col.Missing[row] }

func (col *Column) encodeTexts(rows int, put func(int, catalog.Cell)) ([]string, error) {
	// Only texts that some user has may enter the dictionary.
	used := make([]string, 0, min(rows, len(col.Texts)))
	placeOf := make([]int, len(col.Texts)) // in used, plus one
	for row := range rows {
		i := row
		if len(col.TextIndexes) > 0 {
			i = int(col.TextIndexes[row])
		}
		switch {
		case col.missing(row):
			continue
		case i >= len(col.Texts):
			return nil, errorf(ErrInvalid, "the column %q has no text number %d", col.Name, i)
		case placeOf[i] == 0 && col.Texts[i] != "":
			if err := checkValue(col.Name, col.Texts[i]); err != nil {
				return nil, err
			}
			used = append(used, col.Texts[i])
			placeOf[i] = len(used)
		}
		if placeOf[i] > 0 {
			put(row, catalog.Cell{Main: uint64(placeOf[i] - 1)})
		}
	}
	return used, nil
}
