package plan

import (
	"math/big"
	"math/bits"
	"strconv"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/geo"
	"github.com/throngdb/throng/engine/internal/sliced"
	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/grammar"
)

var metresIn = map[grammar.Unit]float64{grammar.Meters: 1, grammar.Kilometers: 1000, grammar.Miles: 1609.344}

// near reads only the leading digits of the coordinates, which name grid cells.
// Users in a box inside the circle pass at once, and only the others in a box
// around it are tested one by one.
func (l *lowering) near(e *grammar.Near) Term {
	a := l.attribute(e.Attr, catalog.LocationKind)
	read := func(literal grammar.Literal) float64 {
		f, _ := strconv.ParseFloat(literal.Text, 64) // out of range gives an infinity
		return f
	}
	centre := value.Point{Lat: read(e.Lat), Lon: read(e.Lon)}
	if err := centre.Check(); err != nil {
		l.fail(e.Lat, "%v", err)
	}
	if read(e.Radius) < 0 {
		l.fail(e.Radius, "a distance cannot be negative")
	}
	circle := geo.NewCircle(centre, read(e.Radius)*metresIn[e.Unit])
	lat, lon := a.box(circle.Outer(), true)
	around := l.and(a.present, lat.users, lon.users)
	contains := func(domain Term) Term {
		return a.filter(domain, a.name, a.newRim(circle, lat, lon).newTest)
	}
	if l.literal || a.present.Passes() < 1.0/16 { // too few could be spared to pay for a second scan
		return contains(around)
	}
	innerLat, innerLon := a.box(circle.Inner(), false)
	inside := l.and(innerLat.users, innerLon.users)
	// A scan shows a filter all of its domain, whatever the terms further out say.
	return l.and(around, l.or(inside, contains(l.and(around, l.not(inside)))))
}

// strip is the users whose coordinate lies in some cells.
type strip struct {
	users Term
	// varying is the lowest digits, from which the others follow.
	varying sliced.Field
	least   uint64
}

// whole returns the coordinate in the strip that has those varying digits.
func (s *strip) whole(digits uint64) uint64 {
	return s.least + (digits-s.least)&(1<<len(s.varying)-1)
}

// box returns the cells that a box touches or, if not outward, covers.
func (a attribute) box(b geo.Box, outward bool) (lat, lon strip) {
	return a.main.strip(a.Fields[catalog.MainField], b.South+90, b.North+90, outward, 0),
		a.extra.strip(a.Fields[catalog.ExtraField], b.West+180, b.East+180, outward, -360, 0, 360)
}

// strip tests a coordinate against a range of degrees, moved by each of the
// turns, on a grid of 16 to 32 cells across.
func (n number) strip(f sliced.Field, from, to float64, outward bool, turns ...float64) strip {
	fine := max(0, bits.Len64(uint64(catalog.Degrees(min(to-from, 360))))-5)
	var spans []span
	for _, turn := range turns {
		low, high := int(catalog.Degrees(from+turn)), int(catalog.Degrees(to+turn))
		if outward {
			spans = append(spans, intSpan((low-1)>>fine, (high+1)>>fine))
		} else {
			spans = append(spans, intSpan(low>>fine+1, high>>fine-1))
		}
	}
	spans = clamp(merged(spans), big.NewInt(catalog.Degrees(360)>>fine))
	s := strip{users: n.above(fine).among(spans), varying: f}
	if len(spans) == 1 {
		low, high := spans[0].low.Uint64(), spans[0].high.Uint64()
		if digits := fine + bits.Len64(high-low); digits < len(f) {
			s.varying, s.least = f[:digits], low<<fine
		}
	}
	return s
}
