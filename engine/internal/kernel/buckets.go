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
// around, and must ascend and be under Buckets. It may overwrite the four bytes.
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

// finishEndingsPortable lets ten endings share all but the last byte's round, if
// that has one and the offsets lie close enough.
func finishEndingsPortable(e *ending, buckets, offsets []uint16, shift uint16) {
	if len(offsets) == 0 {
		return
	}
	digits, buckets := fourDigits(), buckets[:len(offsets)]
	first, last := (offsets[0]+shift)/10, (offsets[len(offsets)-1]+shift)/10
	if e.bytes == 0 || len(offsets) <= int(last-first) {
		for i, offset := range offsets {
			buckets[i] = bucketOf(e.mixBytes(e.mixWord(digits[offset+shift]), digits[offset+shift], 4))
		}
		return
	}
	var tens [1 << 10]uint64
	for ten := first; ten <= last; ten++ {
		tens[ten] = e.mixBytes(e.mixWord(digits[10*ten]), digits[10*ten], 3)
	}
	for i, offset := range offsets {
		ten := uint32(offset+shift) * 6554 >> 16
		buckets[i] = bucketOf(mixByte(tens[ten%uint32(len(tens))], uint32(offset+shift)-10*ten))
	}
}

func (e *ending) mixWord(digits uint32) uint64 {
	word := (e.fixed | uint64(digits|zeroDigits)<<(e.shift&63)) & e.mask
	return bits.RotateLeft64(e.hash^bits.RotateLeft64(word*e.a, int(e.r))*e.b, int(e.s))*e.c + e.d
}

// mixBytes mixes in those of the digits before end that are not in the word.
func (e *ending) mixBytes(hash uint64, digits uint32, end uint64) uint64 {
	for at := 4 - e.bytes; at < end; at++ {
		hash = mixByte(hash, digits>>(8*at&31)&0xf)
	}
	return hash
}

func mixByte(hash uint64, digit uint32) uint64 {
	return bits.RotateLeft64(hash^uint64('0'+digit)*prime5, 11) * prime1
}

func bucketOf(hash uint64) uint16 {
	hash = (hash ^ hash>>33) * prime2
	hash = (hash ^ hash>>29) * prime3
	return uint16((hash ^ hash>>32) % Buckets)
}
