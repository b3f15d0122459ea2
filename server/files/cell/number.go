package cell

import (
	"bytes"
	"fmt"
	"math/big"
	"math/bits"
	"unicode"
	"unicode/utf8"

	"github.com/throngdb/throng/engine/value"
)

// Mark is the character before a number's decimals. Zero leaves it open.
type Mark byte

// The marks.
const (
	Point Mark = '.'
	Comma Mark = ','
)

// ParseMark takes "point", "comma" or nothing.
func ParseMark(name string) (Mark, error) {
	mark, ok := map[string]Mark{"": 0, "point": Point, ".": Point, "comma": Comma, ",": Comma}[name]
	if !ok {
		return 0, fmt.Errorf("unknown decimal mark %q: use point or comma", name)
	}
	return mark, nil
}

// number is a value, and what its spelling says about its column.
type number struct {
	value.Number
	// unit is the currency, as a part of the cell.
	unit    []byte
	percent bool
	// marked is set if there is a point or a comma, and ambiguous if that could
	// equally be the decimal mark or a thousands separator.
	marked, ambiguous bool
	// code is a spelling that the value would not bring back: 007, +49, 12E4.
	code bool
}

// parse reads text with the given decimal mark. It refuses an integer with
// more digits than can be kept.
func (n *number) parse(text []byte, mark Mark) bool {
	*n = number{}
	if n.parsePlain(text, mark) {
		return true
	}
	*n = number{}
	body, negative := n.cutAffixes(narrow(text))
	if !n.parseBody(body, mark) {
		return false
	}
	if negative {
		n.Mantissa = -n.Mantissa
	}
	if n.percent {
		n.Scale += 2
	}
	return n.Check() == nil
}

// parsePlain is the short way for what programs write, such as 42 and -29.85.
func (n *number) parsePlain(text []byte, mark Mark) bool {
	negative := len(text) > 0 && text[0] == '-'
	if negative {
		text = text[1:]
	}
	if len(text) == 0 || len(text) > value.MaxDigits {
		return false
	}
	var mantissa int64
	whole := len(text)
	for i, c := range text {
		switch {
		case isDigit(c):
			mantissa = mantissa*10 + int64(c-'0')
		case c == byte(mark) && !n.marked && i > 0 && i+1 < len(text):
			n.marked, whole, n.Scale = true, i, int32(len(text)-i-1)
		default:
			return false
		}
	}
	if negative {
		mantissa = -mantissa
	}
	n.Mantissa, n.code = mantissa, text[0] == '0' && whole > 1
	n.ambiguous = n.Scale == 3 && whole <= 3 && text[0] != '0'
	return true
}

// currencyWords are the usual currencies that are not one symbol.
var currencyWords = bytes.Fields([]byte("US$ CA$ AU$ NZ$ HK$ R$ A$ C$ USD EUR GBP CHF JPY CNY INR CAD AUD SEK NOK DKK PLN kr zł Kč 元"))

// cutAffixes takes one sign and one unit from around the digits, in any order.
func (n *number) cutAffixes(text []byte) (body []byte, negative bool) {
	signed := false
	for len(text) > 1 {
		first, firstSize := utf8.DecodeRune(text)
		last, lastSize := utf8.DecodeLastRune(text)
		front, back, unitless := 0, 0, n.unit == nil && !n.percent
		switch {
		case isDigit(text[0]) && isDigit(text[len(text)-1]):
		case unicode.IsSpace(first):
			front = firstSize
		case unicode.IsSpace(last):
			back = lastSize
		case !signed && first == '(' && last == ')':
			front, back, signed, negative = 1, 1, true, true
		case !signed && (isMinus(first) || first == '+'):
			front, signed, negative, n.code = firstSize, true, first != '+', first == '+'
		case !signed && isMinus(last):
			back, signed, negative = lastSize, true, true
		case unitless && last == '%':
			back, n.percent = 1, true
		case unitless:
			if front = currencySize(text, bytes.HasPrefix, first); front > 0 {
				n.unit = text[:front]
			} else if back = currencySize(text, bytes.HasSuffix, last); back > 0 {
				n.unit = text[len(text)-back:]
			}
		}
		if front+back == 0 {
			break
		}
		text = text[front : len(text)-back]
	}
	return text, negative
}

