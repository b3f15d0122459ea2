package sample

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/throngdb/throng/engine/value"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// cities are where customers live, the commonest first.
var cities = []struct {
	country  string
	lat, lon float64
}{
	{"DE", 52.52, 13.405},    // Berlin
	{"FR", 48.857, 2.352},    // Paris
	{"GB", 51.507, -0.128},   // London
	{"AT", 48.208, 16.373},   // Vienna
	{"US", 40.713, -74.006},  // New York
	{"CN", 39.915, 116.404},  // Beijing
	{"BR", -23.551, -46.633}, // São Paulo
}

var plans = []string{"free", "plus", "pro"}

// drawAttributes gives each customer a country, a plan, an age, a birthday and a home.
func drawAttributes(random *rand.Rand, customers []uint32, today int64) *throngv1.TableRows {
	country, plan := &throngv1.Texts{}, &throngv1.Texts{Values: plans}
	for _, city := range cities {
		country.Values = append(country.Values, city.country)
	}
	age, home := &throngv1.Numbers{}, &throngv1.Points{}
	birthday := &throngv1.Times{Forms: []throngv1.TimeForm{throngv1.TimeForm_TIME_FORM_DATE}}
	day := time.Unix(today*value.SecondsPerDay, 0).UTC()
	for range customers {
		city, years := favourLow(random, len(cities)), 18+favourLow(random, 60)
		country.Indexes = append(country.Indexes, uint32(city))
		plan.Indexes = append(plan.Indexes, uint32(favourLow(random, len(plans))))
		age.Mantissas = append(age.Mantissas, int64(years))
		birthday.Seconds = append(birthday.Seconds, day.AddDate(-years, 0, -1-random.IntN(364)).Unix())
		home.Latitudes = append(home.Latitudes, around(random, cities[city].lat))
		home.Longitudes = append(home.Longitudes, around(random, cities[city].lon))
	}
	return &throngv1.TableRows{Ids: &throngv1.Ids{Integers: customers}, Columns: []*throngv1.Column{
		{Name: "country", Kind: throngv1.Kind_KIND_TEXT, Texts: country},
		{Name: "plan", Kind: throngv1.Kind_KIND_TEXT, Texts: plan},
		{Name: "age", Kind: throngv1.Kind_KIND_NUMBER, Numbers: age},
		{Name: "birthday", Kind: throngv1.Kind_KIND_DATE, Times: birthday},
		{Name: "home", Kind: throngv1.Kind_KIND_LOCATION, Points: home},
	}}
}

// favourLow returns a number below n, the lower the likelier.
func favourLow(random *rand.Rand, n int) int { return min(random.IntN(n), random.IntN(n)) }

// around returns a coordinate some kilometres from a city's centre.
func around(random *rand.Rand, degrees float64) float64 {
	return math.Round((degrees+0.1*random.NormFloat64())*1e4) / 1e4
}
