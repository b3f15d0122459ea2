package value

import (
	"fmt"
	"strconv"
	"strings"
)

// Point is a place on Earth, in degrees. It is stored to seven decimals, which
// is about a centimetre.
type Point struct{ Lat, Lon float64 }

// ParsePoint reads "latitude,longitude".
func ParsePoint(text string) (Point, bool) {
	latText, lonText, _ := strings.Cut(text, ",")
	lat, latErr := strconv.ParseFloat(strings.TrimSpace(latText), 64)
	lon, lonErr := strconv.ParseFloat(strings.TrimSpace(lonText), 64)
	return Point{lat, lon}, latErr == nil && lonErr == nil
}

// Check refuses what is not a place.
func (p Point) Check() error {
	switch {
	case p.Lat >= -90 && p.Lat <= 90 && p.Lon >= -180 && p.Lon <= 180:
		return nil
	case p.Lat >= -90 && p.Lat <= 90:
		return fmt.Errorf("the longitude %v is not between -180 and 180", p.Lon)
	}
	return fmt.Errorf("the latitude %v is not between -90 and 90", p.Lat)
}

func (p Point) String() string {
	return strconv.FormatFloat(p.Lat, 'f', -1, 64) + "," + strconv.FormatFloat(p.Lon, 'f', -1, 64)
}
