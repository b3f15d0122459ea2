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

// valueTest sets passes[i] to 1 or 0 for the i-th value.
type valueTest func(passes []byte, mains, extras []uint64)

// eachMain makes a valueTest of one that takes a Main at a time.
func eachMain(test func(main uint64) bool) valueTest {
	return func(passes []byte, mains, _ []uint64) {
		for i := range passes {
			passes[i] = kernel.OneIf[byte](test(mains[i]))
		}
	}
}

// lookUp is the users of domain who pass a test of some digits of their value.
func (a attribute) lookUp(domain Term, main, extra sliced.Field, test valueTest) Term {
	return a.filter(domain, a.name, func() Test { return test.reading(main, extra) })
}

// reading returns a Test that reads the values from those digits.
func (test valueTest) reading(main, extra sliced.Field) Test {
	var mains, extras []uint64
	return func(u sliced.Users, passes []byte) {
		mains, extras = slices.Grow(mains[:0], len(passes))[:len(passes)], slices.Grow(extras[:0], len(passes))[:len(passes)]
		if main.ReadUsers(u, mains); len(extra) > 0 { // or they stay zero
			extra.ReadUsers(u, extras)
		}
		test(passes, mains, extras)
	}
}

// lookUpMain is lookUp for a test of Main alone, which must take any number. If
// most users have a small one, each of those is tested only once.
func (a attribute) lookUpMain(domain Term, test valueTest) Term {
	main := a.Fields[catalog.MainField]
	low, high := main[:min(len(main), kernel.ByteDigits)], main[min(len(main), kernel.ByteDigits):min(len(main), tableDigits)]
	size, small := 1<<(len(low)+len(high)), a.main.above(tableDigits).among([]span{intSpan(0, 0)})
	if a.Users.Count() < uint64(size)/8 || small.Passes() < 0.5 {
		return a.lookUp(domain, main, nil, test)
	}
	a.size += 1 << tableDigits / 256
	table := sync.OnceValue(func() *[1 << tableDigits]byte {
		answers, numbers := new([1 << tableDigits]byte), make([]uint64, size)
		for n := range numbers {
			numbers[n] = uint64(n)
		}
		test(answers[:size], numbers, nil)
		return answers
	})
	tabled := a.filter(a.and(domain, small), a.name, func() Test {
		var lows, highs []byte
		return func(u sliced.Users, passes []byte) {
			lows, highs = low.LowBytes(u, lows), high.LowBytes(u, highs)
			lookUpBytes(passes, table(), lows, highs)
		}
	})
	return a.or(tabled, a.lookUp(a.and(domain, a.not(small)), main, nil, test))
}

func lookUpBytes(passes []byte, table *[1 << tableDigits]byte, lows, highs []byte) {
	lows, highs = lows[:len(passes)], highs[:len(passes)]
	for i := range passes {
		passes[i] = table[uint16(highs[i])<<8|uint16(lows[i])]
	}
}
