package export

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strconv"
)

const (
	// maxIntegerLine bounds what is touched for one ID.
	maxIntegerLine = 32
	// A stretch is the IDs that share all but their last three digits. The table
	// for four would not stay in the first-level cache.
	stretchIDs = 1000
)

// lastDigits holds "000" to "999".
var lastDigits = func() (table [1024]uint32) {
	for n := range uint32(stretchIDs) {
		table[n] = 0x303030 + n/100 + n/10%10<<8 + n%10<<16
	}
	return table
}()

// integerLines formats integer IDs between before (up to 8 bytes) and after (up
// to 4). Past the first stretch, a line is two fixed stores: the start that its
// stretch shares, and the rest.
type integerLines struct{ before, after string }

func (f integerLines) appendOne(text []byte, id uint32) []byte {
	return append(strconv.AppendUint(append(text, f.before...), uint64(id), 10), f.after...)
}

// start returns what the lines of a stretch begin with, and its length.
func (f integerLines) start(stretch uint32) (start [16]byte, length int) {
	length = len(strconv.AppendUint(append(start[:0], f.before...), uint64(stretch), 10))
	return start, length
}

// end returns the rest of a line, with zeros for its digits.
func (f integerLines) end() uint64 {
	var end [8]byte
	copy(end[3:], f.after)
	return binary.LittleEndian.Uint64(end[:])
}

// appendList is fastest for IDs in order.
func (f integerLines) appendList(text []byte, ids []uint32) []byte {
	n, end := len(text), f.end()
	text = slices.Grow(text, len(ids)*maxIntegerLine)[:n+len(ids)*maxIntegerLine]
	var start [16]byte
	stretch, startLen := uint32(0), 0
	for _, id := range ids {
		if id < stretchIDs {
			n = len(f.appendOne(text[:n], id))
			continue
		}
		if id/stretchIDs != stretch {
			stretch = id / stretchIDs
			start, startLen = f.start(stretch)
		}
		line := (*[maxIntegerLine]byte)(text[n:])
		*(*[16]byte)(line[:]) = start
		binary.LittleEndian.PutUint64(line[startLen&15:], end|uint64(lastDigits[id%stretchIDs]))
		n += startLen + 3 + len(f.after)
	}
	return text[:n]
}

// leastWith holds the least integer with one digit, with two, and so on.
var leastWith = [...]uint32{0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}

func digitCount(id uint32) int {
	n := bits.Len32(id) * 1233 >> 12 // times log 2, which is the count or one less
	if id >= leastWith[n] {
		n++
	}
	return n
}
