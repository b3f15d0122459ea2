package kernel

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// Blank has no offset set. It must not be written to.
var Blank = new(Dense)

// ByteDigits is how many digits Transpose takes.
const ByteDigits = 8

// transposeSlack is how far past its last byte a vector store may write.
const transposeSlack = 64

// Transpose returns a byte for each of count users, in order: the number whose
// binary digits, from the lowest up, are up to ByteDigits blocks. It reuses dst.
func Transpose(dst []byte, users *Dense, count int, digits []*Dense) []byte {
	all := padded(digits)
	dst = slices.Grow(dst[:0], count+transposeSlack)
	return dst[:transpose(dst[:cap(dst)], users, &all)]
}

func padded(digits []*Dense) [ByteDigits]*Dense {
	all := [ByteDigits]*Dense{Blank, Blank, Blank, Blank, Blank, Blank, Blank, Blank}
	copy(all[:], digits)
	return all
}

// Pick is Transpose for listed users, at a cost for each of them.
func Pick(dst []byte, offsets []uint16, digits []*Dense) []byte {
	all := padded(digits)
	dst = slices.Grow(dst[:0], len(offsets))[:len(offsets)]
	for i, offset := range offsets {
		digit := func(d int) uint64 { return uint64(all[d][offset>>3]) << (8 * d) }
		bytes := digit(0) | digit(1) | digit(2) | digit(3) | digit(4) | digit(5) | digit(6) | digit(7)
		// The product gathers the lowest bit of each byte in its top byte.
		dst[i] = byte(bytes >> (^offset & 7) & 0x0101010101010101 * 0x0102040810204080 >> 56)
	}
	return dst
}

func transposePortable(dst []byte, users *Dense, digits *[ByteDigits]*Dense) (n int) {
	swap := func(a, b uint64, shift uint, mask uint64) (uint64, uint64) {
		t := (a>>shift ^ b) & mask
		return a ^ t<<shift, b ^ t
	}
	const m1, m2, m4 = 0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f
	for at := 0; at < BlockBytes; at += 8 {
		left := binary.BigEndian.Uint64(users[at:])
		if left == 0 {
			continue
		}
		word := func(d int) uint64 { return binary.BigEndian.Uint64(digits[d][at:]) }
		a, b := swap(word(0), word(1), 1, m1)
		c, d := swap(word(2), word(3), 1, m1)
		e, f := swap(word(4), word(5), 1, m1)
		g, h := swap(word(6), word(7), 1, m1)
		a, c = swap(a, c, 2, m2)
		b, d = swap(b, d, 2, m2)
		e, g = swap(e, g, 2, m2)
		f, h = swap(f, h, 2, m2)
		var numbers [8]uint64 // that of bit i is byte i/8 of word i%8
		numbers[0], numbers[4] = swap(a, e, 4, m4)
		numbers[1], numbers[5] = swap(b, f, 4, m4)
		numbers[2], numbers[6] = swap(c, g, 4, m4)
		numbers[3], numbers[7] = swap(d, h, 4, m4)
		n += bits.OnesCount64(left)
		for i := n - 1; left != 0; i, left = i-1, left&(left-1) {
			user := bits.TrailingZeros64(left)
			dst[i] = byte(numbers[user&7] >> (user & 56))
		}
	}
	return n
}

// ReadNumbers is Transpose for up to 64 digits, into a number for each user. It
// returns scratch for the next call.
func ReadNumbers(numbers []uint64, users *Dense, digits []*Dense, scratch []byte) []byte {
	clear(numbers)
	for low := 0; low < len(digits); low += ByteDigits {
		scratch = Transpose(scratch, users, len(numbers), digits[low:])
		AddBytes(numbers, scratch, low)
	}
	return scratch
}

// AddBytes sets the eight digits from low up in each number, which were zero.
func AddBytes(numbers []uint64, bytes []byte, low int) { addBytes(numbers, bytes[:len(numbers)], low) }

func addBytesPortable(numbers []uint64, bytes []byte, low int) {
	for i, b := range bytes[:len(numbers)] {
		numbers[i] |= uint64(b) << (low & 63)
	}
}

// Histogram adds to each count how many of the numbers are its index.
func Histogram(counts *[256]uint64, numbers []byte) { histogram(counts, numbers) }

func histogramPortable(counts *[256]uint64, numbers []byte) {
	for _, number := range numbers {
		counts[number]++
	}
}

// ThinSlack is how much capacity Thin needs past the end of its passes.
const ThinSlack = 64

// Thin keeps, of a block's offsets, those for which passes has a one. They must
// be all that it has, and the others must have a zero.
func (d *Dense) Thin(offsets []uint16, passes []byte) { thin(d, offsets, passes) }

func thinPortable(d *Dense, offsets []uint16, passes []byte) {
	for i, offset := range offsets {
		d[offset>>3] &^= bit(offset) & (passes[i] - 1)
	}
}
