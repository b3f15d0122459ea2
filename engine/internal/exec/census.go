package exec

import (
	"cmp"
	"context"
	"math/bits"

	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

const (
	// Past this many numbers, even a full block is quicker to read.
	maxProducts = 4096
	// censusBytes bounds the tables of all sinks but the first.
	censusBytes = 256 << 20
)

// census counts the users of a domain by a number whose digits are roots.
//
// For few numbers and many users, it never looks at one user. It counts, for
// each set of digits, who has ones in all of them, and the count of each number
// follows from those at the very end. Otherwise it reads every user's number.
type census struct {
	digits int
	counts []uint32
	// products has a count for each set of digits, unless there are too many.
	products []uint64
	reader   reader
	steps    []kernel.Step
	// The kernel takes the lowest digits itself, with a product of the middle
	// ones and a product of the high ones. So only a few are ever stored.
	middle, high []*kernel.Dense
}

func (c *census) take(f *frame) {
	users, count := f.dense(0)
	if users == nil {
		return
	}
	// This is about how many users can be read in the time of one product.
	perProduct := 256
	if kernel.Vectorized() {
		perProduct = 24
	}
	if c.products == nil || count < perProduct*len(c.products) {
		for _, number := range c.reader.read(f, users, 1, c.digits) {
			c.counts[number]++
		}
		return
	}
	if count == kernel.BlockBits {
		users = kernel.Full
	}
	var low [kernel.ProductDigits]*kernel.Dense
	for d := range low {
		low[d] = cmp.Or(c.digit(f, d), &noDigit)
	}
	groups := len(c.products) >> len(low)
	split := (bits.Len(uint(groups-1)) + 1) / 2
	c.steps = c.steps[:0]
	c.middle = c.multiply(f, c.middle, kernel.Full, len(low), 1<<split)
	c.high = c.multiply(f, c.high, users, len(low)+split, (groups-1)>>split+1)
	kernel.Run(c.steps, kernel.BlockTiles)
	var counts kernel.ProductCounts
	for group := range groups {
		if a, b := c.middle[group%len(c.middle)], c.high[group>>split]; a != nil && b != nil {
			kernel.CountProducts(a, b, &low, &counts)
			for i, n := range counts {
				c.products[group<<len(low)+i] += n
			}
		}
	}
}

// digit returns nil if nobody in the block has it.
func (c *census) digit(f *frame, d int) (users *kernel.Dense) {
	if d < c.digits {
		users, _ = f.dense(1 + d)
	}
	return users
}

// multiply adds the steps for the first n products of a start and the digits
// from one on. Product i has the digits that are one in i, and is nil if one of
// those is.
func (c *census) multiply(f *frame, products []*kernel.Dense, start *kernel.Dense, first, n int) []*kernel.Dense {
	products = append(products[:0], start)
	for i := 1; i < n; i++ {
		product, rest := c.digit(f, first+bits.TrailingZeros(uint(i))), products[i&(i-1)]
		if rest == nil {
			product = nil
		} else if product != nil && rest != kernel.Full {
			stored := f.buffer()
			c.steps = append(c.steps, kernel.DenseStep(kernel.Load, rest), kernel.DenseStep(kernel.And, product), kernel.DenseStep(kernel.Store, stored))
			product = stored
		}
		products = append(products, product)
	}
	return products
}

// settle moves the counts of the products into those of the numbers. A product
// counts every number that has at least its ones, so the larger are taken out.
func (c *census) settle() []uint32 {
	if c.products == nil {
		return c.counts
	}
	products := c.products
	for digit := 1; digit < len(products); digit *= 2 {
		for i := range products {
			if i&digit != 0 {
				products[i^digit] -= products[i]
			}
		}
	}
	for i := range c.counts {
		c.counts[i] += uint32(products[i])
	}
	return c.counts
}

// Census counts the first root's users by the number whose binary digits are
// the other roots, from the lowest up. They must be under 2^32, and each one's
// number under limit.
func (x *Executor) Census(ctx context.Context, p *plan.Shared, limit int) ([]uint32, error) {
	digits := min(len(p.Roots)-1, bits.Len(uint(limit-1)))
	limit = min(limit, 1<<digits)
	parts, err := sweep(ctx, x, p, 1+censusBytes/(4*limit), func() *census {
		c := &census{digits: digits, counts: make([]uint32, limit)}
		if limit <= maxProducts {
			c.products = make([]uint64, ((limit-1)>>kernel.ProductDigits+1)<<kernel.ProductDigits)
		}
		return c
	})
	return merged(parts, (*census).settle), err
}
