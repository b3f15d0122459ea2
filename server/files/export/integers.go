package export

import (
	"encoding/binary"
	"slices"
	"strconv"
)

// maxIntegerLine bounds what appendIntegers touches for one ID.
const maxIntegerLine = 32

// fourDigits holds "0000" to "9999".
var fourDigits = func() (table [10000]uint32) {
	for n := range uint32(len(table)) {
		table[n] = 0x30303030 + n/1000 + n/100%10<<8 + n/10%10<<16 + n%10<<24
	}
	return table
}()

// appendIntegers appends each ID between before (up to 8 bytes) and after (up
// to 4). IDs come in order, so neighbours mostly share all but their last four
// digits, and a line is two fixed stores: the shared start, and the rest.
func appendIntegers(text []byte, ids []uint32, before, after string) []byte {
	n := len(text)
	text = slices.Grow(text, len(ids)*maxIntegerLine)[:n+len(ids)*maxIntegerLine]
	var ending [8]byte
	copy(ending[4:], after)
	end := binary.LittleEndian.Uint64(ending[:])

	var start [16]byte
	upper, startLen := uint32(0), 0
	for _, id := range ids {
		if id < 10000 {
			n = len(append(strconv.AppendUint(append(text[:n], before...), uint64(id), 10), after...))
			continue
		}
		if id/10000 != upper {
			upper = id / 10000
			startLen = len(strconv.AppendUint(append(start[:0], before...), uint64(upper), 10))
		}
		line := (*[maxIntegerLine]byte)(text[n:])
		*(*[16]byte)(line[:]) = start
		binary.LittleEndian.PutUint64(line[startLen&15:], end|uint64(fourDigits[id%10000]))
		n += startLen + 4 + len(after)
	}
	return text[:n]
}
