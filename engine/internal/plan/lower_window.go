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
	days := merged([]span{intSpan(first, last)})
	if e.Negated {
		days = gaps(days)
	}
	return l.attribute(e.Name, catalog.DateKind).dates(days)
}

// anniversary is the users whose month and day come round in the window.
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
	// Each year would be a span of its own, which is too many for the digits.
	return a.lookUpMain(a.present, eachMain(func(main uint64) bool {
		_, month, day := value.DayStart(int(catalog.Unsign(main))).UTC().Date()
		return wanted[month][day] != e.Negated
	}))
}
