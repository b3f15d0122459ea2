package plan

import (
	"slices"
	"sync"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/sliced"
)

// tableDigits is how many digits a table of answers has at most.
const tableDigits = 2 * kernel.ByteDigits

// maxSpans is how many spans are worth testing through the digits. More than
// that, and each user's value is read and looked up instead. The digits cost the
// same however few users have a value.
func (a attribute) maxSpans() int {
	const whenFew = 8
	whenAll := 256.0
	if len(a.main.digits) <= tableDigits {
		whenAll = 32
	}
	return whenFew + int(whenAll*a.present.Passes())
}

// lookUp is the users of domain who pass a test of some digits of their value.
func (a attribute) lookUp(domain Term, main, extra sliced.Field, test func(catalog.Cell) bool) Term {
	return a.filter(domain, a.name, 0.5, func() Test {
		var values []uint64
		return func(u sliced.Users, passes []byte) {
			values = slices.Grow(values[:0], 2*len(passes))
			mains, extras := values[:len(passes)], values[len(passes):2*len(passes)]
			main.ReadUsers(u, mains)
			extra.ReadUsers(u, extras)
			for i := range passes {
				passes[i] = kernel.OneIf[byte](test(catalog.Cell{Main: mains[i], Extra: extras[i]}))
			}
		}
	})
}

// lookUpMain is lookUp for a test of Main alone, which must take any number. If
// most users have a small one, each of those is tested only once.
func (a attribute) lookUpMain(domain Term, test func(main uint64) bool) Term {
	each := func(c catalog.Cell) bool { return test(c.Main) }
	main := a.Fields[catalog.MainField]
	low, high := main[:min(len(main), kernel.ByteDigits)], main[min(len(main), kernel.ByteDigits):min(len(main), tableDigits)]
	size, small := 1<<(len(low)+len(high)), a.main.above(tableDigits).among([]span{intSpan(0, 0)})
	if a.Users.Count() < uint64(size)/8 || small.Passes() < 0.5 {
		return a.lookUp(domain, main, nil, each)
	}
	a.size += 1 << tableDigits / 256
	table := sync.OnceValue(func() *[1 << tableDigits]byte {
		answers := new([1 << tableDigits]byte)
		for n := range size {
			answers[n] = kernel.OneIf[byte](test(uint64(n)))
		}
		return answers
	})
	tabled := a.filter(a.and(domain, small), a.name, 0.5, func() Test {
		var lows, highs []byte
		return func(u sliced.Users, passes []byte) {
			lows, highs = low.LowBytes(u, lows), high.LowBytes(u, highs)
			lookUpBytes(passes, table(), lows, highs)
		}
	})
	return a.or(tabled, a.lookUp(a.and(domain, a.not(small)), main, nil, each))
}

func lookUpBytes(passes []byte, table *[1 << tableDigits]byte, lows, highs []byte) {
	lows, highs = lows[:len(passes)], highs[:len(passes)]
	for i := range passes {
		passes[i] = table[uint16(highs[i])<<8|uint16(lows[i])]
	}
}
