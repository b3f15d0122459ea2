package exec

import (
	"cmp"
	"context"
	"slices"

	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

// reader turns a block's digits back into a number for each user.
type reader struct {
	digits  []*kernel.Dense
	bytes   []byte
	numbers []uint64
}

// load takes as digits so many roots from one on.
func (r *reader) load(f *frame, root, digits int) []*kernel.Dense {
	r.digits = r.digits[:0]
	for d := range digits {
		users, _ := f.dense(root + d)
		r.digits = append(r.digits, cmp.Or(users, kernel.Blank))
	}
	return r.digits
}

// read returns the numbers of that many users, in order.
func (r *reader) read(users *kernel.Dense, count int) []uint64 {
	r.numbers = slices.Grow(r.numbers[:0], count)[:count]
	r.bytes = kernel.ReadNumbers(r.numbers, users, r.digits, r.bytes)
	return r.numbers
}

// Values is given the two numbers of some users. The lists are its own, but only
// during the call.
type Values func(first, second []uint64)

type reading struct {
	digits  int // of the first number
	readers [2]reader
	values  Values
}

func (r *reading) take(f *frame) {
	if users, count := f.dense(0); users != nil {
		r.readers[0].load(f, 1, r.digits)
		r.readers[1].load(f, 1+r.digits, len(f.plan.Roots)-1-r.digits)
		r.values(r.readers[0].read(users, count), r.readers[1].read(users, count))
	}
}

// Read gives each user of the first root to some Values, in no order. So many
// of the roots after it are the digits of a first number, and the rest those of
// a second. Every goroutine calls newValues once, perhaps at the same time.
func (x *Executor) Read(ctx context.Context, p *plan.Shared, digits int, newValues func() Values) error {
	_, err := sweep(ctx, x, p, anyCrew, func() *reading { return &reading{digits: digits, values: newValues()} })
	return err
}
