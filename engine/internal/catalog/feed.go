package catalog

import (
	"cmp"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/wire"
)

// Feed is what somebody outside has been told about a segment.
//
// A delta is stored before any of it is sent. Until it is confirmed, the
// receiver may have applied all of it, some or none, so the next delta starts
// from both its ends: it adds each member who may be missing, and removes each
// other user who may be there. No failure can then leave a user behind.
//
// Bitmaps and attributes are immutable and share their objects with the live
// ones, so a feed costs only what has changed since.
type Feed struct {
	// Expression is in its canonical spelling.
	Expression  string
	Destination string
	// Confirmed is the last delta that arrived, and Offered a later one that may
	// have. At least one is set.
	Confirmed, Offered *Delta
	// Owed is the exits of erased users that no delta has yet.
	Owed []Farewell
}

// Delta takes a receiver from any mixture of some holdings to one.
type Delta struct {
	// Version is the one that To was read at.
	Version uint64
	From    []Holding
	To      Holding
	// Farewells is its exits of users who are in no holding, for being erased.
	Farewells []Farewell
}

// Holding is what a receiver holds: at least the Sure users and at most the
// Maybe ones, with the values that the Columns had, sent in some Form.
type Holding struct {
	Sure, Maybe *bitmap.Bitmap
	Columns     []Source
	Form        string
}

// Latest returns the delta that was sent last.
func (f *Feed) Latest() *Delta { return cmp.Or(f.Offered, f.Confirmed) }

// Unconfirmed returns the farewells that the receiver may not have had.
func (f *Feed) Unconfirmed() []Farewell {
	if f.Offered == nil {
		return f.Owed
	}
	return slices.Concat(f.Offered.Farewells, f.Owed)
}

// Farewells returns all that the feed keeps.
func (f *Feed) Farewells() []Farewell {
	if f.Confirmed == nil {
		return f.Unconfirmed()
	}
	return slices.Concat(f.Confirmed.Farewells, f.Unconfirmed())
}

// Holdings returns what the receiver may hold now, in a new slice.
func (f *Feed) Holdings() []Holding {
	if f.Offered == nil {
		return []Holding{f.Confirmed.To}
	}
	all, to := slices.Clone(f.Offered.From), f.Offered.To
	if len(all) == 0 {
		to.Sure = bitmap.Empty // The receiver started with nobody.
	}
	for i, h := range all {
		if h.Form == to.Form && slices.EqualFunc(h.Columns, to.Columns, Source.Same) {
			all[i].Sure, all[i].Maybe = h.Sure.Difference(h.Sure.Difference(to.Sure)), h.Maybe.Union(to.Maybe)
			return all
		}
	}
	return append(all, to)
}

func (f *Feed) encode(w *wire.Writer) {
	w.Text(f.Expression)
	w.Text(f.Destination)
	for _, d := range [...]*Delta{f.Confirmed, f.Offered} {
		if w.Bool(d != nil); d != nil {
			w.Uint(d.Version)
			d.To.encode(w)
			w.Len(len(d.From))
			for _, h := range d.From {
				h.encode(w)
			}
			encodeFarewells(w, d.Farewells)
		}
	}
	encodeFarewells(w, f.Owed)
}

func (h Holding) encode(w *wire.Writer) {
	h.Sure.Encode(w)
	h.Maybe.Encode(w)
	w.Text(h.Form)
	w.Len(len(h.Columns))
	for _, column := range h.Columns {
		column.encode(w)
	}
}

func decodeFeed(r *wire.Reader) *Feed {
	f := &Feed{r.Text(), r.Text(), decodeDelta(r), decodeDelta(r), decodeFarewells(r)}
	if f.Latest() == nil {
		r.Fail()
	}
	return f
}

func decodeDelta(r *wire.Reader) *Delta {
	if !r.Bool() {
		return nil
	}
	d := &Delta{Version: r.Uint(), To: decodeHolding(r)}
	for range r.Len() {
		d.From = append(d.From, decodeHolding(r))
	}
	d.Farewells = decodeFarewells(r)
	return d
}

func decodeHolding(r *wire.Reader) Holding {
	h := Holding{Sure: bitmap.Decode(r), Maybe: bitmap.Decode(r), Form: r.Text()}
	for range r.Len() {
		h.Columns = append(h.Columns, decodeSource(r))
	}
	return h
}
