package plan

import (
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/grammar"
)

// lastOrder compares the times of two events' latest occurrences.
func (l *lowering) lastOrder(e *grammar.LastOrder) Term {
	a, b := l.event(e.Event), l.event(e.Other)
	return l.ordered(e.Op, func() Term { return a.laterThan(b) }, func() Term { return b.laterThan(a) })
}

// lastDate compares the day of an event's latest occurrence with a date.
func (l *lowering) lastDate(e *grammar.LastDate) Term {
	event, day := l.event(e.Event), l.day(e.Date)
	since := event.days(day, lastDay)
	return l.ordered(e.Op,
		func() Term { return event.anyDay(event.Between(day+1, l.today())) },
		func() Term { return l.not(event.anyDay(since)) })
}

// ordered applies an operator, given who is greater and who is less.
func (l *lowering) ordered(op grammar.Op, greater, less func() Term) Term {
	whenEqual := holds(op, 0)
	var others []Term
	if holds(op, 1) != whenEqual {
		others = append(others, greater())
	}
	if holds(op, -1) != whenEqual {
		others = append(others, less())
	}
	return l.notIf(whenEqual, l.or(others...))
}

// laterThan is the users whose latest e came after their latest other, if any.
// Days settle that for most; only those who last had both on one day have their
// times read.
func (e event) laterThan(other event) Term {
	ours, theirs := e.days(firstDay, lastDay), other.days(firstDay, lastDay)
	later := e.onLaterDay(other)
	sameDay := e.and(e.anyDay(ours), other.anyDay(theirs), e.not(later), e.not(other.onLaterDay(e)))
	var both [][2]*catalog.Day
	for _, d := range slices.Backward(ours) {
		if same := other.Between(d.Number, d.Number); len(same) > 0 {
			both = append(both, [2]*catalog.Day{d, same[0]})
		}
	}
	return e.or(later, e.filter(sameDay, "time of day", 0.5, func(key uint32, offsets []uint16, passes []byte) {
		compareLastSeconds(both, key, offsets, passes)
	}))
}

// onLaterDay is the users who had e after the last day on which they had other.
func (e event) onLaterDay(other event) Term {
	later, from := e.nobody, firstDay
	for _, theirs := range other.days(firstDay, lastDay) {
		later = e.and(e.or(append(e.each(e.Between(from, theirs.Number)), later)...), e.not(other.on(theirs)))
		from = theirs.Number + 1
	}
	return e.or(append(e.each(e.Between(from, e.today())), later)...)
}

// compareLastSeconds goes back through pairs of days, and passes the users whose
// time is greater in the first of the latest pair that has them.
func compareLastSeconds(pairs [][2]*catalog.Day, key uint32, offsets []uint16, passes []byte) {
	clear(passes)
	left, hits := slices.Clone(offsets), make([]byte, len(offsets))
	ours, theirs := make([]uint64, len(offsets)), make([]uint64, len(offsets))
	var found []uint16
	var users bitmap.Block
	for _, pair := range pairs {
		if pair[0].Users.Block(key, &users); len(left) == 0 || users.Count() == 0 {
			continue
		}
		users.Probe(left, hits)
		all := left
		left, found = left[:0], found[:0]
		for i, offset := range all {
			if hits[i] == 1 {
				found = append(found, offset)
			} else {
				left = append(left, offset)
			}
		}
		pair[0].Fields[catalog.SecondField].Read(key, found, ours)
		pair[1].Fields[catalog.SecondField].Read(key, found, theirs)
		for i, offset := range found {
			if ours[i] > theirs[i] {
				at, _ := slices.BinarySearch(offsets, offset)
				passes[at] = 1
			}
		}
	}
}
