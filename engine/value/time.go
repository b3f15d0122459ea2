package value

import (
	"fmt"
	"strings"
	"time"
)

// SecondsPerDay is the length of a day on a clock without daylight saving.
const SecondsPerDay = 24 * 60 * 60

// TimeForm says how much a Time knows.
type TimeForm uint8

// The forms. The numbers are stored, and are those of the gRPC API.
const (
	// Date is a calendar day; the seconds are those of its start, read as UTC.
	Date TimeForm = iota + 1
	// LocalTime is a reading of the database's local clock, counted as if UTC.
	LocalTime
	// Instant is a Unix time, which the database's time zone makes local.
	Instant
)

// Time is a day or a moment, to the second.
type Time struct {
	Seconds int64 // since 1970
	Form    TimeForm
}

// ParseTime reads the ISO forms 2026-09-12, 2026-09-12 18:30[:05] (also with a
// T), and the last with Z or an offset.
func ParseTime(text string) (Time, bool) {
	text = strings.Replace(text, " ", "T", 1)
	for _, try := range []struct {
		layout string
		form   TimeForm
	}{
		{time.DateOnly, Date}, {"2006-01-02T15:04:05", LocalTime}, {"2006-01-02T15:04", LocalTime},
		{time.RFC3339, Instant}, {"2006-01-02T15:04Z07:00", Instant},
	} {
		if t, err := time.Parse(try.layout, text); err == nil {
			return Time{t.Unix(), try.form}, true
		}
	}
	return Time{}, false
}

// Check refuses an unknown form, and a time outside the years 1 to 9999.
func (t Time) Check() error {
	const first, last = -62135596800, 253402300799
	if t.Form < Date || t.Form > Instant {
		return fmt.Errorf("there is no time form number %d", t.Form)
	}
	if t.Seconds < first || t.Seconds > last {
		return fmt.Errorf("the time %d seconds from 1970 is outside the years 1 to 9999", t.Seconds)
	}
	return nil
}

// In returns an Instant as the LocalTime of a zone, and any other form as it is.
func (t Time) In(zone *time.Location) Time {
	if t.Form != Instant {
		return t
	}
	_, offset := time.Unix(t.Seconds, 0).In(zone).Zone()
	return Time{t.Seconds + int64(offset), LocalTime}
}

// Day returns the day, counted from 1970, and the seconds that the clock shows.
func (t Time) Day() (day, clock int) {
	day, clock = int(t.Seconds/SecondsPerDay), int(t.Seconds%SecondsPerDay)
	if clock < 0 {
		return day - 1, clock + SecondsPerDay
	}
	return day, clock
}

// DayStart is the reverse of Day.
func DayStart(day int) Time { return Time{int64(day) * SecondsPerDay, Date} }

// UTC returns the time that has t's reading in UTC.
func (t Time) UTC() time.Time { return time.Unix(t.Seconds, 0).UTC() }

// String returns a form that ParseTime reads.
func (t Time) String() string {
	return t.UTC().Format([...]string{Date: time.DateOnly, LocalTime: time.DateTime, Instant: time.RFC3339}[t.Form])
}
