package kernel

func finishEndings(e *ending, buckets, offsets []uint16, shift uint16) {
	const lanes = 32
	if whole := len(offsets) &^ (lanes - 1); whole > 0 && active.Load() == avx512 {
		hashEndingsAVX512(&buckets[0], &offsets[0], whole, shift, &e.hash)
		buckets, offsets = buckets[whole:], offsets[whole:]
	}
	finishEndingsPortable(e, buckets, offsets, shift)
}
