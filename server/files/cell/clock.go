package cell

import (
	"bytes"

	"github.com/throngdb/throng/engine/value"
)

// clock is a time of day. With a zone, its seconds are those of UTC.
type clock struct {
	seconds, micros int
	zoned           bool
}

// parseClock reads a time of day on its own.
func parseClock(text []byte) (c clock, ok bool) {
	s := timeScanner{text: text}
	ok = c.scan(&s, false) && s.done()
	return c, ok
}

// scan reads 9:05, 09:05:30.25, 9 pm and, if compact, 090530, and then a zone.
func (c *clock) scan(s *timeScanner, compact bool) bool {
	hour, digits := s.number()
	minute, second, whole := 0, 0, true
	switch separator := s.peek(); {
	case compact && digits == 6:
		hour, minute, second = hour/10000, hour/100%100, hour%100
		c.micros = s.fraction()
	case compact && digits == 4:
		hour, minute = hour/100, hour%100
	case digits == 0 || digits > 2:
		return false
	case separator == ':' || separator == '.' && compact:
		s.at++
		if minute, digits = s.number(); digits == 2 && s.peek() == separator {
			s.at++
			second, digits = s.number()
			c.micros = s.fraction()
		}
		if digits != 2 {
			return false
		}
	default:
		whole = false
	}
	if !s.done() {
		s.skipBlanks()
		if pm := s.cutWord("pm") || s.cutWord("p.m."); pm || s.cutWord("am") || s.cutWord("a.m.") {
			if hour > 12 {
				return false
			}
			if hour, whole = hour%12, true; pm {
				hour += 12
			}
		}
	}
	// A leap second stays on its day.
	c.seconds = hour*3600 + minute*60 + min(second, 59)
	return whole && minute < 60 && second <= 60 && c.seconds <= value.SecondsPerDay && (s.done() || c.scanZone(s))
}

// zoneHours leaves out names with several meanings, such as CST, IST and BST.
var zoneHours = map[string]int{
	"Z": 0, "z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3,
	"HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
	"EDT": -4, "EST": -5, "CDT": -5, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8,
}

// scanZone reads a name, an offset, or both: Z, +01, GMT+0100 (CET), +0100 CET.
func (c *clock) scanZone(s *timeScanner) bool {
	s.skipBlanks()
	name := s.word()
	hours, known := zoneHours[string(name)]
	if sign := s.peek(); hours != 0 || sign != '+' && sign != '-' {
		c.seconds, c.zoned = c.seconds-hours*3600, known
		return known || len(name) == 0
	}
	west := s.peek() == '-'
	s.at++
	hours, digits := s.number()
	minutes, ok := 0, digits == 1 || digits == 2
	if digits == 4 {
		hours, minutes, ok = hours/100, hours%100, true
	} else if ok && s.cut(":") {
		minutes, digits = s.number()
		ok = digits == 2
	}
	offset := hours*3600 + minutes*60
	if west {
		offset = -offset
	}
	c.seconds, c.zoned = c.seconds-offset, true
	// The offset says it all, so a name after it adds nothing.
	s.skipBlanks()
	if rest := s.rest(); len(s.word()) == 0 && (s.peek() == '(' || s.peek() == '[') && bytes.IndexAny(rest, ")]") == len(rest)-1 {
		s.at = len(s.text)
	}
	return ok && (known || len(name) == 0) && hours <= 14 && minutes < 60
}
