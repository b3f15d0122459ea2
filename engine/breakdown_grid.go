package engine

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"math/bits"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/exec"
	"github.com/throngdb/throng/engine/value"
)

// gridCells is how many cells a grid has across the segment, unless a width is given.
const gridCells = 40

// grid numbers the cells around a segment row by row, from the south-west. Their
// edges lie at multiples of the width from the equator and the prime meridian.
type grid struct {
	width uint64
	// Multiplying by this divides by the width. That is exact while a distance
	// times the width is below 2^64, as all on the globe are.
	reciprocal uint64
	// corner is that of the first cell. Beyond the pole or the date line, it wraps.
	corner        catalog.Cell
	rows, columns uint64
}

func newGrid(width uint64, box [2]exec.Span) *grid {
	g := &grid{width: width, reciprocal: math.MaxUint64/width + 1}
	cut := func(s exec.Span, zero uint64) (edge, cells uint64) {
		edge = s.Lowest - (s.Lowest+width-zero%width)%width
		return edge, (max(s.Highest, s.Lowest)-edge)/width + 1
	}
	origin := catalog.PointCell(value.Point{})
	g.corner.Main, g.rows = cut(box[0], origin.Main)
	g.corner.Extra, g.columns = cut(box[1], origin.Extra)
	return g
}

func (g *grid) number(location catalog.Cell) uint64 {
	row, _ := bits.Mul64(location.Main-g.corner.Main, g.reciprocal)
	column, _ := bits.Mul64(location.Extra-g.corner.Extra, g.reciprocal)
	return row*g.columns + column
}

func (g *grid) cornerOf(number uint64) value.Point {
	return catalog.Cell{Main: g.corner.Main + number/g.columns*g.width, Extra: g.corner.Extra + number%g.columns*g.width}.Point()
}

// count returns the numbers of the cells that hold anyone, and how many users. The
// locations must not be listed.
func (g *grid) count(c *cells) (iter.Seq2[uint64, uint64], error) {
	if g.rows*g.columns > maxKeys {
		counts, err := countCells(c, func(location catalog.Cell) (uint64, bool) { return g.number(location), true })
		return maps.All(counts), err
	}
	counts, err := visitCells(c, func() exec.Counts { return exec.NewCounts(int(g.rows * g.columns)) }, func(part exec.Counts, some cellBatch) {
		numbers, longitudes := some.main, some.extra[:len(some.main)]
		for i, latitude := range numbers {
			numbers[i] = g.number(catalog.Cell{Main: latitude, Extra: longitudes[i]})
		}
		part.AddEach(numbers)
	}, exec.Counts.Absorb)
	return counts.All, err
}

func (b *splitting) byLocation(a *catalog.Attribute) (valued uint64, _ error) {
	width, err := givenWidth(b.Width)
	if err != nil {
		return 0, err
	}
	c := b.unlistedCells(a, a.Fields[catalog.MainField], a.Fields[catalog.ExtraField])
	box, err := pooled(b.ctx, func() ([2]exec.Span, error) {
		return b.version.db.executor.Spans(b.ctx, c.roots, c.mainDigits)
	}, func(x, y [2]exec.Span) [2]exec.Span { return [2]exec.Span{x[0].Joined(y[0]), x[1].Joined(y[1])} })
	if err != nil {
		return 0, err
	}
	if last := catalog.PointCell(value.Point{Lat: 90, Lon: 180}); box[0].Highest > last.Main || box[1].Highest > last.Extra {
		return 0, errorf(ErrDamaged, "%q has a location that is not on the globe", b.result.By)
	}
	g := newGrid(cmp.Or(width, fittingWidth(box)), box)
	counts, err := g.count(c)
	top, fewest := newLeaders(b.Limit, cmp.Compare[uint64]), b.version.fewest()
	for number, users := range counts {
		b.result.Distinct++
		if valued += users; users >= fewest {
			top.offer(number, users)
		}
	}
	for _, l := range top.ranked() {
		corner := g.cornerOf(l.key)
		b.result.Groups = append(b.result.Groups, Group{Label: corner.String(), Count: l.count, Corner: corner})
	}
	b.result.Width = value.Number{Mantissa: int64(g.width), Scale: 7}.Trim().String()
	return valued, err
}

// givenWidth returns the side of a cell in the units that locations are stored in,
// or zero for an empty text.
func givenWidth(text string) (uint64, error) {
	if text == "" {
		return 0, nil
	}
	n, ok := value.ParseNumber(text)
	units, fits := n.Rescale(7)
	if !ok || !fits || n.Compare(units) != 0 || units.Mantissa < catalog.UnitsPerDegree/10_000 || units.Mantissa > 90*catalog.UnitsPerDegree {
		return 0, errorf(ErrInvalid, "the width %.40q is not from 0.0001 to 90 degrees, with up to 7 decimals", text)
	}
	return uint64(units.Mantissa), nil
}

// fittingWidth returns the least round width of which gridCells reach across a box.
func fittingWidth(box [2]exec.Span) uint64 {
	var across uint64
	for _, s := range box {
		across = max(across, s.Highest-min(s.Lowest, s.Highest))
	}
	for power := uint64(catalog.UnitsPerDegree / 1000); ; power *= 10 {
		for _, step := range roundSteps {
			if width := uint64(step) * power; width*gridCells >= across {
				return width
			}
		}
	}
}
