package catalog

import (
	"math/bits"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/radix"
)

// Sieve tests very many IDs for erasure. It exists only in memory.
type Sieve struct {
	ledgers  []ledger
	integers *bitmap.Bitmap
	hasTexts bool
	// holes has a bit set for the low end of each erased integer, and of each
	// text's mark. Nearly every other ID is cleared by finding its own bit unset.
	holes []uint64
}

// Sieve returns the sieve for these erasures.
func (e *Erasures) Sieve() *Sieve {
	if s := e.sieve.Load(); s != nil {
		return s
	}
	marks := 0
	for _, l := range e.ledgers {
		marks += l.marks.Len()
	}
	s := &Sieve{ledgers: e.ledgers, holes: make([]uint64, 1<<bits.Len(uint(marks|1023)))}
	var integers []uint64
	for _, l := range e.ledgers {
		for cell := range l.marks.From(0) {
			n := uint32(cell.Rank)
			if cell.Rank < FirstText {
				n = l.unscramble(n)
				integers = append(integers, uint64(n))
			} else {
				s.hasTexts = true
			}
			*s.word(n) |= 1 << (n % 64)
		}
	}
	radix.Sort(integers, 0)
	s.integers = bitmap.FromSorted(bitmap.AutoLayout, integers)
	e.sieve.Store(s)
	return s
}

func (s *Sieve) word(n uint32) *uint64 { return &s.holes[int(n/64)&(len(s.holes)-1)] }

func (s *Sieve) mayHave(n uint32) bool { return *s.word(n)>>(n%64)&1 != 0 }

// HasInteger reports whether an integer ID is erased.
func (s *Sieve) HasInteger(id uint32) bool { return s.mayHave(id) && s.integers.Has(uint64(id)) }

// Has reports whether any kind of ID is erased.
func (s *Sieve) Has(id string) bool {
	if n, ok := IntegerID(id); ok {
		return s.HasInteger(n)
	}
	return s.hasTexts && slices.ContainsFunc(s.ledgers, func(l ledger) bool {
		m := l.mark(id)
		return s.mayHave(uint32(m.rank)) && l.has(m)
	})
}

// Rows returns the ascending indexes of the erased among some integers and,
// after those, texts.
func (s *Sieve) Rows(integers []uint32, texts []string) (rows []int) {
	if len(s.ledgers) == 0 {
		return nil
	}
	for row, id := range integers {
		if s.mayHave(id) && s.HasInteger(id) { // the first test is inlined
			rows = append(rows, row)
		}
	}
	for i, id := range texts {
		if s.Has(id) {
			rows = append(rows, len(integers)+i)
		}
	}
	return rows
}
