package catalog

import (
	"errors"
	"slices"
	"sync/atomic"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/keyspace"
	"github.com/throngdb/throng/engine/internal/wire"
)

// Erasures is the IDs that were erased and may not come back. It is immutable.
type Erasures struct {
	// ledgers has one for each secret. A restore can bring a second one.
	ledgers []ledger
	// Vacated is the positions that erased text IDs had. They are never used again.
	Vacated *bitmap.Bitmap

	sieve atomic.Pointer[Sieve] // made on first use
}

var noErasures = &Erasures{Vacated: bitmap.Empty}

// Any reports whether there are erased IDs.
func (e *Erasures) Any() bool { return len(e.ledgers) > 0 }

// Has reports whether an ID is erased.
func (e *Erasures) Has(id string) bool {
	return slices.ContainsFunc(e.ledgers, func(l ledger) bool { return l.has(l.mark(id)) })
}

// HasInteger is Has for an ID that is its own position.
func (e *Erasures) HasInteger(id uint32) bool { return e.Any() && e.Sieve().HasInteger(id) }

// Integers returns the erased integer IDs. The bitmap is for subtracting, and
// must not become part of a catalog, which would store them in the clear.
func (e *Erasures) Integers() *bitmap.Bitmap { return e.Sieve().integers }

// Positions is Integers with the vacated positions.
func (e *Erasures) Positions() *bitmap.Bitmap { return e.Integers().Union(e.Vacated) }

// With returns e with more IDs, which are distinct.
func (e *Erasures) With(ids []string) *Erasures {
	ledgers := slices.Clone(e.ledgers)
	if len(ledgers) == 0 {
		ledgers = append(ledgers, newLedger())
	}
	ledgers[0] = ledgers[0].with(ids, false)
	return newErasures(ledgers, e.Vacated)
}

// Without returns e less some IDs, which are distinct.
func (e *Erasures) Without(ids []string) *Erasures {
	ledgers := make([]ledger, len(e.ledgers))
	for i, l := range e.ledgers {
		ledgers[i] = l.with(ids, true)
	}
	return newErasures(ledgers, e.Vacated)
}

// Joined returns e with the IDs of another catalog's erasures too.
func (e *Erasures) Joined(other *Erasures) *Erasures {
	ledgers := slices.Clone(e.ledgers)
	for _, l := range other.ledgers {
		if i := slices.IndexFunc(ledgers, func(own ledger) bool { return own.secret == l.secret }); i >= 0 {
			ledgers[i].marks = ledgers[i].marks.With(slices.Collect(l.marks.From(0)))
		} else {
			ledgers = append(ledgers, l)
		}
	}
	return newErasures(ledgers, e.Vacated)
}

func newErasures(ledgers []ledger, vacated *bitmap.Bitmap) *Erasures {
	return &Erasures{ledgers: slices.DeleteFunc(ledgers, func(l ledger) bool { return l.marks.Len() == 0 }), Vacated: vacated}
}

// Vacate takes the text IDs at some ascending positions out of the dictionary.
func (c *Catalog) Vacate(positions []uint64) {
	if len(positions) == 0 {
		return
	}
	codes := make([]uint32, len(positions))
	for i, position := range positions {
		codes[i] = uint32(position)
	}
	c.IDs = c.IDs.Blanked(codes)
	c.Erased = &Erasures{ledgers: c.Erased.ledgers, Vacated: c.Erased.Vacated.With(positions)}
}

// Encode writes the erasures.
func (e *Erasures) Encode(w *wire.Writer) {
	e.Vacated.Encode(w)
	w.Len(len(e.ledgers))
	for _, l := range e.ledgers {
		w.Text(string(l.secret[:]))
		l.marks.Encode(w)
	}
}

func decodeErasures(r *wire.Reader) *Erasures {
	e := &Erasures{Vacated: bitmap.Decode(r)}
	for range r.Len() {
		e.ledgers = append(e.ledgers, ledger{decodeSecret(r), keyspace.DecodeTable(r)})
	}
	return e
}

// Check verifies the erasures, and that nobody who was erased is known.
func (e *Erasures) Check(k *Checker) error {
	if err := k.Valid(e.Vacated); err != nil {
		return err
	}
	for _, l := range e.ledgers {
		if err := l.marks.Verify(); err != nil {
			return err
		}
	}
	if k.knownErr == nil && k.Known.Mentions(e.Positions()) {
		return errors.New("an erased user is among the known ones")
	}
	return nil
}
