package kernel

import (
	"encoding/binary"
	"slices"
)

// Valid reports whether p starts with a whole packed block, which the kernels
// can then read without leaving it.
func (p Packed) Valid() bool {
	if len(p) < PackedSize(0) {
		return false
	}
	used := 0
	for at := 0; at < maskBytes; at += 64 {
		if int(binary.LittleEndian.Uint16(p[maskBytes+at/32:])) != used {
			return false
		}
		used += onesIn(p[at : at+64])
	}
	return len(p) >= PackedSize(used) && !slices.Contains(p[packedHeader:][:used], 0)
}
