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
