package kernel

import "math/bits"

// byteTables stand in for the expand and compress instructions that NEON lacks.
// Each has eight lanes for every value of a byte.
type byteTables struct {
	// These shuffle 16 packed bytes into the places that two mask bytes give them.
	// The first mask's bytes end at the middle of the 16 and the second's start
	// there, so neither shuffle depends on the other mask.
	expandFirst, expandSecond [256][8]byte
	// compress lists a mask's bits, lowest first.
	compress [256][8]byte
	// offsets lists the offsets that a dense byte holds.
	offsets [256][8]byte
}

var tables = newByteTables()

func newByteTables() (t byteTables) {
	const absent = 0xff // a shuffle turns an index out of range into zero
	for value := range 256 {
		used, held := 0, 0
		for lane := range 8 {
			t.expandFirst[value][lane], t.expandSecond[value][lane] = absent, absent
			if value>>lane&1 != 0 {
				t.expandFirst[value][lane] = byte(8 - bits.OnesCount(uint(value)) + used)
				t.expandSecond[value][lane] = byte(8 + used)
				t.compress[value][used] = byte(lane)
				used++
			}
			if byte(value)&bit(uint16(lane)) != 0 {
				t.offsets[value][held] = byte(lane)
				held++
			}
		}
	}
	return t
}
