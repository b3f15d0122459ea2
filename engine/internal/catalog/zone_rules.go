package catalog

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/throngdb/throng/engine/value"
)

// Machines differ in their zone files, so the nodes of a cluster place a write's
// times by the rules of the one that took it.
//
// By 2100 every zone follows a yearly rule, and the calendar repeats after 400
// years. So the changes of offset up to 2500 say all that there is.
const (
	year1     = -62135596800
	year2100  = 4102444800
	year10000 = 253402300800
	cycle     = 146097 * value.SecondsPerDay
)

// shift is a zone's offset from some instant on.
type shift struct {
	After  int64 // seconds since the last one, which repeat and so compress well
	Offset int32
}

// Rules returns a few hundred bytes from which ZoneWith makes the same zone anywhere.
func (z Zone) Rules() []byte {
	var shifts []shift
	for at, last := int64(year1), int64(year1); at < year2100+cycle; {
		t := time.Unix(at, 0).In(z.Location)
		if _, offset := t.Zone(); len(shifts) == 0 || shifts[len(shifts)-1].Offset != int32(offset) {
			shifts, last = append(shifts, shift{at - last, int32(offset)}), at
		}
		_, end := t.ZoneBounds()
		if end.IsZero() {
			break
		}
		if end.Unix() <= at { // Under a yearly rule, the last day of a leap year has no end.
			end = t.Add(24 * time.Hour)
		}
		at = end.Unix()
	}
	var rules bytes.Buffer // which takes all
	packed, _ := flate.NewWriter(&rules, flate.DefaultCompression)
	_ = binary.Write(packed, binary.LittleEndian, shifts)
	_ = packed.Close()
	return rules.Bytes()
}

// ZoneWith returns the zone that has some Rules.
func ZoneWith(name string, rules []byte) (Zone, error) {
	data, err := io.ReadAll(flate.NewReader(bytes.NewReader(rules)))
	shifts := make([]shift, len(data)/binary.Size(shift{}))
	if _, badShifts := binary.Decode(data, binary.LittleEndian, shifts); err != nil || badShifts != nil {
		return utc, errors.Join(err, badShifts)
	}
	var offsets []int32
	var times []int64
	var kinds []byte // for each time, an index into offsets
	at := int64(year1)
	for _, s := range shifts {
		if at += s.After; !slices.Contains(offsets, s.Offset) {
			offsets = append(offsets, s.Offset)
		}
		times, kinds = append(times, at), append(kinds, byte(slices.Index(offsets, s.Offset)))
	}
	for i, _ := slices.BinarySearch(times, year2100); i < len(times) && times[i]+cycle < year10000+cycle/400; i++ {
		times, kinds = append(times, times[i]+cycle), append(kinds, kinds[i])
	}
	location, err := time.LoadLocationFromTZData(name, zoneFile(times[1:], kinds[1:], offsets))
	return Zone{location}, err
}

// zoneFile writes TZif (RFC 8536), the only form in which the time package takes rules.
func zoneFile(times []int64, kinds []byte, offsets []int32) []byte {
	type header struct {
		Magic                                         [20]byte
		UTC, Standard, Leaps, Times, Kinds, NameBytes uint32
	}
	type kind struct {
		Offset       int32
		IsDST, Named byte
	}
	table := []kind{{Offset: offsets[0]}} // The first, which nothing refers to, holds before all times.
	for _, offset := range offsets {
		table = append(table, kind{Offset: offset})
	}
	for i := range kinds {
		kinds[i]++
	}
	magic, file := [20]byte{'T', 'Z', 'i', 'f', '2'}, []byte(nil)
	for _, part := range []any{
		header{Magic: magic}, // of the 32-bit part, which is empty
		header{Magic: magic, Times: uint32(len(times)), Kinds: uint32(len(table)), NameBytes: 1}, times, kinds, table, byte(0),
	} {
		file, _ = binary.Append(file, binary.BigEndian, part) // All have a fixed size.
	}
	return file
}

// WritingZone returns the zone in which the write that is being applied places its times.
func (c *Catalog) WritingZone() Zone {
	if c.Shard == nil || c.Zone.Location == time.UTC {
		return c.Zone
	}
	return c.Shard.Zone(c.Zone.String())
}
