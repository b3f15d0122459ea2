package main

import (
	"context"

	"github.com/kelindar/bitmap"
)

// kelindarPeer holds each part's slots, and after them a scratch bitmap. All
// have the same length, which the library's many-way operators need.
type kelindarPeer struct {
	parts       [][]bitmap.Bitmap
	tags, words int
}

func loadKelindar(_ context.Context, a *audience, parts int) (peer, error) {
	p := &kelindarPeer{make([][]bitmap.Bitmap, parts), len(a.tags), int(a.partWidth(parts) / 64)}
	for _, t := range a.tags {
		words := a.dense(t, parts)
		for i := range p.parts {
			p.parts[i] = append(p.parts[i], words[i*p.words:][:p.words:p.words])
		}
	}
	return p, nil
}

func (p *kelindarPeer) bytes() uint64 { return uint64(len(p.parts) * p.tags * p.words * 8) }

func (p *kelindarPeer) runs(s sequence) []run {
	for i := range p.parts {
		for len(p.parts[i]) <= s.slots {
			p.parts[i] = append(p.parts[i], make(bitmap.Bitmap, p.words))
		}
	}
	ways := []bool{false}
	if s.hasMany(and, or, xor, diff, andOr) {
		ways = append(ways, true)
	}
	var runs []run
	for _, manyWay := range ways {
		answer := func(part int) uint64 { return p.answer(p.parts[part], s, manyWay) }
		runs = append(runs, timed(func() (uint64, error) { return inParallel(len(p.parts), answer), nil }))
	}
	return runs
}

func (p *kelindarPeer) answer(slots []bitmap.Bitmap, s sequence, manyWay bool) (answer uint64) {
	scratch := s.slots
	for _, s := range s.steps {
		target, first := s.destination, s.operands[0]
		if target == counted {
			target = scratch
			if first >= p.tags && s.op != andOr {
				target = first
			}
		}
		if s.op == andOr {
			kelindarCombine(slots, or, scratch, s.operands[1:], manyWay)
			slots[scratch].And(slots[first])
			slots[scratch], slots[target] = slots[target], slots[scratch]
		} else {
			kelindarCombine(slots, s.op, target, s.operands, manyWay)
		}
		if s.destination == counted {
			answer = fold(answer, uint64(slots[target].Count()))
		}
	}
	return answer
}

var kelindarOperators = [...]func(*bitmap.Bitmap, bitmap.Bitmap, ...bitmap.Bitmap){
	and:  (*bitmap.Bitmap).And,
	or:   (*bitmap.Bitmap).Or,
	xor:  (*bitmap.Bitmap).Xor,
	diff: (*bitmap.Bitmap).AndNot,
}

func kelindarCombine(slots []bitmap.Bitmap, op operator, target int, operands []int, manyWay bool) {
	if target != operands[0] {
		copy(slots[target], slots[operands[0]])
	}
	if manyWay && len(operands) > 2 {
		kelindarOperators[op](&slots[target], slots[operands[1]], pick(slots, operands[2:])...)
		return
	}
	for _, slot := range operands[1:] {
		kelindarOperators[op](&slots[target], slots[slot])
	}
}
