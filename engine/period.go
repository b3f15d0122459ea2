package engine

import (
	"fmt"
	"sort"
	"time"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/grammar"
)

// Period is a unit of the calendar. Zero leaves the choice to the query.
type Period uint8

// The periods. A week starts on Monday.
const (
	Daily Period = iota + 1
	Weekly
	Monthly
	Yearly
)

// start returns the first day of the period that lies so many after a day's own.
func (p Period) start(day, later int) int {
	year, month, _ := value.DayStart(day).UTC().Date()
	switch p {
	case Weekly: // 1970 began on a Thursday
		return day - ((day+3)%7+7)%7 + 7*later
	case Monthly:
		month += time.Month(later)
	case Yearly:
		year, month = year+later, time.January
	default:
		return day + later
	}
	return int(time.Date(year, month, 1, 0, 0, 0, 0, time.UTC).Unix() / value.SecondsPerDay)
}

// The days that an expression can spell.
var (
	earliestDay = int(time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC).Unix() / value.SecondsPerDay)
	latestDay   = int(time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC).Unix() / value.SecondsPerDay)
)

func spellDay(day int) string { return value.DayStart(max(earliestDay, min(day, latestDay))).String() }

// label names the period that starts on a day.
func (p Period) label(start int) string {
	switch text := spellDay(start); p {
	case Monthly:
		return text[:len("2006-01")]
	case Yearly:
		return text[:len("2006")]
	default:
		return text
	}
}

// condition is the expression for a name falling in the period that starts on a day.
func (p Period) condition(name string, start int) string {
	if p == Daily {
		return grammar.QuoteName(name) + " ON " + spellDay(start)
	}
	return fmt.Sprintf("%s BETWEEN %s AND %s", grammar.QuoteName(name), spellDay(start), spellDay(p.start(start, 1)-1))
}

// starts returns the first days of up to n periods that reach into the days
// from first to last: those from the day since on or, without it, the latest.
func (p Period) starts(since string, n, first, last int) ([]int, error) {
	from, err := sinceDay(since)
	if err != nil || first > last {
		return nil, err
	} else if since == "" {
		from = p.start(last, 1-n)
	}
	from = max(from, first)
	var starts []int
	for i := 0; i < n && p.start(from, i) <= last; i++ {
		starts = append(starts, p.start(from, i))
	}
	return starts, nil
}

// count returns how many periods reach into the days from first to last.
func (p Period) count(first, last int) int {
	return sort.Search(max(0, last-first+1), func(i int) bool { return p.start(first, i) > last })
}

// through spells the last day with data, if that leaves the period that starts
// on a day unfinished. Today is unfinished too.
func (s *Segment) through(p Period, start, last int) string {
	end := p.start(start, 1) - 1
	if last < end || end == s.day && s.query.AsOf == "" {
		return spellDay(last)
	}
	return ""
}

// days returns an event's days in the period that starts on one, up to the as-of day.
func (p Period) days(e *catalog.Event, start, asOf int) []*catalog.Day {
	return e.Between(start, min(p.start(start, 1)-1, asOf))
}

// reach returns an event's first and last day with data, up to the as-of day.
// Without any, the first comes after the last.
func reach(e *catalog.Event, asOf int) (first, last int) {
	days := e.Between(earliestDay, asOf)
	if len(days) == 0 {
		return latestDay, earliestDay
	}
	return days[0].Number, days[len(days)-1].Number
}

// sinceDay reads the day that periods start from. Empty is the earliest.
func sinceDay(since string) (int, error) {
	if since == "" {
		return earliestDay, nil
	}
	t, ok := value.ParseTime(since)
	if !ok || t.Form != value.Date {
		return 0, errorf(ErrInvalid, "the day to start from, %.40q, is not a date of the form YYYY-MM-DD", since)
	}
	day, _ := t.Day()
	return day, nil
}
