package kernel

import "unsafe"

// MatchesQuickly reports whether Match beats scattering a list and testing bits.
func MatchesQuickly() bool { return matchesQuickly() }

// Match returns how many of the sorted offsets lie in a sorted list: of offsets,
// or if runs is set, of each run's first and last offset in turn. Unless hits is
// nil, hits[i] becomes 1 if the i-th offset does, and 0 if not.
func Match(sorted []uint16, runs bool, offsets []uint16, hits []byte) int {
	if hits != nil {
		hits = hits[:len(offsets)]
	}
	if len(sorted) == 0 || len(offsets) == 0 {
		clear(hits)
		return 0
	}
	return match(sorted, OneIf[int](runs), offsets, unsafe.SliceData(hits))
}

func matchPortable(sorted []uint16, runs int, offsets []uint16, hits *byte) (count int) {
	for i, offset := range offsets {
		at := Seek(sorted, offset)
		// An odd place is inside a run.
		hit := OneIf[int](at < len(sorted) && (at&runs == 1 || sorted[at] == offset))
		if hits != nil {
			unsafe.Slice(hits, len(offsets))[i] = byte(hit)
		}
		sorted, count = sorted[at&^runs:], count+hit
	}
	return count
}

// Sieve copies to dst the offsets whose hit is odd if wanted is set, and else
// even, and returns how many. Dst must be as long, and may start before offsets.
func Sieve(dst, offsets []uint16, hits []byte, wanted bool) int {
	if len(offsets) == 0 {
		return 0
	}
	return sieve(dst[:len(offsets)], offsets, hits[:len(offsets)], OneIf[int](!wanted))
}

func sievePortable(dst, offsets []uint16, hits []byte, unwanted int) (kept int) {
	for i, offset := range offsets {
		dst[kept] = offset
		kept += int(hits[i]&1) ^ unwanted
	}
	return kept
}

// OneIf returns 1 or 0, and compiles without a branch.
func OneIf[T byte | int | uint64](holds bool) T {
	if holds {
		return 1
	}
	return 0
}
