package exec

import "sync"

// PageCounts is how many counts a page has.
const PageCounts = 2048

// Counts has a count for each number below a limit, in pages. A page stays empty
// until it is needed: numbers crowd into few, or those of one goroutine do.
type Counts [][]uint32

// NewCounts returns zeros for the numbers below limit.
func NewCounts(limit int) Counts { return make(Counts, (limit+PageCounts-1)/PageCounts) }

// Of returns a number's count.
func (c Counts) Of(number uint64) uint32 {
	if page := c[number/PageCounts]; len(page) > 0 {
		return page[number%PageCounts]
	}
	return 0
}

// At returns where a number's count is kept.
func (c Counts) At(number uint64) *uint32 {
	page := &c[number/PageCounts]
	if len(*page) < PageCounts {
		*page = newPage()
	}
	return &(*page)[number%PageCounts]
}

// AddEach counts each of the numbers once.
func (c Counts) AddEach(numbers []uint64) {
	for len(numbers) > 0 {
		*c.At(numbers[0])++
		numbers = c.addUntilEmptyPage(numbers[1:])
	}
}

// addUntilEmptyPage returns the numbers that are left. It makes no calls, so that
// its loop stays in registers.
//
//go:noinline
func (c Counts) addUntilEmptyPage(numbers []uint64) []uint64 {
	for i, number := range numbers {
		page, at := c[number/PageCounts], number%PageCounts
		if at >= uint64(len(page)) {
			return numbers[i:]
		}
		page[at]++
	}
	return nil
}

// All yields the numbers whose count is not zero, in order.
func (c Counts) All(yield func(number, count uint64) bool) {
	for p, page := range c {
		for i, count := range page {
			if count > 0 && !yield(uint64(p)*PageCounts+uint64(i), uint64(count)) {
				return
			}
		}
	}
}

// Absorb adds more to c, and returns it. It may take over pages of more.
func (c Counts) Absorb(more Counts) Counts {
	for p, page := range more {
		own := c[p]
		if len(own) == 0 {
			c[p] = page
			continue
		}
		for i, count := range page {
			own[i] += count
		}
	}
	return c
}

var sparePages = sync.Pool{New: func() any { return new([PageCounts]uint32) }}

func newPage() []uint32 {
	page := sparePages.Get().(*[PageCounts]uint32)
	clear(page[:])
	return page[:]
}

// Release empties c and lets later counts reuse its pages, since new memory costs
// more to touch than to count in.
func (c Counts) Release() {
	for p, page := range c {
		if len(page) > 0 {
			sparePages.Put((*[PageCounts]uint32)(page))
		}
		c[p] = nil
	}
}
