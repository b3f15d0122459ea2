package plan

import (
	"bytes"
	"slices"
	"sync"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/geo"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/sliced"
)

// rim tests the users around the edge of a circle. The top byte of each strip's
// varying digits names a cell of a fine grid, and only where the edge runs through
// that cell are the other digits read and the distance computed.
type rim struct {
	circle   *geo.Circle
	lat, lon strip
	covers   func() *[1 << tableDigits]geo.Cover
}

// gridAfter is how many distances take as long as drawing the grid.
const gridAfter = 4096

func (a attribute) newRim(circle *geo.Circle, lat, lon strip) *rim {
	a.size += 1 << tableDigits / 256
	return &rim{circle, lat, lon, sync.OnceValue(func() *[1 << tableDigits]geo.Cover {
		covers := new([1 << tableDigits]geo.Cover)
		circle.Covers(covers[:], lat.bands(-90), lon.bands(-180))
		return covers
	})}
}

// finer returns how many of the varying digits lie below their top byte.
func (s *strip) finer() int { return max(0, len(s.varying)-kernel.ByteDigits) }

// bands returns the degrees for each value of the top byte. A coordinate of zero lies at origin.
func (s *strip) bands(origin float64) []geo.Band {
	degrees := func(units uint64) float64 { return origin + float64(units)/catalog.UnitsPerDegree }
	bands := make([]geo.Band, 1<<kernel.ByteDigits)
	for i := range bands {
		from := s.whole(uint64(i) << s.finer())
		bands[i] = geo.Band{From: degrees(from), To: degrees(from + 1<<s.finer() - 1)}
	}
	return bands
}

func (r *rim) measure(passes []byte, lats, lons []uint64) {
	for i := range passes {
		passes[i] = kernel.OneIf[byte](r.circle.Contains(catalog.Cell{Main: r.lat.whole(lats[i]), Extra: r.lon.whole(lons[i])}.Point()))
	}
}

func (r *rim) newTest() Test {
	measure, seen := valueTest(r.measure).reading(r.lat.varying, r.lon.varying), 0
	var rows, columns, answers []byte
	var places, offsets []uint16 // of those on the rim: among the users, and in the block
	return func(u sliced.Users, passes []byte) {
		if seen += len(passes); seen < gridAfter {
			measure(u, passes)
			return
		}
		rows, columns = r.lat.varying[r.lat.finer():].LowBytes(u, rows), r.lon.varying[r.lon.finer():].LowBytes(u, columns)
		lookUpBytes(passes, r.covers(), columns, rows)
		places, offsets = places[:0], offsets[:0]
		for at := 0; ; at++ {
			skip := bytes.IndexByte(passes[at:], geo.OnRim)
			if at += skip; skip < 0 {
				break
			}
			places, offsets = append(places, uint16(at)), append(offsets, u.Offsets[at])
		}
		answers = slices.Grow(answers[:0], len(places))[:len(places)]
		measure(sliced.Users{Key: u.Key, Offsets: offsets}, answers)
		for i, at := range places {
			passes[at] = answers[i]
		}
	}
}
