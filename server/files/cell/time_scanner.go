package cell

import (
	"bytes"
	"strings"
	"time"
)

// timeScanner steps through the numbers, words and punctuation of a time.
type timeScanner struct {
	text []byte
	at   int
}

func (s *timeScanner) done() bool   { return s.at >= len(s.text) }
func (s *timeScanner) rest() []byte { return s.text[s.at:] }

// peek returns the next byte, or 0 at the end.
func (s *timeScanner) peek() byte {
	if s.done() {
		return 0
	}
	return s.text[s.at]
}

func (s *timeScanner) cut(prefix string) bool {
	rest := s.rest()
	if len(rest) < len(prefix) || string(rest[:len(prefix)]) != prefix {
		return false
	}
	s.at += len(prefix)
	return true
}

// cutWord takes a whole word in any case.
func (s *timeScanner) cutWord(word string) bool {
	rest, n := s.rest(), len(word)
	if len(rest) < n || rest[0]|0x20 != word[0] || !bytes.EqualFold(rest[:n], []byte(word)) || len(rest) > n && isLetter(rest[n]) {
		return false
	}
	s.at += n
	return true
}

func (s *timeScanner) skipBlanks() {
	for more := true; more; {
		more = s.cut(" ") || s.peek() >= 0x80 && (s.cut("\u00a0") || s.cut("\u202f"))
	}
}

// number reads digits. Its value is only good for up to 18 of them.
func (s *timeScanner) number() (n, digits int) {
	for _, c := range s.rest() {
		if !isDigit(c) {
			break
		}
		n, digits = n*10+int(c-'0'), digits+1
	}
	s.at += digits
	return n, digits
}

// fraction reads the decimals of a second, if there are any, as microseconds.
func (s *timeScanner) fraction() (micros int) {
	if rest := s.rest(); len(rest) < 2 || rest[0] != '.' && rest[0] != ',' || !isDigit(rest[1]) {
		return 0
	}
	s.at++
	for weight := 100_000; isDigit(s.peek()); weight /= 10 {
		micros += weight * int(s.peek()-'0')
		s.at++
	}
	return micros
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func (s *timeScanner) word() []byte {
	start := s.at
	for isLetter(s.peek()) {
		s.at++
	}
	return s.text[start:s.at]
}

// abbreviates reports whether word is an English name, or three or more letters of it.
func abbreviates(word []byte, name string) bool {
	return len(word) >= 3 && len(word) <= len(name) && strings.EqualFold(string(word), name[:len(word)])
}

func (s *timeScanner) skipWeekday() {
	if !isLetter(s.peek()) {
		return
	}
	start := s.at
	word := s.word()
	for day := time.Sunday; day <= time.Saturday; day++ {
		if abbreviates(word, day.String()) {
			s.dateSeparator()
			return
		}
	}
	s.at = start
}

func (s *timeScanner) datePart() (datePart, bool) {
	if n, digits := s.number(); digits > 0 {
		if isLetter(s.peek()) {
			for _, ordinal := range [...]string{"st", "nd", "rd", "th"} {
				s.cutWord(ordinal)
			}
		}
		return datePart{n, digits}, true
	}
	word := s.word()
	for month := time.January; month <= time.December; month++ {
		if abbreviates(word, month.String()) {
			return datePart{value: int(month)}, true
		}
	}
	return datePart{}, false
}

// dateSeparator skips what stands between two parts, and returns its first sign.
func (s *timeScanner) dateSeparator() (separator rune) {
	switch c := s.peek(); {
	case c == '-' || c == '/':
		s.at++
		return rune(c)
	case c == '.' || c == ',':
		s.at, separator = s.at+1, rune(c)
		s.cut(",")
	case s.cut("年") || s.cut("月"):
		separator = '年'
	default:
		separator = ' '
	}
	s.skipBlanks()
	return separator
}

// skipToClock skips what stands between a date and its time of day.
func (s *timeScanner) skipToClock() {
	if c := s.peek(); c == 'T' || c == 't' || c == ',' || c == '_' || c == ':' {
		s.at++
	}
	if s.skipBlanks(); s.cutWord("at") {
		s.skipBlanks()
	}
}
