package keys

import (
	"iter"
	"math"

	"github.com/throngdb/throng/engine/internal/geo"
	"github.com/throngdb/throng/engine/internal/keyspace"
	"github.com/throngdb/throng/engine/value"
)

const (
	// MaxLatitude is how far from the equator a place can be.
	MaxLatitude = float64(geo.Mercator)
	// earthRadius is Redis's, in metres, so that distances are its own.
	earthRadius = 6_372_797.560856
)

// ScoreOf returns the score that stands for a point, to within a metre.
func ScoreOf(p value.Point) float64 { return float64(geo.Mercator.Hash(p)) }

// PointOf is the reverse of ScoreOf.
func PointOf(score float64) value.Point { return geo.Mercator.Centre(uint64(score)) }

// Geohash returns the usual eleven characters for the point of a score.
func Geohash(score float64) string {
	hash, text := geo.Globe.Hash(PointOf(score)), []byte("00000000000")
	for i := range 10 {
		text[i] = "0123456789bcdefghjkmnpqrstuvwxyz"[hash>>(47-5*i)&31]
	}
	return string(text)
}

// Distance returns the metres between two points.
func Distance(a, b value.Point) float64 { return earthRadius * geo.Angle(a, b) }

// Members returns how many members the key has.
func (k *Key) Members() int {
	if k.value.Members == nil {
		return 0
	}
	return k.value.Members.Len() + k.gained
}

// Score returns a member's score.
func (k *Key) Score(member []byte) (score float64, ok bool) {
	if k.value.Members == nil {
		return 0, false
	}
	if score, ok = k.scores[string(member)]; !ok {
		score = k.value.Members.Score(member)
	}
	return score, score != keyspace.Removed
}

// Place gives a member a score, which must not be negative. For an erased user
// it does nothing, and returns false.
func (k *Key) Place(member []byte, score float64) bool {
	if score != keyspace.Removed && k.barsMember(member) {
		return false
	}
	w := k.effect(placeEffect)
	logBytes(w, member)
	w.Uint(math.Float64bits(score))
	if !k.Exists() {
		k.value = keyspace.Value{Kind: Places, Members: keyspace.NoMembers}
	}
	if _, ok := k.Score(member); ok {
		k.gained--
	}
	if score != keyspace.Removed {
		k.gained++
	}
	if k.scores == nil {
		k.scores = map[string]float64{}
	}
	if k.scores[string(member)] = score; len(k.followers) > 0 {
		k.members = append(k.members, string(member))
	}
	if k.Members() == 0 {
		k.remove()
	}
	return true
}

// Remove takes out a member. The key goes with its last one.
func (k *Key) Remove(member []byte) { k.Place(member, keyspace.Removed) }

func (k *Key) places() *keyspace.Members {
	k.gather()
	return membersOf(k.value)
}

func membersOf(v keyspace.Value) *keyspace.Members {
	if v.Members == nil {
		return keyspace.NoMembers
	}
	return v.Members
}

// After yields all but the first skip members, by score and then by name.
func (k *Key) After(skip int) iter.Seq2[[]byte, float64] { return k.places().After(skip) }

// From yields the members from a score on, in that order.
func (k *Key) From(score float64) iter.Seq2[[]byte, float64] { return k.places().From(score) }

// Area is a circle or a box around a centre. Its sizes are in metres.
type Area struct {
	Centre        value.Point
	Radius        float64
	Box           bool
	Width, Height float64
}

// Hit is a member within an area.
type Hit struct {
	Member          []byte
	Score, Distance float64
}

// Within yields the members in an area.
func (k *Key) Within(a Area) iter.Seq[Hit] {
	return func(yield func(Hit) bool) {
		reach := a.Radius
		if a.Box {
			reach = (a.Width + a.Height) / 2
		}
		const cell = 1 // metres between a point and the centre of its score, at most
		around := geo.NewCircle(a.Centre, reach/earthRadius*geo.EarthRadius+cell).Outer()
		for _, scores := range geo.Mercator.Cover(around) {
			for member, score := range k.From(float64(scores[0])) {
				if score >= float64(scores[1]) {
					break
				}
				if p := PointOf(score); a.holds(p) && !yield(Hit{member, score, Distance(a.Centre, p)}) {
					return
				}
			}
		}
	}
}

func (a Area) holds(p value.Point) bool {
	if !a.Box {
		return Distance(a.Centre, p) <= a.Radius
	}
	corner := value.Point{Lat: p.Lat, Lon: a.Centre.Lon}
	return Distance(a.Centre, corner) <= a.Height/2 && Distance(corner, p) <= a.Width/2
}
