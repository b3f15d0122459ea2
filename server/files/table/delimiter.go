package table

import (
	"fmt"
	"strings"
)

// Delimiter is the byte between cells. Zero leaves it to the reader to find.
type Delimiter byte

const (
	// Spaces stands for any run of spaces and tabs.
	Spaces Delimiter = ' '
	// None makes each line one cell, in which quotes mean nothing.
	None Delimiter = '\n'
)

// usualDelimiters is in order of preference.
var usualDelimiters = []Delimiter{',', '\t', ';', '|', Spaces}

var delimiterNames = map[Delimiter]string{
	',': "comma", '\t': "tab", ';': "semicolon", '|': "pipe", Spaces: "space", None: "none",
}

// ParseDelimiter takes one ASCII character, or the name of a usual one.
func ParseDelimiter(text string) (Delimiter, error) {
	for d, name := range delimiterNames {
		if strings.EqualFold(text, name) {
			return d, nil
		}
	}
	switch {
	case text == "":
		return 0, nil
	case text == `\t`:
		return '\t', nil
	case len(text) == 1 && text[0] < 0x80 && !strings.ContainsAny(text, "\"\r\n"):
		return Delimiter(text[0]), nil
	}
	return 0, fmt.Errorf("the delimiter %s is not one ASCII character, or comma, tab, semicolon, pipe, space or none", Quote(text))
}

func (d Delimiter) String() string {
	if name, ok := delimiterNames[d]; ok || d == 0 {
		return name
	}
	return Quote(string(rune(d)))
}
