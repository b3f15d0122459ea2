package plan

import (
	"math/bits"
	"strconv"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/geo"
	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/grammar"
)

var metresIn = map[grammar.Unit]float64{grammar.Meters: 1, grammar.Kilometers: 1000, grammar.Miles: 1609.344}

// near reads only the leading digits of the coordinates, which name grid cells.
// Users in cells that the circle covers pass at once, and only those in cells at
// its rim have their distance computed.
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
	inside, around := a.box(circle.Inner(), false), l.and(a.present, a.box(circle.Outer(), true))
	// A scan shows a filter all of its domain, whatever the terms further out say.
	rim := a.lookUp(l.and(around, l.not(inside)), func(c catalog.Cell) bool { return circle.Contains(c.Point()) })
	return l.and(around, l.or(inside, rim))
}

// box is the users in the cells that a box touches or, if not outward, covers.
func (a attribute) box(b geo.Box, outward bool) Term {
	return a.and(a.main.cells(b.South+90, b.North+90, outward, 0), a.extra.cells(b.West+180, b.East+180, outward, -360, 0, 360))
}

// cells tests a coordinate against a range of degrees, moved by each of the
// turns, on a grid of 16 to 32 cells across.
func (n number) cells(from, to float64, outward bool, turns ...float64) Term {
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
	return n.above(fine).among(merged(spans))
}
