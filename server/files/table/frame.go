package table

import "regexp"

// frame is a rule or a count of rows, as SQL shells and Markdown put around a table.
var frame = regexp.MustCompile(`^([-+|:]*---[-+|: ]*|:--+:?|\(\d+ \pL+( \pL+)?\)|\d+ rows? (selected\.|in set.*))$`)

// IsFrame reports whether a cell belongs to the frame around a printed table.
func IsFrame(text []byte) bool {
	if len(text) < 3 {
		return false
	}
	switch first, last := text[0], text[len(text)-1]; {
	case first == '(', first == '|', first == ':', text[1] == '-' && text[2] == '-', first-'0' <= 9 && (last == '.' || last == ')' || last == 't'):
		return frame.Match(text)
	}
	return false
}
