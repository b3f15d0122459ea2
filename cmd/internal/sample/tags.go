package sample

import (
	"encoding/binary"
	"math"
	"math/bits"
	"math/rand/v2"
)

// customerTag holds the users who have attributes and events.
const customerTag = "customer"

// tags gives each tag's share of the users inside and outside an earlier tag,
// which makes them overlap as real ones do.
var tags = []struct {
	name, given     string
	inside, outside float64
}{
	{"registered", "", 1, 1},
	{"member", "registered", 0.42, 0},
	{customerTag, "member", 0.05, 0.005},
	{"active_30d", "member", 0.68, 0.21},
	{"active_7d", "active_30d", 0.46, 0},
	{"email_ok", "member", 0.83, 0.37},
	{"push_ok", "active_30d", 0.52, 0.11},
	{"unsubscribed", "active_30d", 0.02, 0.07},
	{"likes:running", "active_30d", 0.12, 0.03},
	{"likes:cycling", "likes:running", 0.31, 0.04},
	{"likes:camping", "likes:cycling", 0.22, 0.02},
	{"beta_tester", customerTag, 0.01, 0.0003},
}

// drawTags returns each tag of that many users, at least one, as a Redis string.
func drawTags(random *rand.PCG, users int) map[string][]byte {
	drawn := map[string][]byte{"": everyone(users)}
	for _, tag := range tags {
		drawn[tag.name] = draw(random, drawn[""], drawn[tag.given], tag.inside, tag.outside)
	}
	drawn[customerTag][0] |= 0x80 // so that even the smallest sample has attributes
	return drawn
}

// members lists the users in a Redis string that starts at the user first.
func members(bitmap []byte, first uint32) (ids []uint32) {
	for i := 0; i < len(bitmap); i += 8 {
		for word := bits.Reverse64(binary.BigEndian.Uint64(bitmap[i:])); word != 0; word &= word - 1 {
			ids = append(ids, first+uint32(8*i+bits.TrailingZeros64(word)))
		}
	}
	return ids
}

// everyone returns a Redis string of whole words whose first n bits are set.
func everyone(n int) []byte {
	var bitmap []byte
	for ; n > 0; n -= 64 {
		bitmap = binary.BigEndian.AppendUint64(bitmap, ^(math.MaxUint64 >> n))
	}
	return bitmap
}

// draw picks from all, with one chance for the users in given and another for the rest.
func draw(random *rand.PCG, all, given []byte, inside, outside float64) []byte {
	picked := make([]byte, len(all))
	for i := 0; i < len(all); i += 8 {
		in := binary.BigEndian.Uint64(given[i:])
		word := in&coins(random, inside) | ^in&coins(random, outside)
		binary.BigEndian.PutUint64(picked[i:], word&binary.BigEndian.Uint64(all[i:]))
	}
	return picked
}

// coins returns 64 bits, each set with the given chance. Going up through the
// chance's binary digits, OR with a fair coin shifts in a 1 and AND a 0.
func coins(random *rand.PCG, chance float64) (word uint64) {
	const digits = 12
	if chance == 1 {
		return math.MaxUint64
	}
	fraction := uint(chance * (1 << digits))
	for digit := bits.TrailingZeros(fraction); digit < digits; digit++ {
		if fraction>>digit&1 == 1 {
			word |= random.Uint64()
		} else {
			word &= random.Uint64()
		}
	}
	return word
}
