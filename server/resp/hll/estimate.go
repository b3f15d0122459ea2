package hll

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// restBits is how much of a hash is left after the register's index.
const restBits = 64 - indexBits

// Add counts an element, and reports whether that changed the sketch.
func (s *Sketch) Add(element []byte) bool {
	h := murmur64A(element, 0xadc83b19)
	return s.raise(register{uint16(h % registers), uint8(bits.TrailingZeros64(h>>indexBits|1<<restBits) + 1)})
}

func murmur64A(data []byte, seed uint64) uint64 {
	const multiplier, shift = 0xc6a4a7935bd1e995, 47
	h := seed ^ uint64(len(data))*multiplier
	for ; len(data) >= 8; data = data[8:] {
		word := binary.LittleEndian.Uint64(data) * multiplier
		h = (h ^ (word^word>>shift)*multiplier) * multiplier
	}
	if len(data) > 0 {
		var tail [8]byte
		copy(tail[:], data)
		h = (h ^ binary.LittleEndian.Uint64(tail[:])) * multiplier
	}
	h = (h ^ h>>shift) * multiplier
	return h ^ h>>shift
}

// Count estimates the number of distinct elements with Ertl's improved raw
// estimator, which needs no correction for small or large counts.
func (s *Sketch) Count() int64 {
	if s.data[staleAt]&staleFlag == 0 {
		return int64(binary.LittleEndian.Uint64(s.data[countAt:]))
	}
	having := [64]float64{0: registers}
	for r := range s.used() {
		having[r.value]++
		having[0]--
	}
	sum := registers * tau(1-having[restBits+1]/registers)
	for value := restBits; value > 0; value-- {
		sum = (sum + having[value]) / 2
	}
	sum += registers * sigma(having[0]/registers)
	return int64(min(math.Round(registers*registers/(2*math.Ln2)/sum), 1<<62))
}

// sigma accounts for the share x of registers that are zero.
func sigma(x float64) float64 {
	if x == 1 {
		return math.Inf(1)
	}
	for sum, weight := x, 1.0; ; weight *= 2 {
		x *= x
		if sum+x*weight == sum {
			return sum
		}
		sum += x * weight
	}
}

// tau accounts for the share 1-x of registers that are full.
func tau(x float64) float64 {
	if x == 0 || x == 1 {
		return 0
	}
	for sum, weight := 1-x, 0.5; ; weight /= 2 {
		x = math.Sqrt(x)
		term := (1 - x) * (1 - x) * weight
		if sum-term == sum {
			return sum / 3
		}
		sum -= term
	}
}
