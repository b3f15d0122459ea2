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
type gridCell struct{ north, east int64 }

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
		return gridCell{(lat+bias*width)/width - bias, (lon+bias*width)/width - bias}, true
	})
	top := newLeaders(b.Limit, func(x, y gridCell) int { return cmp.Or(cmp.Compare(x.north, y.north), cmp.Compare(x.east, y.east)) })
	for cell, users := range counts {
		if valued += users; users >= b.version.fewest() {
			top.offer(cell, users)
		}
	}
	for _, l := range top.ranked() {
		corner := value.Point{Lat: float64(l.key.north*width) / catalog.UnitsPerDegree, Lon: float64(l.key.east*width) / catalog.UnitsPerDegree}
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
	type box struct{ south, north, west, east uint64 }
	boxes, err := visitCells(c, func() *box { return &box{south: math.MaxUint64, west: math.MaxUint64} }, func(x *box, cell catalog.Cell, _ uint64) {
		*x = box{min(x.south, cell.Main), max(x.north, cell.Main), min(x.west, cell.Extra), max(x.east, cell.Extra)}
	})
	all := boxes[0]
	for _, x := range boxes {
		*all = box{min(all.south, x.south), max(all.north, x.north), min(all.west, x.west), max(all.east, x.east)}
	}
	across := int64(max(all.north-all.south, all.east-all.west))
	for power := int64(catalog.UnitsPerDegree / 1000); ; power *= 10 {
		for _, step := range roundSteps {
			if step*power*gridCells >= across {
				return step * power, err
			}
		}
	}
}
