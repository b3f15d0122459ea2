package main

import (
	"context"
	"fmt"
	"math"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/engine/value"
)

// Coordinates are whole ten-millionths of a degree, as Throng stores them.
const (
	perDegree   = 10_000_000
	cities      = 50
	citySpread  = perDegree / 5
	earthRadius = 6_371_008.8
	nearMetres  = 5000
)

// An axis scatters latitudes or longitudes around the centres of cities, most
// thickly in the middle. Cities with low numbers are larger.
type axis struct {
	from, span int64
	centres    draw
	size       [2]draw
	offset     [2]draw
}

func (b *bench) axis(name string, fromDegrees, spanDegrees int64) axis {
	return axis{fromDegrees * perDegree, spanDegrees * perDegree, b.draw(name),
		[2]draw{b.draw("city"), b.draw("other city")}, [2]draw{b.draw(name + " up"), b.draw(name + " down")}}
}

func (a axis) centre(city int) int64 { return a.from + int64(a.centres.at(city)%uint64(a.span)) }

func (a axis) at(user int) int64 {
	city := min(a.size[0].at(user)%cities, a.size[1].at(user)%cities)
	return a.centre(int(city)) + int64(a.offset[0].at(user)%citySpread) - int64(a.offset[1].at(user)%citySpread)
}

// String is the SQL for at.
func (a axis) String() string {
	return fmt.Sprintf("arrayMap(number -> %d + %v %% %d, range(toUInt64(%[4]d)))[1 + least(%[5]v %% %[4]d, %[6]v %% %[4]d)] + %[7]v %% %[9]d - %[8]v %% %[9]d",
		a.from, a.centres, a.span, cities, a.size[0], a.size[1], a.offset[0], a.offset[1], citySpread)
}

func degrees(coordinate int64) float64 { return float64(coordinate) / perDegree }

// nearSQL returns ClickHouse's ways to count the points near a centre.
// greatCircleDistance is approximate, so it can only narrow them down.
func nearSQL(lat, lon int64) []string {
	const radian, angle = math.Pi / 180 / perDegree, nearMetres / earthRadius
	cosLat := math.Cos(float64(lat) * radian)
	height, width := int64(math.Ceil(angle/radian)), int64(math.Ceil(math.Asin(math.Sin(angle)/cosLat)/radian))
	box := fmt.Sprintf("lat BETWEEN %d AND %d AND lon BETWEEN %d AND %d", lat-height, lat+height, lon-width, lon+width)
	rough := fmt.Sprintf("greatCircleDistance(lon / 1e7, lat / 1e7, %v, %v) < %v", degrees(lon), degrees(lat), nearMetres*1.01)
	exact := fmt.Sprintf("pow(sin((lat - (%d)) * %[3]v / 2), 2) + %[4]v * cos(lat * %[3]v) * pow(sin((lon - (%[2]d)) * %[3]v / 2), 2) <= %[5]v",
		lat, lon, radian, cosLat, math.Pow(math.Sin(angle/2), 2))
	return []string{
		"SELECT countIf(" + exact + ") FROM places WHERE " + rough,
		"SELECT countIf(" + exact + ") FROM places WHERE " + box,
		"SELECT count() FROM places WHERE " + box + " AND " + exact,
		fmt.Sprintf("SELECT countIf(%s) FROM places WHERE bitAnd(toUInt32(lat - (%d)) <= %d, toUInt32(lon - (%d)) <= %d)", exact, lat-height, 2*height, lon-width, 2*width),
	}
}

func placeCampaign(ctx context.Context, b *bench) error {
	users, lat, lon := b.users/10, b.axis("latitude", 36, 24), b.axis("longitude", -9, 40)
	db, err := b.openImported(ctx, func(im *engine.Import) error {
		var points []value.Point
		return inBatches(newAudience(users).known, func(ids []uint32) error {
			points = points[:0]
			for _, id := range ids {
				points = append(points, value.Point{Lat: degrees(lat.at(int(id))), Lon: degrees(lon.at(int(id)))})
			}
			return im.AddTable(ctx, engine.IDs{Integers: ids}, []engine.Column{{Name: "home", Kind: engine.LocationAttribute, Points: points}}, nil)
		})
	})
	if err != nil {
		return err
	}
	var questions []question
	for _, city := range []int{0, cities - 1} {
		expression := fmt.Sprintf("near(home, %.7f, %.7f, %d km)", degrees(lat.centre(city)), degrees(lon.centre(city)), nearMetres/1000)
		questions = append(questions, question{expression, nearSQL(lat.centre(city), lon.centre(city))})
	}

	segment, err := db.Current().Segment(engine.Query{Expression: questions[0].expression})
	if err != nil {
		return err
	}
	first, err := segment.Explain(ctx)
	if err != nil {
		return err
	}
	err = b.raceCampaign(ctx, db, campaign{
		title: "Places",
		data:  fmt.Sprintf("%d points in %d cities, at the centres of the largest and the smallest", users, cities),
		tables: []string{fmt.Sprintf(
			"CREATE TABLE places (lat Int32, lon Int32) ENGINE = Memory AS SELECT %v AS lat, %v AS lon FROM numbers(%d)", lat, lon, users)},
		questions: questions,
	})
	if err != nil {
		return err
	}
	b.printf("\nThe first matches %d points, and tests %d one by one.\n", first.Count, first.Checked)
	return nil
}
