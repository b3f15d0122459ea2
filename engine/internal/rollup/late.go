package rollup

import (
	"maps"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/plan"
	"github.com/throngdb/throng/engine/internal/sliced"
)

// maxLate is how many late users may be brought to a roll-up at once.
const maxLate = 20_000

// lateness says by how much some users' totals have changed, modulo 2^64.
type lateness map[uint64]uint64

// late returns what small writes have done to the days since r was made. It
// fails if they changed in any other way, or someone left a day of a union.
func (r *rollUp) late(days plan.Addends) (late lateness, ok bool) {
	if r == nil || len(r.inputs) != len(days.Bitmaps) || !slices.Equal(r.shifts, days.Shifts) {
		return nil, false
	}
	late = lateness{}
	for i, b := range days.Bitmaps {
		if r.inputs[i].same.Value() == b {
			continue
		}
		flipped, ok := b.FlippedSince(r.inputs[i].imprint, maxLate-len(late))
		if !ok {
			return nil, false
		}
		for j, joined := range b.HasEach(flipped) {
			switch {
			case days.Shifts == nil && !joined:
				return nil, false
			case days.Shifts == nil:
				late[flipped[j]] = 1
			case joined:
				late[flipped[j]] += 1 << days.Shifts[i]
			default:
				late[flipped[j]] -= 1 << days.Shifts[i]
			}
		}
	}
	return late, true
}

// applyTo returns the digits of a total, or the one of a union, brought up to date.
func (l lateness) applyTo(digits sliced.Field, isUnion bool) sliced.Field {
	users := slices.Sorted(maps.Keys(l))
	if isUnion {
		return sliced.Field{digits[0].With(users)}
	}
	ones, zeros := make([][]uint64, len(digits)), make([][]uint64, len(digits))
	for _, user := range users {
		var old [1]uint64
		digits.Read(bitmap.Key(user), []uint16{uint16(user)}, old[:])
		for d := range digits {
			switch was, is := old[0]>>d&1, (old[0]+l[user])>>d&1; {
			case is > was:
				ones[d] = append(ones[d], user)
			case is < was:
				zeros[d] = append(zeros[d], user)
			}
		}
	}
	next := make(sliced.Field, len(digits))
	for d, digit := range digits {
		next[d] = digit.With(ones[d]).Without(zeros[d])
	}
	return next
}
