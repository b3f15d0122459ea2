package exec

import (
	"slices"

	"github.com/throngdb/throng/engine/internal/kernel"
)

// Up to this many users, testing each of them beats a scan of two blocks.
const fewUsers = 64

// operand is a block that is not empty, as a row or a column of a matrix.
type operand struct {
	index, count int
	load         kernel.Step
	// users may be nil, unless this is a row of few users or a column that one meets.
	users *kernel.Dense
}

func denseOperand(index int, users *kernel.Dense, count int) operand {
	return operand{index, count, kernel.DenseStep(kernel.Load, users), users}
}

// matrix adds up how many users each row shares with each column in its band.
type matrix struct {
	// band gives the columns that a row needs. Neither bound falls from row to row.
	band   func(row int) (from, to int)
	places []int // a row's count for column i is at its place plus i
	counts []kernel.Lanes

	rows, columns []operand // of the current block, in order
	crossed       []kernel.Operand
	offsets       []uint16
}

func newMatrix(height int, band func(row int) (from, to int)) *matrix {
	m, size := &matrix{band: band}, 0
	for row := range height {
		from, to := band(row)
		m.places, size = append(m.places, size-from), size+to-from
	}
	m.counts = make([]kernel.Lanes, size)
	return m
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
		from, to := m.band(row.index)
		for _, column := range m.columns {
			if from <= column.index && column.index < to {
				m.counts[m.places[row.index]+column.index][0] += countHits(column.users, m.offsets)
			}
		}
	}
	for rows := range slices.Chunk(scanned, kernel.MaxRows) {
		m.scan(rows)
	}
	m.rows, m.columns = m.rows[:0], m.columns[:0]
}

func (m *matrix) scan(rows []operand) {
	var from, to [kernel.MaxRows]int
	m.crossed = slices.Grow(m.crossed[:0], 2*len(rows)+len(m.columns)+1)
	for i, row := range rows {
		from[i], to[i] = m.band(row.index)
		m.crossed = append(m.crossed, kernel.Operand{Load: row.load, Place: m.places[row.index]})
	}
	first, end := 0, 0
	for _, column := range m.columns {
		for first < len(rows) && to[first] <= column.index {
			first++
		}
		for end < len(rows) && from[end] <= column.index {
			end++
		}
		if first < end {
			m.crossed = append(m.crossed, kernel.Operand{Load: column.load, Place: column.index, First: first, End: end})
		}
	}
	if len(m.crossed) > len(rows) {
		kernel.CountPairs(m.crossed, len(rows), m.counts)
	}
}

// addTo adds the counts of each row's band to a table.
func (m *matrix) addTo(table func(row int) []uint64) {
	for row, place := range m.places {
		from, to := m.band(row)
		for i, counts := 0, table(row); i < to-from; i++ {
			counts[i] += m.counts[place+from+i].Sum()
		}
	}
}

func countHits(d *kernel.Dense, offsets []uint16) (hits uint64) {
	for _, offset := range offsets {
		hits += uint64(d[offset>>3] >> (7 - offset&7) & 1)
	}
	return hits
}
