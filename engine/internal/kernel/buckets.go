package kernel

import "github.com/cespare/xxhash/v2"

// Buckets is how many buckets there are, and also how many endings of four
// decimal digits.
const Buckets = 10_000

// HashEndings sets each bucket to the XXH64, modulo Buckets, of a text whose last
// four bytes are replaced by the digits of an offset plus shift. Those sums wrap
// around, and must be under Buckets. It may overwrite the four bytes.
func HashEndings(buckets []uint16, text []byte, offsets []uint16, shift uint16) {
	hashEndings(buckets[:len(offsets)], text, offsets, shift)
}

func hashEndingsPortable(buckets []uint16, text []byte, offsets []uint16, shift uint16) {
	ending := (*[4]byte)(text[len(text)-4:])
	for i, offset := range offsets {
		n := uint32(offset + shift)
		*ending = [4]byte{'0' + byte(n/1000), '0' + byte(n/100%10), '0' + byte(n/10%10), '0' + byte(n%10)}
		buckets[i] = uint16(xxhash.Sum64(text) % Buckets)
	}
}
