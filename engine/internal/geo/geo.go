// Package geo is the geometry of circles on a spherical Earth.
package geo

import (
	"math"

	"github.com/throngdb/throng/engine/value"
)

// EarthRadius is the mean radius, in metres.
const EarthRadius = 6_371_008.8

const radian = math.Pi / 180

// Circle is the points within a great-circle distance of a centre.
type Circle struct {
	centre         value.Point
	angle          float64 // the radius, in radians
	sinLat, cosLat float64
	limit          float64 // the haversine of angle
}

// NewCircle returns the circle with a radius in metres.
func NewCircle(centre value.Point, metres float64) *Circle {
	angle := min(metres/EarthRadius, math.Pi)
	return &Circle{centre, angle, math.Sin(centre.Lat * radian), math.Cos(centre.Lat * radian), haversine(angle)}
}

func haversine(angle float64) float64 {
	s := math.Sin(angle / 2)
	return s * s
}

// The slack, under a millimetre, keeps the centre of a circle of no size inside
// it however it is spelled: at a pole, or on either side of the date line.
const slack = 1e-26

// Contains reports whether p is within the circle.
func (c *Circle) Contains(p value.Point) bool {
	lat, lon := (p.Lat-c.centre.Lat)*radian, (p.Lon-c.centre.Lon)*radian
	if h := c.estimate(lat, lon); lat*lat+lon*lon < 0.25 && math.Abs(h-c.limit) > h/1000+slack {
		return h < c.limit
	}
	h := haversine(lat) + c.cosLat*math.Cos(p.Lat*radian)*haversine(lon)
	return min(h, 1) <= c.limit+slack
}

// estimate returns the haversine of the way to a point that lies so many radians
// from the centre. Under half a radian, its series are off by less than 0.01%.
func (c *Circle) estimate(lat, lon float64) float64 {
	haversine := func(square float64) float64 { return square * (1.0/4 - square*(1.0/48-square*(1.0/1440))) }
	north, sin := haversine(lat*lat), lat*(1-lat*lat*(1.0/6-lat*lat*(1.0/120)))
	return north + c.cosLat*(c.cosLat*(1-2*north)-c.sinLat*sin)*haversine(lon*lon)
}

// Box is bounded by two parallels and two meridians, in degrees. West and East
// may lie past the date line, and 360 or more apart.
type Box struct{ South, North, West, East float64 }

func (c *Circle) box(lat, lon float64) Box {
	return Box{c.centre.Lat - lat/radian, c.centre.Lat + lat/radian, c.centre.Lon - lon/radian, c.centre.Lon + lon/radian}
}

// Outer returns a box that holds the whole circle.
func (c *Circle) Outer() Box {
	const margin = 1e-9
	if math.Abs(c.centre.Lat)*radian+c.angle+margin >= math.Pi/2 {
		return c.box(c.angle+margin, 2*math.Pi) // it holds a pole
	}
	return c.box(c.angle+margin, math.Asin(min(1, math.Sin(c.angle+margin)/c.cosLat)))
}

// Inner returns a box that lies wholly within the circle.
func (c *Circle) Inner() Box {
	const safety = 0.999
	lat := c.angle / math.Sqrt2
	widest := math.Cos(max(0, math.Abs(c.centre.Lat)*radian-lat))
	left := (c.limit - haversine(lat)) / (c.cosLat * widest)
	return c.box(lat*safety, 2*math.Asin(math.Sqrt(min(left, 1)))*safety)
}
