package catalog

import (
	"errors"
	"slices"
	"sort"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/sliced"
	"github.com/throngdb/throng/engine/internal/wire"
	"github.com/throngdb/throng/engine/value"
)

// Event is what users did, by day.
type Event struct {
	Days []*Day // in order
	// Ever is the users of all the days.
	Ever *bitmap.Bitmap
	// PartOf names the event whose rows this one holds some of, if any.
	PartOf string
}

// The fields of a day's table. Each is zero, and so free, in the plainest case.
const (
	RepeatsField = iota // how many times, less one
	SecondField         // the latest time, in seconds into the day
	GainField           // the total amount at the day's Scale, if positive
	LossField           // its magnitude, if negative
	dayFields
)

// Day is the users who had an event on one calendar day.
type Day struct {
	sliced.Table
	Number int // counted from 1970
	Scale  int32
	// Loads has a digest of each file that went into the day.
	Loads []uint64
	// Elsewhere tells WithDays that other shards have users on the day.
	Elsewhere bool
}

// NewDay returns a day without users.
func NewDay(number int) *Day { return &Day{Table: sliced.NewTable(dayFields), Number: number} }

// Between returns the days with data from first to last.
func (e *Event) Between(first, last int) []*Day {
	from := sort.Search(len(e.Days), func(i int) bool { return e.Days[i].Number >= first })
	return e.Days[from:][:sort.Search(len(e.Days)-from, func(i int) bool { return e.Days[from+i].Number > last })]
}

// Day returns one day, which may have no users.
func (e *Event) Day(number int) *Day {
	if days := e.Between(number, number); len(days) > 0 {
		return days[0]
	}
	return NewDay(number)
}

// Has reports whether anybody had the event on a day.
func (e *Event) Has(number int) bool { return len(e.Between(number, number)) > 0 }

// WithDays returns e with days put in place of those it had, and without those
// of them that hold nobody. Ever is left as it was.
func (e *Event) WithDays(days ...*Day) *Event {
	all := slices.Concat(days, e.Days)
	slices.SortStableFunc(all, func(a, b *Day) int { return a.Number - b.Number })
	all = slices.CompactFunc(all, func(a, b *Day) bool { return a.Number == b.Number })
	vacant := map[*Day]bool{}
	for _, d := range days {
		if d.Users.Count() == 0 && !d.Elsewhere {
			vacant[d] = true
		}
	}
	return &Event{slices.DeleteFunc(all, func(d *Day) bool { return vacant[d] }), e.Ever, e.PartOf}
}

// MaxAmountScale is how many decimals of an amount are kept.
const MaxAmountScale = 9

// ErrAmountRange means that an amount cannot be kept exactly.
var ErrAmountRange = errors.New("one user's amounts for one day need more than 18 digits, counting the decimals that the day's amounts have")

// Amount returns n with the fewest decimals that keep what is stored of it.
func Amount(n value.Number) (value.Number, error) {
	n, fits := n.Rescale(min(max(n.Scale, 0), MaxAmountScale))
	if !fits {
		return n, ErrAmountRange
	}
	return n.Trim(), nil
}

// Activity is what one user did on one day.
type Activity struct {
	Times, Second uint64
	Amount        int64 // at the day's scale
}

// Add includes more times with an amount that is at the same scale.
func (a *Activity) Add(more Activity) error {
	a.Times, a.Second, a.Amount = a.Times+more.Times, max(a.Second, more.Second), a.Amount+more.Amount
	if a.Amount > value.MaxMantissa || a.Amount < -value.MaxMantissa {
		return ErrAmountRange
	}
	return nil
}

// activities returns what the users at a block's sorted offsets did.
func (d *Day) activities(key uint32, offsets []uint16) []Activity {
	all := make([]Activity, len(offsets))
	var users bitmap.Block
	if d.Users.Block(key, &users); users.Count() == 0 {
		return all
	}
	had := make([]byte, len(offsets))
	users.Probe(offsets, had)
	var fields [dayFields][]uint64
	for f := range fields {
		fields[f] = make([]uint64, len(offsets))
		d.Fields[f].Read(key, offsets, fields[f])
	}
	for i := range all {
		all[i] = Activity{uint64(had[i]) + fields[RepeatsField][i], fields[SecondField][i], int64(fields[GainField][i] - fields[LossField][i])}
	}
	return all
}

// Addition collects activity to add to a day, block by block in ascending order.
type Addition struct {
	day  *Day
	rows *sliced.Builder
}

// Add starts an addition of amounts that have up to that many decimals.
func (d *Day) Add(scale int32) (*Addition, error) { return d.AddSpilling(scale, nil) }

// AddSpilling is Add with an overflow that takes the objects as they are made.
func (d *Day) AddSpilling(scale int32, overflow *object.Overflow) (*Addition, error) {
	rows := sliced.NewBuilder(dayFields)
	if rows.Overflow = overflow; scale <= d.Scale {
		return &Addition{d, rows}, nil
	}
	finer := *d
	finer.Table, finer.Scale = sliced.NewTable(dayFields), scale
	rewrite := &Addition{&finer, rows}
	for key, offsets := range d.Users.Offsets() {
		activities := d.activities(key, offsets)
		for i, a := range activities {
			amount, fits := value.Number{Mantissa: a.Amount, Scale: d.Scale}.Rescale(scale)
			if !fits {
				return nil, ErrAmountRange
			}
			activities[i].Amount = amount.Mantissa
		}
		if err := rewrite.Block(key, offsets, activities); err != nil {
			return nil, err
		}
	}
	return rewrite.Finish().AddSpilling(scale, overflow)
}

// Once returns a single occurrence, with its amount at the day's scale.
func (a *Addition) Once(second uint64, amount value.Number) (Activity, error) {
	amount, fits := amount.Rescale(a.day.Scale)
	if !fits {
		return Activity{}, ErrAmountRange
	}
	return Activity{1, second, amount.Mantissa}, nil
}

// Block adds what the users at a block's sorted offsets did.
func (a *Addition) Block(key uint32, offsets []uint16, activities []Activity) error {
	for i, total := range a.day.activities(key, offsets) {
		if err := total.Add(activities[i]); err != nil {
			return err
		}
		a.rows.Add(bitmap.Position(key, offsets[i]), total.Times-1, total.Second, uint64(max(0, total.Amount)), uint64(max(0, -total.Amount)))
	}
	return nil
}

// Finish returns the day with the additions.
func (a *Addition) Finish() *Day {
	next, rows := *a.day, a.rows.Table()
	next.Table = next.Overwrite(rows.Users, rows, a.rows.Overflow)
	return &next
}

func (e *Event) encode(w *wire.Writer) {
	e.Ever.Encode(w)
	w.Text(e.PartOf)
	w.Len(len(e.Days))
	for _, d := range e.Days {
		d.Encode(w)
		w.Int(int64(d.Number))
		w.Int(int64(d.Scale))
		w.Uints(d.Loads)
	}
}

func decodeEvent(r *wire.Reader) *Event {
	e := &Event{Ever: bitmap.Decode(r), PartOf: r.Text()}
	for range r.Len() {
		e.Days = append(e.Days, &Day{sliced.Decode(r, dayFields), int(r.Int()), int32(r.Int()), r.Uints(), false})
	}
	return e
}
