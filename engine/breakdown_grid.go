package engine

import (
	"cmp"
	"math"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/value"
)

// gridCells is how many cells a grid has across the segment, unless a width is given.
const gridCells = 40

// gridCell counts cells north and east from where the equator meets the prime meridian.
type gridCell struct{ North, East int32 }

func (b *splitting) byLocation(a *catalog.Attribute) (valued uint64, _ error) {
	c, err := b.cells(a, a.Fields[catalog.MainField], a.Fields[catalog.ExtraField])
	if err != nil {
		return 0, err
	}
	width, err := b.gridWidth(c)
	if err != nil {
		return 0, err
	}
	// Coordinates are stored from the south pole and the date line, so they are
	// divided with a bias that keeps the quotient from rounding upward.
	bias := 180*catalog.UnitsPerDegree/width + 1
	counts, err := countCells(c, func(cell catalog.Cell) (gridCell, bool) {
		lat, lon := int64(cell.Main)-90*catalog.UnitsPerDegree, int64(cell.Extra)-180*catalog.UnitsPerDegree
		return gridCell{int32((lat+bias*width)/width - bias), int32((lon+bias*width)/width - bias)}, true
	})
	top := newLeaders(b.Limit, func(x, y gridCell) int { return cmp.Or(cmp.Compare(x.North, y.North), cmp.Compare(x.East, y.East)) })
	for cell, users := range counts {
		if valued += users; users >= b.version.fewest() {
			top.offer(cell, users)
		}
	}
	for _, l := range top.ranked() {
		corner := value.Point{Lat: float64(int64(l.key.North)*width) / catalog.UnitsPerDegree, Lon: float64(int64(l.key.East)*width) / catalog.UnitsPerDegree}
		b.result.Groups = append(b.result.Groups, Group{Label: corner.String(), Count: l.count, Corner: corner})
	}
	b.result.Distinct, b.result.Width = uint64(len(counts)), value.Number{Mantissa: width, Scale: 7}.Trim().String()
	return valued, err
}

// gridWidth returns the side of a cell, in the units that locations are stored in.
func (b *splitting) gridWidth(c *cells) (int64, error) {
	if b.Width != "" {
		n, ok := value.ParseNumber(b.Width)
		units, fits := n.Rescale(7)
		if !ok || !fits || n.Compare(units) != 0 || units.Mantissa < catalog.UnitsPerDegree/10_000 || units.Mantissa > 90*catalog.UnitsPerDegree {
			return 0, errorf(ErrInvalid, "the width %.40q is not from 0.0001 to 90 degrees, with up to 7 decimals", b.Width)
		}
		return units.Mantissa, nil
	}
	type box struct{ South, North, West, East uint64 }
	widen := func(x, y *box) *box {
		*x = box{min(x.South, y.South), max(x.North, y.North), min(x.West, y.West), max(x.East, y.East)}
		return x
	}
	all, err := visitCells(c, func() *box { return &box{South: math.MaxUint64, West: math.MaxUint64} }, func(x *box, cell catalog.Cell, _ uint64) {
		*x = box{min(x.South, cell.Main), max(x.North, cell.Main), min(x.West, cell.Extra), max(x.East, cell.Extra)}
	}, widen)
	if err != nil {
		return 0, err
	}
	across := int64(max(all.North-all.South, all.East-all.West))
	for power := int64(catalog.UnitsPerDegree / 1000); ; power *= 10 {
		for _, step := range roundSteps {
			if step*power*gridCells >= across {
				return step * power, nil
			}
		}
	}
}
