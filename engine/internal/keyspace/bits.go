package keyspace

import (
	"sync"
	"sync/atomic"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/wire"
)

// Op says which bits of some inputs a formula keeps.
type Op uint8

// The operations. The numbers are stored.
const (
	And   Op = iota // in all
	Or              // in any
	Xor             // in an odd number
	One             // in exactly one
	Diff            // in the first, and in no other
	Diff1           // in some other, but not in the first
	AndOr           // in the first, and in some other
	Not             // not in the only one, up to its length
)

// Formula is an operation on immutable inputs. Its Op is never Not, which is a
// Diff from all the positions.
type Formula struct {
	Op     Op
	Inputs []*Bits
	// Solve writes out the result, and Count only counts it.
	Solve func(*Formula) *bitmap.Bitmap
	Count func(*Formula) uint64
}

// Bits is the bits of a long string: a bitmap, or a formula for one.
//
// Most results of a bit operation are counted or combined further and then
// deleted. Counting a formula reads its inputs once and writes nothing, so it is
// solved only when its bytes are needed, or a checkpoint stores it.
type Bits struct {
	bitmap  *bitmap.Bitmap // valid once formula is nil
	formula atomic.Pointer[Formula]
	solving sync.Mutex
	count   atomic.Uint64 // plus one; 0 until it is known
	terms   int           // of the formula, written out as a tree
}

// maxTerms ends a chain of formulas, which keeps all of its inputs alive.
const maxTerms = 64

// Stored returns a bitmap as Bits.
func Stored(b *bitmap.Bitmap) *Bits { return &Bits{bitmap: b} }

// Deferred returns the result of a formula, without solving it.
func Deferred(f *Formula) *Bits {
	b := &Bits{terms: len(f.Inputs)}
	for _, input := range f.Inputs {
		if input.Formula() == nil {
			continue
		}
		if b.terms+input.terms > maxTerms {
			input.Bitmap()
		} else {
			b.terms += input.terms
		}
	}
	b.formula.Store(f)
	return b
}

// Formula returns the formula, or nil if there is a bitmap.
func (b *Bits) Formula() *Formula { return b.formula.Load() }

// Bitmap returns the bits, and solves their formula if need be.
func (b *Bits) Bitmap() *bitmap.Bitmap {
	if b.Formula() == nil {
		return b.bitmap
	}
	b.solving.Lock()
	defer b.solving.Unlock()
	if f := b.Formula(); f != nil {
		b.bitmap = f.Solve(f)
		b.formula.Store(nil)
	}
	return b.bitmap
}

// Count returns how many bits are set.
func (b *Bits) Count() uint64 {
	f := b.Formula()
	if f == nil {
		return b.bitmap.Count()
	}
	if b.count.Load() == 0 {
		b.count.Store(f.Count(f) + 1)
	}
	return b.count.Load() - 1
}

// Has reports whether a bit is set.
func (b *Bits) Has(position uint64) bool {
	f := b.Formula()
	if f == nil {
		return b.bitmap.Has(position)
	}
	first, set := f.Inputs[0].Has(position), 0
	for _, input := range f.Inputs[1:] {
		if input.Has(position) {
			set++
		}
	}
	other := set > 0
	if first {
		set++
	}
	return [...]bool{
		And: set == len(f.Inputs), Or: set > 0, Xor: set%2 == 1, One: set == 1,
		Diff: first && !other, Diff1: other && !first, AndOr: first && other,
	}[f.Op]
}

func (b *Bits) encode(w *wire.Writer) {
	defer object.Catch(&w.Err) // solving loads the inputs
	b.Bitmap().Encode(w)
}
