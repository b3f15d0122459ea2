package table

import (
	"encoding/binary"
	"math/bits"
)

// Pair is a row of two cells, each given by where it starts and ends in a text.
type Pair [2]struct{ Start, End uint32 }

// Text is searched for pairs a stripe at a time, and at most a window ahead.
const (
	stripeBytes = 64
	windowBytes = 4096
)

// pairFinder is the scratch space of TakePairs.
type pairFinder struct {
	marks [windowBytes]uint32
	rows  [windowBytes / 2]Pair
}

// TakePairs is a shorter way than Next through text with two columns. It offers
// take the rows of two plain cells that are at hand, many at a time, and take
// returns how many of the leading ones it has used. TakePairs stops at or before
// the first row that is not plain or not used. Next then returns that row.
//
// take must decline a row that may repeat the header.
func (r *Reader) TakePairs(take func(text []byte, rows []Pair) int) {
	s, ok := r.source.(*scanner)
	if !ok || len(r.Columns) != 2 || r.options.Nulls != nil || s.delimiter == Spaces || s.delimiter == None || s.list {
		return
	}
	// The window starts small, so that little is wasted on a file whose rows are declined.
	for window := stripeBytes; s.pos+window < s.end; window = min(2*window, windowBytes) {
		rows := r.pairs.find(s.data, s.pos, window, byte(s.delimiter))
		taken := take(s.data, rows)
		if taken == 0 {
			return
		}
		s.line += taken - 1
		if s.skipSeparator(int(rows[taken-1][1].End)); taken < len(rows) {
			return
		}
	}
}

// find returns the leading rows in a window, which more text must follow. Marking
// all of it first spares each row the wait for the end of the one before.
func (f *pairFinder) find(data []byte, from, window int, delimiter byte) []Pair {
	n := 0
	for at := from; at < from+window; at += stripeBytes {
		for marks := markStripe((*[stripeBytes]byte)(data[at:]), delimiter); marks != 0; marks &= marks - 1 {
			f.marks[n%windowBytes] = uint32(at + bits.TrailingZeros64(marks))
			n++
		}
	}
	marks, start, rows := f.marks[:n], uint32(from), 0
	for i := 0; i+1 < len(marks); i += 2 {
		middle, end := marks[i], marks[i+1]
		if data[middle] != delimiter || data[end] != '\n' && data[end] != '\r' {
			break
		}
		row := &f.rows[rows]
		row[0].Start, row[0].End, row[1].Start, row[1].End = start, middle, middle+1, end
		if rows, start = rows+1, end+1; data[end] == '\r' && data[start] == '\n' {
			i, start = i+1, start+1
		}
	}
	return f.rows[:rows]
}

// markStripe has a bit for each byte at which plainEnd would stop.
func markStripe(stripe *[stripeBytes]byte, delimiter byte) (marks uint64) {
	const gather = 0x0002040810204081 // moves the bytes' high bits into the top byte
	delimiters := lowBits * uint64(delimiter)
	for at := 0; at < stripeBytes; at += wordBytes {
		word := binary.LittleEndian.Uint64(stripe[at:])
		low := word &^ highBits
		plain := ((low ^ delimiters) + lowBits*0x7f) & (low + lowBits*(0x7f-'\'')) &^ word
		marks = marks>>8 | (highBits&^plain)*gather>>56<<56
	}
	return marks
}
