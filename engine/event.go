package engine

import (
	"cmp"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/wire"
	"github.com/throngdb/throng/engine/value"
)

// Record counts one occurrence of an event and makes its user known.
type Record struct {
	Event, ID string
	Time      value.Time
	// Amount is kept to nine decimals.
	Amount value.Number
	// Create makes the event if there is none. Otherwise that is an error.
	Create bool
}

func (r Record) check() error {
	if err := cmp.Or(r.Time.Check(), r.Amount.Check()); err != nil {
		return errorf(ErrInvalid, "%v", err)
	}
	return cmp.Or(CheckName(r.Event), CheckID(r.ID))
}

func (r Record) encode(w *wire.Writer) {
	w.Uint(recordChange)
	w.Text(r.Event)
	w.Text(r.ID)
	w.Int(r.Time.Seconds)
	w.Uint(uint64(r.Time.Form))
	w.Int(r.Amount.Mantissa)
	w.Int(int64(r.Amount.Scale))
	w.Bool(r.Create)
}

func decodeRecord(r *wire.Reader) Record {
	return Record{r.Text(), r.Text(), value.Time{Seconds: r.Int(), Form: value.TimeForm(r.Uint())},
		value.Number{Mantissa: r.Int(), Scale: int32(r.Int())}, r.Bool()}
}

func (r Record) apply(c *catalog.Catalog) error {
	e, err := findOfKind(c, r.Event, Event, r.Create)
	if err != nil {
		return err
	}
	if r.ID == nobody {
		c.Names.Put(e)
		return nil
	}
	positions, err := meet(c, r.ID)
	if err != nil {
		return err
	}
	number, second := c.WritingZone().Place(r.Time)
	day, err := addOnce(e.Event.Day(number), positions, second, r.Amount)
	if err != nil {
		return errorf(ErrInvalid, "in %q, %v", e.Name, err)
	}
	day.Elsewhere = len(positions) == 0
	event := e.Event.WithDays(day)
	event.Ever = event.Ever.With(positions)
	c.Names.Put(&catalog.Entry{Name: e.Name, Kind: Event, Event: event})
	return nil
}

// addOnce takes no position for a user of another shard.
func addOnce(day *catalog.Day, positions []uint64, second int, amount value.Number) (*catalog.Day, error) {
	amount, err := catalog.Amount(amount)
	if err != nil {
		return nil, err
	}
	addition, err := day.Add(amount.Scale)
	if err != nil {
		return nil, err
	}
	once, err := addition.Once(uint64(second), amount)
	if err == nil && len(positions) > 0 {
		err = addition.Block(bitmap.Key(positions[0]), []uint16{uint16(positions[0])}, []catalog.Activity{once})
	}
	return addition.Finish(), err
}

// SetTimeZone chooses the zone that days follow, by its IANA name. It is refused
// once an event has data, whose days could not be cut again.
type SetTimeZone struct{ Name string }

func (s SetTimeZone) check() error {
	if _, err := catalog.LoadZone(s.Name); err != nil {
		return errorf(ErrInvalid, "%v", err)
	}
	return nil
}

func (s SetTimeZone) encode(w *wire.Writer) {
	w.Uint(zoneChange)
	w.Text(s.Name)
}

func (s SetTimeZone) apply(c *catalog.Catalog) (err error) {
	if s.Name == c.Zone.String() {
		return nil
	}
	for e := range c.Names.After("") {
		if e.Kind == Event && len(e.Event.Days) > 0 {
			return errorf(ErrConflict, "the time zone must be set before the first event, and %q already has days in %v", e.Name, c.Zone)
		}
	}
	c.Zone, err = catalog.LoadZone(s.Name)
	return err
}
