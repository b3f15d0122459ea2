package cell

import (
	"fmt"
	"strings"
	"time"

	"github.com/throngdb/throng/engine/value"
)

// Order says how to read a date such as 4/9/12. Zero leaves it open.
type Order uint8

// The orders. A year of four digits at the start needs none.
const (
	DMY Order = iota + 1
	MDY
	YMD
)

// ParseOrder takes "dmy", "mdy", "ymd" or nothing.
func ParseOrder(name string) (Order, error) {
	order, ok := map[string]Order{"": 0, "dmy": DMY, "mdy": MDY, "ymd": YMD}[strings.ToLower(name)]
	if !ok {
		return 0, fmt.Errorf("unknown date order %q: use dmy, mdy or ymd", name)
	}
	return order, nil
}

// lastShortYear ends the century that years of two digits fall in. It lies a
// little ahead, so that both birthdays and expiry dates come out right.
var lastShortYear = time.Now().Year() + 10

// moment is a time, and what its spelling says about its column.
type moment struct {
	value.Time
	micros int
	// ordered is set if the reading depends on the Order.
	ordered bool
	// shortYear is a year of two digits, and yearUnsure one that may well have
	// come first, as in 26-03-01.
	shortYear, yearUnsure bool
	// code is a spelling that is more often something else: 19970101, 1.2.10.
	code bool
}

// parse reads a date, perhaps with a time of day and a zone.
func (m *moment) parse(text []byte, order Order) bool {
	*m = moment{}
	if text = narrow(text); m.parseUnix(text) {
		return true
	}
	s := timeScanner{text: text}
	var d date
	if !m.scanDate(&s, &d, order) {
		return false
	}
	var c clock
	if m.Form = value.Date; !s.done() {
		s.skipToClock()
		if m.Form = value.LocalTime; !c.scan(&s, true) {
			return false
		}
		if d.year == yearAtEnd { // Mon Jan  2 15:04:05 UTC 2006
			s.skipBlanks()
			if year, digits := s.number(); digits == 4 {
				d.year = year
			}
		}
	}
	if c.zoned {
		m.Form = value.Instant
	}
	day, ok := d.number()
	m.Seconds, m.micros = day*value.SecondsPerDay+int64(c.seconds), c.micros
	return ok && s.done() && m.Check() == nil
}

// parseUnix reads seconds of 9 or 10 digits and milliseconds of 13, which a
// data frame may have given decimals.
func (m *moment) parseUnix(text []byte) bool {
	if len(text) < 9 || !isDigit(text[4]) {
		return false
	}
	s := timeScanner{text: text}
	whole, digits := s.number()
	micros := s.fraction()
	switch {
	case !s.done() || text[0] == '0':
		return false
	case digits == 13:
		whole, micros = whole/1000, whole%1000*1000+micros/1000
	case digits != 9 && digits != 10:
		return false
	}
	*m = moment{Seconds: int64(whole), Form: value.Instant, micros: micros, code: true}
	return true
}

type date struct{ year, month, day int }

// yearAtEnd stands for a year that is still to come, after the time of day.
const yearAtEnd = -1

// number returns the days since 1970, if there is such a date.
func (d date) number() (int64, bool) {
	if d.year < 1 || d.year > 9999 || d.month < 1 || d.month > 12 || d.day < 1 || d.day > 31 {
		return 0, false
	}
	t := time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC)
	return t.Unix() / value.SecondsPerDay, d.day <= 28 || t.Day() == d.day
}

// datePart is a number, or with no digits a month that was named.
type datePart struct{ value, digits int }

func (m *moment) scanDate(s *timeScanner, d *date, order Order) bool {
	s.skipWeekday()
	a, ok := s.datePart()
	if a.digits == 8 || a.digits == 14 {
		if a.digits == 14 {
			a.value, s.at = a.value/1e6, s.at-6
		}
		if string(s.rest()) == ".0" {
			s.at += 2
		}
		*d, m.code = date{a.value / 10000, a.value / 100 % 100, a.value % 100}, s.done() || a.digits == 14
		return true
	}
	separator := s.dateSeparator()
	b, okB := s.datePart()
	again := s.dateSeparator()
	beforeYear := s.at
	c, okC := s.datePart()
	if !ok || !okB || !okC || c.digits == 0 || b.digits > 2 {
		return false
	}
	named := a.digits == 0 || b.digits == 0
	if !named && separator != '年' && (separator != again || separator == ' ' || separator == ',') {
		return false
	}
	year := c
	switch {
	case a.digits == 4 || order == YMD && a.digits == 2 && c.digits <= 2:
		year, d.month, d.day = a, b.value, c.value
		if ok = c.digits <= 2; separator == '年' {
			s.cut("日")
		}
	case a.digits > 2 || a.digits == 0 && b.digits == 0:
		return false
	case a.digits == 0 && s.peek() == ':':
		s.at, *d = beforeYear, date{yearAtEnd, a.value, b.value}
		return true
	case a.digits == 0 || !named && order == MDY:
		d.month, d.day, m.ordered = a.value, b.value, !named
	default:
		d.day, d.month, m.ordered = a.value, b.value, !named
		ok = named || order == DMY
	}
	if d.year = year.value; year.digits == 2 {
		d.year = lastShortYear - (lastShortYear-year.value)%100
		m.shortYear, m.yearUnsure = true, !named && separator == '-' && a.digits == 2
		m.code = !named && separator == '.' && a.digits+b.digits < 4
	}
	return ok && (year.digits == 2 || year.digits == 4)
}
