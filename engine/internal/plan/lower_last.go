package plan

import (
	"slices"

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
// Where days have many users, scans settle that for all but those who last had
// both on one day.
func (e event) laterThan(other event) Term {
	ours, theirs := e.days(firstDay, lastDay), other.days(firstDay, lastDay)
	e.size += len(ours) + len(theirs)
	if e.literal || e.areThin(slices.Concat(ours, theirs)) {
		return e.filter(e.anyDay(ours), "latest time", func() Test { return newLatest(ours, theirs).test })
	}
	later := e.daysAfter(other, 1)
	sameDay := e.and(e.daysAfter(other, 0), e.not(later))
	return e.or(later, e.filter(sameDay, "time of day", func() Test { return newTied(ours, theirs).test }))
}

// areThin reports whether days have so few users that testing each beats a scan.
func (l *lowering) areThin(days []*catalog.Day) bool {
	const oneIn = 128
	return oneIn*usersOf(days) <= uint64(len(days))*l.known.Count()
}

func usersOf(days []*catalog.Day) (users uint64) {
	for _, d := range days {
		users += d.Users.Count()
	}
	return users
}

// daysAfter is the users who had e, and at least so many days after the last one on
// which they had other, if any.
func (e event) daysAfter(other event, days int) Term {
	later, from := e.nobody, firstDay
	for _, theirs := range other.days(firstDay, lastDay) {
		later = e.and(e.or(append(e.each(e.Between(from, theirs.Number+days-1)), later)...), e.not(other.on(theirs)))
		from = theirs.Number + days
	}
	return e.or(append(e.each(e.Between(from, e.today())), later)...)
}
