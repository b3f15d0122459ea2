package exec

import (
	"cmp"
	"context"
	"math/bits"

	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

const (
	// Past this many numbers, even a full block is quicker to transpose.
	maxProducts = 128
	// Past this many, one reading of whole numbers beats one for each 256 of them.
	maxHistograms = 8 * 256
	// censusBytes bounds the tables of all sinks but the first.
	censusBytes = 256 << 20
)

// census counts the users of a domain by a number whose digits are roots.
//
// For few numbers and many users, it never looks at one user. It counts, for
// each set of digits, who has ones in all of them, and the count of each number
// follows from those at the very end. For more numbers, it splits the users by
// the high digits and counts their low bytes. Otherwise it reads whole numbers.
type census struct {
	digits int
	counts Counts
	// products has a count for each set of digits, and histograms one for each
	// number, unless there are too many.
	products   []uint64
	histograms [][256]uint64
	reader     reader
	steps      []kernel.Step
}

func (c *census) take(f *frame) {
	users, count := f.dense(0)
	if users == nil {
		return
	}
	// This is about how many users can be read in the time of one product.
	perProduct := 1024
	if kernel.Vectorized() {
		perProduct = 256
	}
	switch digits := c.reader.load(f, 1, c.digits); {
	case c.products != nil && count >= perProduct*len(c.products):
		c.multiply(f.buffer(), users, digits)
	case c.histograms != nil && count >= 2048*(len(c.histograms)-1):
		c.split(f.buffer(), users, digits)
	default:
		c.counts.AddEach(c.reader.read(users, count))
	}
}

// narrow stores the users whose digits are one wherever those of a pattern are.
// The other digits must be zero if exact is set.
func (c *census) narrow(dst, users *kernel.Dense, digits []*kernel.Dense, pattern int, exact bool) (count int) {
	c.steps = append(c.steps[:0], kernel.DenseStep(kernel.Load, users))
	for d, digit := range digits {
		if pattern>>d&1 == 1 {
			c.steps = append(c.steps, kernel.DenseStep(kernel.And, digit))
		} else if exact {
			c.steps = append(c.steps, kernel.DenseStep(kernel.AndNot, digit))
		}
	}
	c.steps = append(c.steps, kernel.DenseStep(kernel.Store, dst))
	return kernel.Run(c.steps, kernel.BlockTiles)
}

func (c *census) multiply(scratch, users *kernel.Dense, digits []*kernel.Dense) {
	var low [kernel.ProductDigits]*kernel.Dense
	high := digits[copy(low[:], digits):]
	for d := range low {
		low[d] = cmp.Or(low[d], kernel.Blank)
	}
	var counts kernel.ProductCounts
	for group := range len(c.products) >> len(low) {
		within := users
		if group > 0 {
			if within = scratch; c.narrow(scratch, users, high, group, false) == 0 {
				continue
			}
		}
		kernel.CountProducts(within, &low, &counts)
		for i, n := range counts {
			c.products[group<<len(low)+i] += n
		}
	}
}

func (c *census) split(scratch, users *kernel.Dense, digits []*kernel.Dense) {
	high := digits[min(len(digits), kernel.ByteDigits):]
	for group := range c.histograms {
		if count := c.narrow(scratch, users, high, group, true); count > 0 {
			c.reader.bytes = kernel.Transpose(c.reader.bytes, scratch, count, digits)
			kernel.Histogram(&c.histograms[group], c.reader.bytes)
		}
	}
}

// settle moves the other counts into those of the numbers. A product counts
// every number that has at least its ones, so the larger are taken out.
func (c *census) settle() Counts {
	products := c.products
	for digit := 1; digit < len(products); digit *= 2 {
		for i := range products {
			if i&digit != 0 {
				products[i^digit] -= products[i]
			}
		}
	}
	for i, count := range products {
		*c.counts.At(uint64(i)) += uint32(count)
	}
	for i := range uint64(256 * len(c.histograms)) {
		*c.counts.At(i) += uint32(c.histograms[i/256][i%256])
	}
	return c.counts
}

// Census counts the first root's users by the number whose binary digits are
// the other roots, from the lowest up. They must be under 2^32, and each one's
// number under limit.
func (x *Executor) Census(ctx context.Context, p *plan.Shared, limit int) (Counts, error) {
	all := NewCounts(limit)
	digits := min(len(p.Roots)-1, bits.Len(uint(limit-1)))
	limit = min(limit, 1<<digits)
	parts, err := sweep(ctx, x, p, 1+censusBytes/(4*limit), func() *census {
		c := &census{digits: digits, counts: NewCounts(limit)}
		if limit <= maxProducts {
			c.products = make([]uint64, ((limit-1)>>kernel.ProductDigits+1)<<kernel.ProductDigits)
		}
		if limit <= maxHistograms {
			c.histograms = make([][256]uint64, (limit+255)/256)
		}
		return c
	})
	for _, c := range parts {
		all.Absorb(c.settle())
	}
	return all, err
}
