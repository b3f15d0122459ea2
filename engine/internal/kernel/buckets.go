package kernel

import (
	"encoding/binary"
	"math/bits"

	"github.com/cespare/xxhash/v2"
)

// Buckets is how many buckets there are, and also how many endings of four
// decimal digits.
const Buckets = 10_000

// HashEndings sets each bucket to the XXH64, modulo Buckets, of a text whose last
// four bytes are replaced by the digits of an offset plus shift. Those sums wrap
// around, and must be under Buckets. It may overwrite the four bytes.
func HashEndings(buckets []uint16, text []byte, offsets []uint16, shift uint16) {
	// An ending within a stripe has nearly all of the hash after it.
	if len(text)%stripe >= 4 {
		e := newEnding(text)
		finishEndings(&e, buckets[:len(offsets)], offsets, shift)
		return
	}
	digits := fourDigits()
	for i, offset := range offsets {
		binary.LittleEndian.PutUint32(text[len(text)-4:], digits[offset+shift]|zeroDigits)
		buckets[i] = uint16(xxhash.Sum64(text) % Buckets)
	}
}

const stripe, zeroDigits = 32, 0x30303030

// XXH64's primes.
const (
	prime1 uint64 = 0x9e3779b185ebca87
	prime2 uint64 = 0xc2b2ae3d27d4eb4f
	prime3 uint64 = 0x165667b19e3779f9
	prime4 uint64 = 0x85ebca77c2b2ae63
	prime5 uint64 = 0x27d4eb2f165667c5
)

// ending is what is left of XXH64 once it reaches the last four bytes: a word of
// eight or four bytes that ends in some of them, and then the others one by one.
// The generator in gen/ relies on its layout.
type ending struct {
	hash uint64 // so far
	// The word is (fixed | digits<<shift) & mask.
	fixed, shift, mask uint64
	// It is mixed in as rotate(hash ^ rotate(word*a, r)*b, s)*c + d.
	a, r, b, s, c, d uint64
	bytes            uint64
}

func newEnding(text []byte) ending {
	clear(text[len(text)-4:])
	e := ending{hash: hashStripes(text) + uint64(len(text)), bytes: uint64(len(text) % 4)}
	for text = text[len(text)&^31:]; len(text) >= 12; text = text[8:] {
		e.hash = bits.RotateLeft64(e.hash^round(0, binary.LittleEndian.Uint64(text)), 27)*prime1 + prime4
	}
	if e.shift = 8 * uint64(len(text)-4); len(text) >= 8 {
		e.fixed, e.mask = binary.LittleEndian.Uint64(text), ^uint64(0)
		e.a, e.r, e.b, e.s, e.c, e.d = prime2, 31, prime1, 27, prime1, prime4
	} else {
		e.fixed, e.mask = uint64(binary.LittleEndian.Uint32(text)), 1<<32-1
		e.a, e.r, e.b, e.s, e.c, e.d = prime1, 0, 1, 23, prime2, prime3
	}
	return e
}

func round(sum, word uint64) uint64 { return bits.RotateLeft64(sum+word*prime2, 31) * prime1 }

// hashStripes returns the hash after the text's whole stripes of 32 bytes.
func hashStripes(text []byte) (hash uint64) {
	if len(text) < 32 {
		return prime5
	}
	sums := [4]uint64{prime1, prime2, 0, 0}
	sums[0], sums[3] = sums[0]+sums[1], -sums[0]
	for i := range len(text) / 32 * 4 {
		sums[i%4] = round(sums[i%4], binary.LittleEndian.Uint64(text[8*i:]))
	}
	for i, by := range [...]int{1, 7, 12, 18} {
		hash += bits.RotateLeft64(sums[i], by)
	}
	for _, sum := range sums {
		hash = (hash^round(0, sum))*prime1 + prime4
	}
	return hash
}

func finishEndingsPortable(e *ending, buckets, offsets []uint16, shift uint16) {
	table := fourDigits()
	for i, offset := range offsets {
		digits := uint64(table[offset+shift] | zeroDigits)
		word := (e.fixed | digits<<(e.shift&63)) & e.mask
		hash := bits.RotateLeft64(e.hash^bits.RotateLeft64(word*e.a, int(e.r))*e.b, int(e.s))*e.c + e.d
		for at := 4 - e.bytes; at < 4; at++ {
			hash = bits.RotateLeft64(hash^digits>>(8*at)&0xff*prime5, 11) * prime1
		}
		hash = (hash ^ hash>>33) * prime2
		hash = (hash ^ hash>>29) * prime3
		buckets[i] = uint16((hash ^ hash>>32) % Buckets)
	}
}
