package main

import (
	"context"

	"github.com/RoaringBitmap/roaring/v2"
)

// goRoaringPeer holds each part's slots.
type goRoaringPeer struct {
	parts [][]*roaring.Bitmap
	tags  int
}

func loadGoRoaring(_ context.Context, a *audience, parts int) (peer, error) {
	return &goRoaringPeer{a.split(parts), len(a.tags)}, nil
}

func (p *goRoaringPeer) bytes() (sum uint64) {
	for _, slots := range p.parts {
		for _, users := range slots[:p.tags] {
			sum += users.GetSizeInBytes()
		}
	}
	return sum
}

type roaringUnion func(...*roaring.Bitmap) *roaring.Bitmap

func (p *goRoaringPeer) runs(s sequence) []run {
	for i, slots := range p.parts {
		p.parts[i] = append(slots, make([]*roaring.Bitmap, max(0, s.slots-len(slots)))...)
	}
	unions := []roaringUnion{nil} // two at a time, in place
	if s.hasMany(or) {
		unions = append(unions, roaring.FastOr, roaring.HeapOr, func(all ...*roaring.Bitmap) *roaring.Bitmap {
			return roaring.ParOr(1, all...)
		})
	}
	var runs []run
	for _, union := range unions {
		answer := func(part int) uint64 { return p.answer(p.parts[part], s, union) }
		runs = append(runs, timed(func() (uint64, error) { return inParallel(len(p.parts), answer), nil }))
	}
	return runs
}

func (p *goRoaringPeer) answer(slots []*roaring.Bitmap, s sequence, union roaringUnion) (answer uint64) {
	for _, s := range s.steps {
		switch {
		case s.destination != counted:
			slots[s.destination] = roaringCombine(slots, s, s.destination == s.operands[0], union)
		case len(s.operands) == 2:
			answer = fold(answer, roaringCount(s.op, slots[s.operands[0]], slots[s.operands[1]]))
		default:
			answer = fold(answer, roaringCombine(slots, s, s.operands[0] >= p.tags, union).GetCardinality())
		}
	}
	return answer
}

var roaringOperators = [...]struct {
	fresh   func(x, y *roaring.Bitmap) *roaring.Bitmap
	inPlace func(x, y *roaring.Bitmap)
}{
	and:  {roaring.And, (*roaring.Bitmap).And},
	or:   {roaring.Or, (*roaring.Bitmap).Or},
	xor:  {roaring.Xor, roaringXorInPlace},
	diff: {roaring.AndNot, (*roaring.Bitmap).AndNot},
}

// roaringXorInPlace avoids the case in which x.Xor(y), as of 2.30, overwrites
// y: an array or run container of x that meets a bitmap container of y.
func roaringXorInPlace(x, y *roaring.Bitmap) {
	if stats := x.Stats(); stats.BitmapContainers == stats.Containers || y.Stats().BitmapContainers == 0 {
		x.Xor(y)
	} else {
		*x = *roaring.Xor(x, y)
	}
}

func roaringCombine(slots []*roaring.Bitmap, s step, inPlace bool, union roaringUnion) *roaring.Bitmap {
	result, rest := slots[s.operands[0]], s.operands[1:]
	switch {
	case s.op == andOr:
		if !inPlace {
			result = result.Clone()
		}
		result.AndAny(pick(slots, rest)...)
		return result
	case s.op == or && len(rest) > 1 && union != nil:
		return union(pick(slots, s.operands)...)
	case !inPlace:
		result, rest = roaringOperators[s.op].fresh(result, slots[rest[0]]), rest[1:]
	}
	for _, slot := range rest {
		roaringOperators[s.op].inPlace(result, slots[slot])
	}
	return result
}

// roaringCount builds no result: every count follows from the intersection's.
func roaringCount(op operator, x, y *roaring.Bitmap) uint64 {
	both := x.AndCardinality(y)
	switch op {
	case or:
		return x.GetCardinality() + y.GetCardinality() - both
	case xor:
		return x.GetCardinality() + y.GetCardinality() - 2*both
	case diff:
		return x.GetCardinality() - both
	default:
		return both
	}
}

func pick[T any](slots []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for i, index := range indexes {
		picked[i] = slots[index]
	}
	return picked
}
