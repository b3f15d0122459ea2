package engine

import (
	"strconv"
	"time"

	"github.com/throngdb/throng/engine/value"
)

var expiryUnits = map[byte]time.Duration{'s': time.Second, 'm': time.Minute, 'h': time.Hour, 'd': 24 * time.Hour}

// ExpiryTime reads when a tag is to expire: "never", which is the zero time; a
// length of time such as 30d; or an ISO date or time, in the database's zone
// unless it has one. A time that has passed is refused, since a slip in the year
// would otherwise drop the tag at once.
func (db *DB) ExpiryTime(text string) (time.Time, error) {
	if text == "never" {
		return time.Time{}, nil
	}
	now := db.now()
	at, ok := expiryTime(text, now, db.Current().catalog.Zone.Location)
	if !ok {
		return at, errorf(ErrInvalid, "%.40q is not a length of time such as 12h or 30d, a time such as 2027-03-01 or 2027-03-01 18:30, or never", text)
	}
	if !at.After(now) {
		return at, errorf(ErrInvalid, "%q is not in the future; to delete the tag now, drop it", text)
	}
	return at, nil
}

func expiryTime(text string, now time.Time, zone *time.Location) (time.Time, bool) {
	if t, ok := value.ParseTime(text); ok {
		reading := t.UTC()
		if t.Form == value.Instant {
			return reading, true
		}
		return time.Date(reading.Year(), reading.Month(), reading.Day(), reading.Hour(), reading.Minute(), reading.Second(), 0, zone), true
	}
	if text == "" {
		return now, false
	}
	n, err := strconv.ParseUint(text[:len(text)-1], 10, 32)
	unit := expiryUnits[text[len(text)-1]]
	return time.Unix(now.Unix()+int64(n)*int64(unit/time.Second), 0), err == nil && unit != 0
}
