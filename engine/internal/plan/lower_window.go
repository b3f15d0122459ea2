package plan

import (
	"math"
	"time"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/grammar"
)

// Days before and after any that can be stored.
const (
	firstDay = math.MinInt32
	lastDay  = math.MaxInt32
)

// window returns a window's first and last day.
func (l *lowering) window(w grammar.Window) (first, last int) {
	switch w.Kind {
	case grammar.InLast:
		return l.today() - w.Days + 1, l.today()
	case grammar.InNext:
		return l.today(), l.today() + w.Days - 1
	case grammar.On:
		return l.day(w.Date), l.day(w.Date)
	case grammar.Since:
		return l.day(w.Date), lastDay
	case grammar.Before:
		return firstDay, l.day(w.Date) - 1
	}
	first, last = l.day(w.Date), l.day(w.End)
	if first > last && w.Date.Relative == w.End.Relative {
		l.fail(w, "BETWEEN takes the earlier day first, but %v is after %v", w.Date, w.End)
	}
	return first, last
}

func (l *lowering) within(e *grammar.Within) Term {
	first, last := l.window(e.Window)
	switch entry := l.resolve(e.Name); entry.Kind {
	case catalog.EventKind:
		event := l.event(e.Name)
		return l.notIf(e.Negated, event.anyDay(event.days(first, last)))
	case catalog.DateKind:
	default:
		l.fail(e.Name, "%s is %v; a window needs an event or a date attribute", grammar.QuoteName(entry.Name), entry.Kind)
	}
	return l.attribute(e.Name, catalog.DateKind).datesUnless(e.Negated, merged([]span{intSpan(first, last)}))
}

func (a attribute) datesUnless(negated bool, days []span) Term {
	if negated {
		days = gaps(days)
	}
	return a.dates(days)
}

// anniversary finds, in every year that the attribute may hold, the days whose
// month and day come round in the window.
func (l *lowering) anniversary(e *grammar.Anniversary) Term {
	a := l.attribute(e.Attr, catalog.DateKind)
	first, last := l.window(e.Window)
	switch e.Window.Kind {
	case grammar.Since:
		last = l.today()
	case grammar.Before:
		l.fail(e.Window, "every anniversary has come before that day; use BETWEEN")
	}
	var wanted [time.December + 1][32]bool
	for day := first; day <= min(last, first+366); day++ {
		date := value.DayStart(day).UTC()
		wanted[date.Month()][date.Day()] = true
		if date.Month() == time.March && date.YearDay() == 60 {
			wanted[time.February][29] = true // in a common year
		}
	}
	comesRound := func(day int) bool {
		_, month, dayOfMonth := value.DayStart(day).UTC().Date()
		return wanted[month][dayOfMonth]
	}
	earliest, latest := a.bounds()
	if latest-earliest > maxSpans*366 { // one placeholder such as 9999-12-31 is enough
		return a.lookUp(a.present, func(c catalog.Cell) bool { return comesRound(int(catalog.Unsign(c.Main))) != e.Negated })
	}
	var days []span
	for day := earliest; day <= latest; day++ {
		if n := len(days); !comesRound(day) {
			continue
		} else if n > 0 && days[n-1].high.Int64() == int64(day-1) {
			days[n-1].high.SetInt64(int64(day))
		} else {
			days = append(days, intSpan(day, day))
		}
	}
	l.size += (latest - earliest) / 256
	return a.datesUnless(e.Negated, days)
}

// bounds returns two numbers that every signed Main lies between.
func (a attribute) bounds() (low, high int) {
	main := a.Fields[catalog.MainField]
	if len(main) == 0 {
		return 0, 0
	}
	if high = 1<<(len(main)-1) - 1; main[0].Count() > 0 {
		low = -high
	}
	return low, high
}
