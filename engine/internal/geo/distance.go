package geo

import (
	"math"

	"github.com/throngdb/throng/engine/value"
)

// Distance returns the metres between two points, along a great circle.
func Distance(a, b value.Point) float64 {
	h := haversine((a.Lat-b.Lat)*radian) + math.Cos(a.Lat*radian)*math.Cos(b.Lat*radian)*haversine((a.Lon-b.Lon)*radian)
	return 2 * EarthRadius * math.Asin(math.Sqrt(min(h, 1)))
}
