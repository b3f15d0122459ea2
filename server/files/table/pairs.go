package table

// Pair is a row of two cells, each given by where it starts and ends in a text.
type Pair [2]struct{ Start, End uint32 }

// TakePairs is a shorter way than Next through text with two columns. It offers
// take the rows of two plain cells that are at hand, many at a time, and take
// returns how many of the leading ones it has used. TakePairs stops before the
// first row that is not plain or not used. Next then returns that row.
//
// take must decline a row that may repeat the header.
func (r *Reader) TakePairs(take func(text []byte, rows []Pair) int) {
	s, ok := r.source.(*scanner)
	if !ok || len(r.Columns) != 2 || r.options.Nulls != nil || s.delimiter == Spaces || s.delimiter == None || s.list {
		return
	}
	// Offers start small, so that little is wasted on a file whose rows are declined.
	for offer := 1; ; offer = min(2*offer, len(r.pairs)) {
		rows := s.findPairs(r.pairs[:offer])
		taken := take(s.data, rows)
		if taken > 0 {
			s.line += taken - 1
			s.skipSeparator(int(rows[taken-1][1].End))
		}
		if taken < offer {
			return
		}
	}
}

// findPairs fills as much of rows as it can, and consumes nothing.
func (s *scanner) findPairs(rows []Pair) []Pair {
	data, delimiter, start, limit := s.data, byte(s.delimiter), s.pos, s.end-1
	for i := range rows {
		if start >= limit {
			return rows[:i]
		}
		middle := plainEnd(data, start, delimiter)
		if data[middle] != delimiter {
			return rows[:i]
		}
		end := plainEnd(data, middle+1, delimiter)
		if end >= limit || data[end] != '\n' && data[end] != '\r' {
			return rows[:i]
		}
		row := &rows[i]
		row[0].Start, row[0].End, row[1].Start, row[1].End = uint32(start), uint32(middle), uint32(middle+1), uint32(end)
		if start = end + 1; data[end] == '\r' && data[start] == '\n' {
			start++
		}
	}
	return rows
}
