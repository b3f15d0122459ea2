package exec

import (
	"context"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

// reader turns a block's digits back into a number for each user.
type reader struct {
	digits  [64]*kernel.Dense
	numbers []uint64
}

const lineBytes = 64

var noDigit kernel.Dense

// read returns the users' numbers, whose digits are so many roots from one on.
// Their order depends only on the users.
func (r *reader) read(f *frame, users *kernel.Dense, root, digits int) []uint64 {
	planes := r.digits[:digits]
	for d := range planes {
		if planes[d], _ = f.dense(root + d); planes[d] == nil {
			planes[d] = &noDigit
		}
	}
	side := max(8, 1<<bits.Len(uint(max(1, digits)-1)))
	mask := ^uint64(0) >> (64 - side)
	numbers := slices.Grow(r.numbers[:0], kernel.BlockBits)[:kernel.BlockBits]
	var words [64]uint64
	// The planes compete for one place in the cache, so each line is read just once.
	var lines [64][lineBytes]byte
	n, copied := 0, -1
	for at := 0; at < kernel.BlockBytes; at += 8 {
		left := binary.LittleEndian.Uint64(users[at:])
		if left == 0 {
			continue
		}
		if line := at &^ (lineBytes - 1); line != copied {
			for d, plane := range planes {
				lines[d&63] = [lineBytes]byte(plane[line:])
			}
			copied = line
		}
		for d := range planes {
			words[d&63] = binary.LittleEndian.Uint64(lines[d&63][at&(lineBytes-8):])
		}
		if bits.OnesCount64(left) <= 6 { // too few to pay for transposing
			for ; left != 0; left, n = left&(left-1), n+1 {
				user, number := bits.TrailingZeros64(left)&63, uint64(0)
				for d := digits - 1; d >= 0; d-- {
					number = number<<1 | words[d&63]>>user&1
				}
				numbers[n] = number
			}
			continue
		}
		clear(words[digits:side])
		transpose(&words, side)
		for ; left != 0; left, n = left&(left-1), n+1 {
			user := bits.TrailingZeros64(left)
			numbers[n] = words[user&(side-1)&63] >> (user &^ (side - 1) & 63) & mask
		}
	}
	r.numbers = numbers
	return numbers[:n]
}

// transpose flips each square of bits in the first side words, of which there
// are 64/side next to each other. Side is 8, 16, 32 or 64.
func transpose(words *[64]uint64, side int) {
	swap := func(a, b uint64, shift uint, mask uint64) (uint64, uint64) {
		t := (a>>shift ^ b) & mask
		return a ^ t<<shift, b ^ t
	}
	const m1, m2, m4 = 0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f
	for at := 0; at < side; at += 8 {
		w := (*[8]uint64)(words[at:])
		a, b := swap(w[0], w[1], 1, m1)
		c, d := swap(w[2], w[3], 1, m1)
		e, f := swap(w[4], w[5], 1, m1)
		g, h := swap(w[6], w[7], 1, m1)
		a, c = swap(a, c, 2, m2)
		b, d = swap(b, d, 2, m2)
		e, g = swap(e, g, 2, m2)
		f, h = swap(f, h, 2, m2)
		w[0], w[4] = swap(a, e, 4, m4)
		w[1], w[5] = swap(b, f, 4, m4)
		w[2], w[6] = swap(c, g, 4, m4)
		w[3], w[7] = swap(d, h, 4, m4)
	}
	stage := func(shift int, mask uint64) {
		for at := 0; at+shift < side; at += 2 * shift {
			for i := at; i < at+shift; i++ {
				words[i&63], words[(i+shift)&63] = swap(words[i&63], words[(i+shift)&63], uint(shift)&63, mask)
			}
		}
	}
	stage(8, 0x00ff00ff00ff00ff)
	stage(16, 0x0000ffff0000ffff)
	stage(32, 0x00000000ffffffff)
}

// Values is given the two numbers of some users. The lists are valid only
// during the call.
type Values func(first, second []uint64)

type reading struct {
	digits  int // of the first number
	readers [2]reader
	values  Values
}

func (r *reading) take(f *frame) {
	if users, _ := f.dense(0); users != nil {
		r.values(r.readers[0].read(f, users, 1, r.digits), r.readers[1].read(f, users, 1+r.digits, len(f.plan.Roots)-1-r.digits))
	}
}

// Read gives each user of the first root to some Values, in no order. So many
// of the roots after it are the digits of a first number, and the rest those of
// a second. Every goroutine calls newValues once, perhaps at the same time.
func (x *Executor) Read(ctx context.Context, p *plan.Shared, digits int, newValues func() Values) error {
	_, err := sweep(ctx, x, p, anySinks, func() *reading { return &reading{digits: digits, values: newValues()} })
	return err
}
