package geo

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/throngdb/throng/engine/value"
)

func TestContainsAgreesWithDistance(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		nearby := func(degrees, limit float64) float64 {
			return min(max(degrees+rng.NormFloat64()*math.Pow(10, 2-6*rng.Float64()), -limit), limit)
		}
		centre := value.Point{Lat: nearby(float64(rng.IntN(7)*30-90), 90), Lon: nearby(float64(rng.IntN(3)*180-180), 180)}
		p := value.Point{Lat: nearby(centre.Lat, 90), Lon: nearby(centre.Lon, 180)}
		metres, margin := Distance(centre, p), math.Pow(10, -1-5*rng.Float64())
		if metres > 1 && (NewCircle(centre, metres*(1-margin)).Contains(p) || !NewCircle(centre, metres*(1+margin)).Contains(p)) {
			t.Fatalf("%v lies %g m from %v, but a circle that is off by %g disagrees", p, metres, centre, margin)
		}
	}
}

func TestCoversAgreeWithContains(t *testing.T) {
	rng, seen := rand.New(rand.NewPCG(1, 2)), map[Cover]int{}
	for range 100_000 {
		scale := math.Pow(10, 2.3-9*rng.Float64())
		nearby := func(degrees, limit float64) float64 { return min(max(degrees+rng.NormFloat64()*scale, -limit), limit) }
		centre := value.Point{Lat: nearby(float64(rng.IntN(7)*30-90), 90), Lon: nearby(float64(rng.IntN(3)*180-180), 180)}
		p := value.Point{Lat: nearby(centre.Lat, 90), Lon: nearby(centre.Lon, 180)}
		if rng.IntN(4) == 0 {
			p.Lon = -p.Lon
		}
		// Half of the time, the point is on an edge of its cell.
		around := func(degrees float64) Band {
			return Band{degrees - scale*max(0, rng.NormFloat64())/8, degrees + scale*max(0, rng.NormFloat64())/8}
		}
		circle := NewCircle(centre, Distance(centre, p)*max(0, 1+rng.NormFloat64()*math.Pow(10, -4*rng.Float64())))
		row, column, cell := around(p.Lat), around(p.Lon), make([]Cover, 1)
		circle.Covers(cell, []Band{row}, []Band{column})
		if seen[cell[0]]++; cell[0] != OnRim && circle.Contains(p) != (cell[0] == Inside) {
			t.Fatalf("%+v gives cover %d to %v by %v, which holds %v", circle, cell[0], row, column, p)
		}
	}
	if min(seen[Inside], seen[Outside]) < 10_000 {
		t.Errorf("too few cells were settled: %v", seen)
	}
}
