package geo

import (
	"math"
	"slices"

	"github.com/throngdb/throng/engine/value"
)

// A hash names a cell of a grid by interleaving the binary digits of its column
// and its row, so that a cell of a coarser grid is a range of hashes.
const hashDigits = 26

// Grid covers all longitudes, and the latitudes up to its own on either side.
type Grid float64

// Mercator is the grid of Redis's scores, and Globe that of geohash strings.
const (
	Mercator Grid = 85.05112878
	Globe    Grid = 90
)

// Hash returns the cell of a point on the grid.
func (g Grid) Hash(p value.Point) uint64 {
	return interleave(step(p.Lon, 180), step(p.Lat, float64(g)))
}

func step(degrees, limit float64) uint64 {
	return uint64((degrees + limit) / (2 * limit) * (1 << hashDigits))
}

func interleave(column, row uint64) (hash uint64) {
	for digit := range hashDigits + 1 { // the very edge of the grid has one more
		hash |= (column>>digit&1<<1 | row>>digit&1) << (2 * digit)
	}
	return hash
}

// Centre returns the middle of a cell.
func (g Grid) Centre(hash uint64) value.Point {
	middle := func(hash uint64, limit float64) float64 {
		var n uint64
		for digit := range 32 {
			n |= hash >> (2 * digit) & 1 << digit
		}
		// The conversions forbid fused operations, which would change the last digit.
		edge := func(n uint64) float64 { return float64(float64(n)/(1<<hashDigits)*(2*limit)) - limit }
		return max(-limit, min(limit, (edge(n)+edge(n+1))/2))
	}
	return value.Point{Lat: middle(hash, float64(g)), Lon: middle(hash>>1, 180)}
}

// Cover returns disjoint ranges of hashes, each a first one and an end, that
// hold every point of a box. They are in order.
func (g Grid) Cover(b Box) (ranges [][2]uint64) {
	const side = 1 << hashDigits
	limit := float64(g)
	south, north := step(max(-limit, min(b.South, limit)), limit), step(min(limit, max(b.North, -limit)), limit)
	for _, turn := range [...]float64{-360, 0, 360} {
		west, east := max(-180, b.West+turn), min(180, b.East+turn)
		if west > east {
			continue
		}
		first, last, coarse := step(west, 180), step(east, 180), 0
		for max(last-first, north-south)>>coarse > 2 {
			coarse++
		}
		for column := first >> coarse; column <= min(last, side)>>coarse; column++ {
			for row := south >> coarse; row <= north>>coarse; row++ {
				start := interleave(column<<coarse, row<<coarse)
				ranges = append(ranges, [2]uint64{start, start + 1<<(2*coarse)})
			}
		}
	}
	slices.SortFunc(ranges, func(a, b [2]uint64) int { return slices.Compare(a[:], b[:]) })
	merged := ranges[:0]
	for _, r := range ranges {
		if n := len(merged); n > 0 && r[0] <= merged[n-1][1] {
			merged[n-1][1] = max(merged[n-1][1], r[1])
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

// Angle returns the great-circle distance between two points, in radians.
func Angle(a, b value.Point) float64 {
	h := haversine(b.Lat*radian-a.Lat*radian) + math.Cos(a.Lat*radian)*math.Cos(b.Lat*radian)*haversine(b.Lon*radian-a.Lon*radian)
	return 2 * math.Asin(math.Sqrt(min(h, 1)))
}