func isMinus(r rune) bool { return r == '-' || r == '−' || r == '–' }

// currencySize returns the length of the currency at one end of text, or 0.
func currencySize(text []byte, has func(text, word []byte) bool, end rune) int {
	for _, word := range currencyWords {
		if has(text, word) {
			return len(word)
		}
	}
	if unicode.Is(unicode.Sc, end) {
		return utf8.RuneLen(end)
	}
	return 0
}

// parseBody reads digits, perhaps in groups, then decimals and an exponent.
func (n *number) parseBody(text []byte, mark Mark) (ok bool) {
	plain, rest, separator := appendWhole(make([]byte, 0, 64), text, mark)
	whole, punctuation := len(plain), 0
	if separator == '.' || separator == ',' {
		punctuation = len(text) - len(rest) - whole
	}
	leadingZero := whole > 1 && plain[0] == '0'
	n.ambiguous = punctuation == 1 && len(rest) == 0
	n.marked = punctuation > 0
	// An IPv4 address can look like billions.
	n.code = n.code || leadingZero || separator == '.' && punctuation == 3 && len(rest) == 0
	if len(rest) > 0 && rest[0] == byte(mark) {
		decimals := digitRun(rest[1:])
		if decimals == 0 {
			return false
		}
		n.marked = true
		n.ambiguous = separator == 0 && decimals == 3 && len(rest) == 4 && whole >= 1 && whole <= 3 && plain[0] != '0'
		plain, rest = append(append(plain, '.'), rest[1:1+decimals]...), rest[1+decimals:]
	} else if len(bytes.TrimLeft(plain, "0")) > value.MaxDigits {
		return false
	}
	if len(rest) > 0 {
		if rest[0]|0x20 != 'e' || len(rest) == 1 || separator != 0 {
			return false
		}
		n.code = n.code || !n.marked && isDigit(rest[1])
	}
	n.Number, ok = value.ParseNumber(append(plain, rest...))
	return ok
}

// appendWhole appends the digits before the decimals. They may be in groups of
// three, or in the Indian way: 12,34,567.
func appendWhole(digits, text []byte, mark Mark) (_, rest []byte, separator rune) {
	first := digitRun(text)
	digits, rest = append(digits, text[:first]...), text[first:]
	separator, size := utf8.DecodeRune(rest)
	switch separator {
	case '.', ',', '\'', '’', ' ', '\u00a0', '\u2009', '\u202f':
		if separator == rune(mark) || first == 0 || first > 3 || text[0] == '0' {
			return digits, rest, 0
		}
	default:
		return digits, rest, 0
	}
	var twos, threes int
	for next := separator; next == separator; next, _ = utf8.DecodeRune(rest) {
		group := digitRun(rest[size:])
		switch {
		case group == 3:
			threes++
		case group == 2 && separator == ',' && threes == 0 && first <= 2:
			twos++
		default:
			return nil, text, 0
		}
		digits, rest = append(digits, rest[size:size+group]...), rest[size+group:]
	}
	if twos > 0 && threes != 1 {
		return nil, text, 0
	}
	return digits, rest, separator
}

// Product multiplies exactly, as far as 18 significant digits go.
func Product(a, b value.Number) (_ value.Number, fits bool) {
	magnitude := func(n int64) uint64 { return uint64(max(n, -n)) }
	product := value.Number{Mantissa: a.Mantissa * b.Mantissa, Scale: a.Scale + b.Scale}
	if high, low := bits.Mul64(magnitude(a.Mantissa), magnitude(b.Mantissa)); high == 0 && low <= value.MaxMantissa {
		return product, product.Check() == nil
	}
	wide := new(big.Int).Mul(big.NewInt(a.Mantissa), big.NewInt(b.Mantissa))
	return value.ParseNumber(fmt.Sprintf("%ve%d", wide, -product.Scale))
}
