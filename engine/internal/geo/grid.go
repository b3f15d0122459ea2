package geo

import "math"

// Cover says how much of a cell a circle holds.
type Cover = byte

// The covers.
const (
	Outside Cover = iota
	Inside
	OnRim // only Contains can tell
)

// Band is the latitudes, or the longitudes, between two bounds in degrees.
type Band struct{ From, To float64 }

// Covers sets cells[i*len(columns)+j] to the cover of the cell in row i and column j.
func (c *Circle) Covers(cells []Cover, rows, columns []Band) {
	const rounding = 1e-9
	inner, outer := c.limit*(1-rounding), c.limit*(1+rounding)+slack
	easts := make([][2]float64, len(columns))
	for j, column := range columns {
		easts[j][0], easts[j][1] = column.haversines(c.centre.Lon)
	}
	for i, row := range rows {
		nearest, furthest := row.haversines(c.centre.Lat)
		// The cosine of a latitude is one less twice its haversine.
		low, high := row.haversines(0)
		narrowest, widest := c.cosLat*(1-2*high), c.cosLat*(1-2*low)
		for j, east := range easts {
			cover := OnRim
			if furthest+widest*east[1] < inner {
				cover = Inside
			} else if nearest+narrowest*east[0] > outer {
				cover = Outside
			}
			cells[i*len(columns)+j] = cover
		}
	}
}

// haversines returns the least and the greatest haversine of the way from an angle
// into the band. The band is widened by a few millimetres, which outweighs rounding.
func (b Band) haversines(angle float64) (least, greatest float64) {
	const margin = 5e-8
	from, to := b.From-angle-margin, b.To-angle+margin
	x, y := haversine(from*radian), haversine(to*radian)
	least, greatest = min(x, y), max(x, y)
	if math.Floor(from/360) != math.Floor(to/360) {
		least = 0
	}
	if math.Floor((from+180)/360) != math.Floor((to+180)/360) {
		greatest = 1
	}
	return least, greatest
}
