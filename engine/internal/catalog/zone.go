package catalog

import (
	"fmt"
	"time"
	_ "time/tzdata" // so that a database opens on a machine without zone files

	"github.com/throngdb/throng/engine/internal/wire"
	"github.com/throngdb/throng/engine/value"
)

// Zone is the time zone that the database's days follow.
type Zone struct{ *time.Location }

var utc = Zone{time.UTC}

// LoadZone finds a zone by its IANA name.
func LoadZone(name string) (Zone, error) {
	location, err := time.LoadLocation(name)
	// The rest would mean something else on another machine, or nothing: names in
	// lower case, such as localtime, are extras among one system's zone files.
	if err != nil || name == "" || name == "Local" || name[0] < 'A' || name[0] > 'Z' {
		return utc, fmt.Errorf("unknown time zone %.60q; use a name such as UTC or Europe/Berlin", name)
	}
	return Zone{location}, nil
}

// Encode writes the zone's name.
func (z Zone) Encode(w *wire.Writer) { w.Text(z.String()) }

// Today returns the current day, counted from 1970.
func (z Zone) Today() int {
	day, _ := value.Time{Seconds: time.Now().Unix(), Form: value.Instant}.In(z.Location).Day()
	return day
}

// Place returns the day that t falls on and the seconds that have passed in it.
// Unlike the clock's reading, those keep rising when daylight saving ends.
func (z Zone) Place(t value.Time) (day, second int) {
	local := t.In(z.Location)
	if day, second = local.Day(); t.Form == value.Date {
		return day, 0
	} else if z.Location == time.UTC {
		return day, second
	}
	instant := t.Seconds
	if t.Form != value.Instant {
		instant = z.instant(local.Seconds)
	}
	return day, int(max(0, instant-z.instant(value.DayStart(day).Seconds)))
}

// instant returns when the local clock showed a reading. One that the clock
// skipped or repeated is read with the offset from before the change.
func (z Zone) instant(reading int64) int64 {
	_, before := time.Unix(reading-value.SecondsPerDay, 0).In(z.Location).Zone()
	_, then := time.Unix(reading-int64(before), 0).In(z.Location).Zone()
	if _, check := time.Unix(reading-int64(then), 0).In(z.Location).Zone(); check != then {
		return reading - int64(before)
	}
	return reading - int64(then)
}
