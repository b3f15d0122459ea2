package exec

import (
	"slices"

	"github.com/throngdb/throng/engine/internal/kernel"
)

// Up to this many users, testing each of them beats a scan of two blocks.
const fewUsers = 64

// operand is a block that is not empty, as a row or a column of a matrix.
type operand struct {
	index int
	users *kernel.Dense
	count int
}

// matrix adds up how many users each row shares with each column.
type matrix struct {
	width  int
	counts []uint64
	// band gives the columns that a row needs. The others may get any counts.
	band func(row int) (from, to int)

	rows, columns []operand // of the current block, in order
	offsets       []uint16
}

func newMatrix(height, width int, band func(row int) (from, to int)) *matrix {
	return &matrix{width: width, counts: make([]uint64, height*width), band: band}
}

func appendOperand(operands []operand, index int, users *kernel.Dense, count int) []operand {
	if users == nil {
		return operands
	}
	return append(operands, operand{index, users, count})
}

// add counts the current rows and columns, and forgets them.
func (m *matrix) add() {
	scanned := m.rows[:0]
	for _, row := range m.rows {
		if row.count > fewUsers {
			scanned = append(scanned, row)
			continue
		}
		m.offsets = row.users.AppendOffsets(m.offsets[:0], row.count)
		for _, column := range m.between(m.band(row.index)) {
			m.counts[row.index*m.width+column.index] += countHits(column.users, m.offsets)
		}
	}
	for len(scanned) > 0 {
		rows := scanned[:min(len(scanned), kernel.PairSide)]
		m.scan(rows)
		scanned = scanned[len(rows):]
	}
	m.rows, m.columns = m.rows[:0], m.columns[:0]
}

func (m *matrix) between(from, to int) []operand {
	columns := m.columns
	for len(columns) > 0 && columns[0].index < from {
		columns = columns[1:]
	}
	for len(columns) > 0 && columns[len(columns)-1].index >= to {
		columns = columns[:len(columns)-1]
	}
	return columns
}

func (m *matrix) scan(rows []operand) {
	var firsts, ends [kernel.PairSide]int
	for i, row := range rows {
		firsts[i], ends[i] = m.band(row.index)
	}
	var left, right [kernel.PairSide]*kernel.Dense
	var places [kernel.PairSide]int // where the counts of left's rows start
	var counts kernel.PairCounts
	for columns := range slices.Chunk(m.between(slices.Min(firsts[:len(rows)]), slices.Max(ends[:])), kernel.PairSide) {
		n := 0
		for i, row := range rows {
			if firsts[i] <= columns[len(columns)-1].index && columns[0].index < ends[i] {
				left[n], places[n] = row.users, row.index*m.width
				n++
			}
		}
		for j, column := range columns {
			right[j] = column.users
		}
		kernel.CountPairs(left[:n], right[:len(columns)], &counts)
		for i, place := range places[:n] {
			for j, column := range columns {
				m.counts[place+column.index] += counts[i*kernel.PairSide+j]
			}
		}
	}
}

func countHits(d *kernel.Dense, offsets []uint16) (hits uint64) {
	for _, offset := range offsets {
		hits += uint64(d[offset>>3] >> (7 - offset&7) & 1)
	}
	return hits
}
