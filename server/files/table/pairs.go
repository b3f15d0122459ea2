package table

// TakePairs is a shorter way than Next through text with two columns. It offers
// take each row of two plain cells that is at hand, and stops before the first
// that is not one or that take declines. Next then returns that row.
//
// take must decline a row that may repeat the header.
func (r *Reader) TakePairs(take func(first, second []byte) bool) {
	s, ok := r.source.(*scanner)
	if !ok || len(r.Columns) != 2 || r.options.Nulls != nil || s.delimiter == Spaces || s.delimiter == None || s.list {
		return
	}
	data, delimiter := s.data, byte(s.delimiter)
	for start := s.pos; start < s.end; start = s.pos {
		middle := plainEnd(data, start, delimiter)
		if data[middle] != delimiter || middle == start {
			return
		}
		end := plainEnd(data, middle+1, delimiter)
		if end+1 >= s.end || !s.endsLine(end) || !take(data[start:middle], data[middle+1:end]) {
			return
		}
		s.skipSeparator(end)
	}
}
