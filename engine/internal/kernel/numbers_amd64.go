package kernel

import "unsafe"

func transpose(dst []byte, users *Dense, digits *[ByteDigits]*Dense) int {
	blocks := (*[ByteDigits]*[BlockBytes]byte)(unsafe.Pointer(digits))
	switch active.Load() {
	case avx512:
		return transposeAVX512(&dst[0], (*[BlockBytes]byte)(users), blocks)
	case avx2:
		return transposeAVX2(&dst[0], (*[BlockBytes]byte)(users), blocks)
	}
	return transposePortable(dst, users, digits)
}

// histogram deals the numbers into piles of 64 values each, since the cost of
// counting with vectors grows with the values that there may be.
func histogram(counts *[256]uint64, numbers []byte) {
	const line, batch = 64, 4096
	if active.Load() == avx512 && len(numbers) >= batch/4 {
		var piles [4][batch + 5*line]byte // an odd length keeps them from sharing cache sets
		var sizes [len(piles)]int
		for len(numbers) >= line {
			size := min(batch, len(numbers)&^(line-1))
			var starts [len(piles)]*byte
			var dealt [len(piles)]int
			for i := range piles {
				starts[i] = &piles[i][sizes[i]]
			}
			dealAVX512(&starts, &numbers[0], size, &dealt)
			for i := range piles {
				sizes[i] += dealt[i]
				if whole := sizes[i] &^ (line - 1); whole > 0 {
					countPileAVX512(&piles[i][0], whole, (*[64]uint64)(counts[64*i:]))
					sizes[i] = copy(piles[i][:], piles[i][whole:sizes[i]])
				}
			}
			numbers = numbers[size:]
		}
		for i, size := range sizes {
			histogramPortable(counts, piles[i][:size])
		}
	}
	histogramPortable(counts, numbers)
}

func thin(d *Dense, offsets []uint16, passes []byte) {
	switch set := active.Load(); {
	case set == portable || len(offsets) < BlockBits/16:
		thinPortable(d, offsets, passes)
	case set == avx512:
		thinAVX512(&d[0], &passes[:len(offsets)+ThinSlack][0])
	default:
		thinBMI2(&d[0], &passes[:len(offsets)+ThinSlack][0])
	}
}

func addBytes(numbers []uint64, bytes []byte, low int) {
	if whole := len(numbers) &^ 15; whole > 0 && Vectorized() {
		addBytesAVX2(&numbers[0], &bytes[0], whole, low)
		numbers, bytes = numbers[whole:], bytes[whole:]
	}
	addBytesPortable(numbers, bytes, low)
}
