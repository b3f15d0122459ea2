package exec

import (
	"context"
	"math/bits"

	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

const (
	// Past this many numbers, the products of the digits outgrow the cache.
	maxProducts = 4096
	// censusBytes bounds the tables of all sinks but the first.
	censusBytes = 256 << 20
)

// census counts the users of a domain by a number whose digits are roots.
//
// For few numbers and many users, it never looks at one user. It counts, for
// each set of digits, who has ones in all of them: a product of low digits
// crossed with a product of high ones. The count of each number follows from
// those at the very end. Otherwise it reads every user's number.
type census struct {
	digits, low int
	counts      []uint32
	products    *matrix
	reader      reader
	steps       []kernel.Step
	blocks      []*kernel.Dense
}

func (c *census) take(f *frame) {
	users, count := f.dense(0)
	if users == nil {
		return
	}
	// This is about how many users can be read in the time of one pair count.
	perPair := 256
	if kernel.Vectorized() {
		perPair = 24
	}
	if c.products == nil || count < perPair*len(c.counts) {
		for _, number := range c.reader.read(f, users, 1, c.digits) {
			c.counts[number]++
		}
		return
	}
	m := c.products
	c.steps = c.steps[:0]
	m.columns = c.multiply(f, m.columns, kernel.Full, 1, m.width)
	if count == kernel.BlockBits {
		users = kernel.Full
	}
	m.rows = c.multiply(f, m.rows, users, 1+c.low, len(m.counts)/m.width)
	kernel.Run(c.steps, kernel.BlockTiles)
	m.add()
}

// multiply adds the steps for the first n products of a start and the digits
// from a root on. Product i has the digits that are one in i.
func (c *census) multiply(f *frame, operands []operand, start *kernel.Dense, root, n int) []operand {
	c.blocks = append(c.blocks[:0], start)
	var loaded *kernel.Dense
	for i := 1; i < n; i++ {
		digit, _ := f.dense(root + bits.TrailingZeros(uint(i)))
		rest := c.blocks[i&(i-1)]
		switch {
		case rest == nil || digit == nil:
			digit = nil
		case rest != kernel.Full:
			if rest != loaded {
				c.steps = append(c.steps, kernel.DenseStep(kernel.Load, rest))
			}
			loaded = f.buffer()
			c.steps, digit = append(c.steps, kernel.DenseStep(kernel.And, digit), kernel.DenseStep(kernel.Store, loaded)), loaded
		}
		c.blocks = append(c.blocks, digit)
	}
	for i, product := range c.blocks {
		operands = appendOperand(operands, i, product, kernel.BlockBits)
	}
	return operands
}

// settle moves the counts of the products into those of the numbers. A product
// counts every number that has at least its ones, so the larger are taken out.
func (c *census) settle() []uint32 {
	if c.products == nil {
		return c.counts
	}
	products := c.products.counts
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
		c := &census{digits: digits, low: (digits + 1) / 2, counts: make([]uint32, limit)}
		if limit <= maxProducts {
			c.products = newMatrix((limit-1)>>c.low+1, 1<<c.low, nil)
		}
		return c
	})
	return merged(parts, (*census).settle), err
}
