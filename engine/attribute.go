package engine

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/wire"
	"github.com/throngdb/throng/engine/value"
)

// Set gives a user an attribute's value and makes them known, or clears it.
type Set struct {
	ID, Attribute string
	// Value is read as the attribute's kind requires: a plain number, an ISO
	// date or time, or "latitude,longitude". Empty clears the value.
	Value string
	// Create makes the attribute if there is none. Otherwise that is an error.
	Create bool
	// Kind, unless zero, is what the attribute must be. Without it, a new one
	// is a number or a date if Value reads as one, and otherwise text.
	Kind Kind
}

func (s Set) check() error {
	if s.Kind != 0 && !s.Kind.IsAttribute() {
		return errorf(ErrInvalid, "kind number %d is not a kind of attribute", uint8(s.Kind))
	}
	return cmp.Or(CheckID(s.ID), CheckName(s.Attribute), checkValue(s.Attribute, s.Value))
}

func checkValue(attribute, text string) error {
	if len(text) > value.MaxTextBytes {
		return errorf(ErrInvalid, "a value of %q has %d bytes, and the limit is %d", attribute, len(text), value.MaxTextBytes)
	}
	if !utf8.ValidString(text) {
		return errorf(ErrInvalid, "the value %.40q of %q is not UTF-8", text, attribute)
	}
	return nil
}

func (s Set) encode(w *wire.Writer) {
	w.Uint(setChange)
	w.Text(s.ID)
	w.Text(s.Attribute)
	w.Text(s.Value)
	w.Bool(s.Create)
	w.Uint(uint64(s.Kind))
}

// target returns the attribute to write to, which may be a new one.
func (s Set) target(c *catalog.Catalog) (*catalog.Entry, error) {
	e, err := find(c, s.Attribute, s.Create)
	if err != nil {
		return nil, err
	}
	kind := s.Kind
	if kind == 0 && s.Value != "" && (e == nil || e.Kind == TextAttribute) {
		if guess := guessKind(s.Value); e == nil || guess != TextAttribute && c.Shard.IsEmpty(e) {
			kind = guess
		}
	}
	return attributeFor(c, e, s.Attribute, kind)
}

func (s Set) apply(c *catalog.Catalog) error {
	e, err := s.target(c)
	if err != nil {
		return err
	}
	var positions []uint64
	var revision *catalog.Revision
	if s.Value == "" {
		revision, positions = e.Attribute.Revise(e.Attribute.Texts), c.Positions([]string{s.ID})
	} else if revision, positions, err = s.revise(c, e); err != nil {
		return err
	}
	touched := bitmap.FromSorted(Auto, positions)
	c.Names.Put(&catalog.Entry{Name: e.Name, Kind: e.Kind, Attribute: revision.Attribute(touched)})
	return nil
}

func (s Set) revise(c *catalog.Catalog, e *catalog.Entry) (*catalog.Revision, []uint64, error) {
	column, ok := Column{Name: e.Name, Kind: e.Kind}, true
	switch e.Kind {
	case NumberAttribute:
		column.Numbers = make([]value.Number, 1)
		column.Numbers[0], ok = value.ParseNumber(s.Value)
	case DateAttribute:
		column.Times = make([]value.Time, 1)
		column.Times[0], ok = value.ParseTime(s.Value)
	case LocationAttribute:
		column.Points = make([]value.Point, 1)
		column.Points[0], ok = value.ParsePoint(s.Value)
	default:
		column.Texts = []string{s.Value}
	}
	if !ok {
		example := map[Kind]string{NumberAttribute: "-12.5", DateAttribute: "2026-09-12", LocationAttribute: "52.52,13.405"}[e.Kind]
		return nil, nil, errorf(ErrInvalid, "%q is %v, which takes a value such as %s, not %.40q", e.Name, e.Kind, example, s.Value)
	}
	var cell catalog.Cell
	texts, err := column.cells(1, e.Attribute.Texts, c.WritingZone(), func(_ int, c catalog.Cell) { cell = c })
	if err != nil {
		return nil, nil, err
	}
	positions, err := meet(c, s.ID)
	if err != nil {
		return nil, nil, err
	}
	revision := e.Attribute.Revise(texts)
	for _, position := range positions {
		revision.Set(position, cell)
	}
	return revision, positions, nil
}

// guessKind keeps as text whatever a number would not give back as it came,
// such as 007 or +49301234.
func guessKind(text string) Kind {
	if n, ok := value.ParseNumber(text); ok && n.String() == text && !strings.Contains(text, "e") {
		return NumberAttribute
	}
	if _, ok := value.ParseTime(text); ok {
		return DateAttribute
	}
	return TextAttribute
}

// attributeFor returns the attribute to write values of a kind to: e, or a new
// one if e is nil or has no values. Kind zero fits any attribute.
func attributeFor(c *catalog.Catalog, e *catalog.Entry, name string, kind Kind) (*catalog.Entry, error) {
	switch {
	case e == nil:
		return catalog.NewEntry(name, max(kind, TextAttribute)), nil
	case !e.Kind.IsAttribute():
		return nil, errorf(ErrConflict, "%q is %v, not an attribute", e.Name, e.Kind)
	case kind == 0 || kind == e.Kind:
		return e, nil
	case c.Shard.IsEmpty(e):
		return catalog.NewEntry(e.Name, kind), nil
	}
	return nil, errorf(ErrConflict, "%q is %v, but these values would make it %v", e.Name, e.Kind, kind)
}
