package xlsx

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/throngdb/throng/server/files"
)

// style is what a number format says of a value. Rounding, grouping and units do
// not count, but padding with zeros and a phone number's plus do: 00042 is the ID
// that its author sees.
type style struct {
	kind   styleKind
	padded []padding
}

type styleKind uint8

const (
	numberStyle styleKind = iota
	dateStyle
	clockStyle
	lengthStyle // of time, whose hours go on past 24
	truthStyle  // in which LibreOffice saves a formula's TRUE as 1
)

// calendar says how a workbook numbers days.
type calendar uint8

const (
	from1900 calendar = iota // with a 29 February 1900, and no days before that year
	from1904
	libreOffice // as from1900 since March 1900, but true to the calendar before it
)

func builtInStyle(id int) style {
	switch {
	case id == 46:
		return style{kind: lengthStyle}
	case id >= 14 && id <= 17, id == 22, id >= 27 && id <= 31, id == 36, id >= 50 && id <= 58:
		return style{kind: dateStyle}
	case id >= 18 && id <= 21, id >= 32 && id <= 35, id >= 45 && id <= 47:
		return style{kind: clockStyle}
	}
	return style{}
}

var (
	elapsed = regexp.MustCompile(`(?i)\[(h+|m+|s+)\]`)
	// inert matches the parts of a format that say nothing of the kind of value.
	inert = regexp.MustCompile(`(?i)"[^"]*"|\[[^\]]*\]|[\\_*].|general|e[-+]`)
	// truthWords matches "TRUE";"TRUE";"FALSE" in any language.
	truthWords = regexp.MustCompile(`^(?:\[\$[^\]]*\])?"(\p{Lu}+)";"(\p{Lu}+)";"\p{Lu}+"$`)
)

func parseStyle(code string) style {
	if words := truthWords.FindStringSubmatch(code); words != nil && words[1] == words[2] {
		return style{kind: truthStyle}
	}
	switch letters := strings.ToLower(inert.ReplaceAllString(code, "")); {
	case elapsed.MatchString(code):
		return style{kind: lengthStyle}
	case strings.ContainsAny(letters, "0#?") && !strings.Contains(letters, "s.0"):
		return style{padded: parsePadding(code)}
	case strings.ContainsAny(letters, "yd"):
		return style{kind: dateStyle}
	case strings.ContainsAny(letters, "hs"):
		return style{kind: clockStyle}
	case strings.Contains(letters, "m"):
		return style{kind: dateStyle}
	case strings.Contains(code, "General"):
		return style{padded: parsePadding(strings.ReplaceAll(code, "General", "0"))}
	}
	return style{}
}

// keptDigits is how many digits of a number a spreadsheet keeps.
const keptDigits = 15

// appendNumber appends a stored number, and reports whether it is still one.
func (s style) appendNumber(text, stored []byte, days calendar) (_ []byte, isNumber bool) {
	number, err := strconv.ParseFloat(string(stored), 64)
	switch {
	case err != nil:
		return append(text, stored...), false
	case s.kind == truthStyle:
		return appendTruth(text, number != 0), false
	case s.kind != numberStyle && number >= 0 && number < lastSerial,
		s.kind == dateStyle && days == libreOffice && number >= firstSerial && number < 0:
		return s.appendTime(text, number, days), false
	case math.Abs(number) >= 1e15:
		// Zeros after the kept digits may stand for others. An exponent shows that.
		if digits := bytes.TrimPrefix(stored, []byte("-")); !files.Digits(digits) || math.Abs(number) >= 1<<53 || digits[keptDigits] == '0' {
			return strconv.AppendFloat(text, number, 'E', -1, 64), true
		}
	case len(stored) > keptDigits:
		number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'E', keptDigits-1, 64), 64)
	}
	if padded, ok := appendPadded(text, s.padded, number); ok {
		return padded, false
	}
	return strconv.AppendFloat(text, number, 'f', -1, 64), true
}

func appendTruth(text []byte, truth bool) []byte {
	if truth {
		return append(text, "TRUE"...)
	}
	return append(text, "FALSE"...)
}

// firstSerial is 1583-01-01, in the first whole Gregorian year, and lastSerial the day after 9999-12-31.
const firstSerial, lastSerial = -115780, 2958466

// appendTime appends a number of days.
func (s style) appendTime(text []byte, serial float64, days calendar) []byte {
	const day = 24 * 60 * 60
	seconds := int64(math.Round(serial * day))
	// A format may show only the clock of a value that has a date as well.
	if s.kind == lengthStyle || s.kind == clockStyle && serial < 366 {
		return fmt.Appendf(text, "%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
	}
	zero := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if days == from1904 {
		zero = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	} else if days == from1900 && serial < 60 {
		seconds += day
	}
	return withoutMidnight(time.Unix(zero.Unix()+seconds, 0).UTC().AppendFormat(text, "2006-01-02T15:04:05"))
}

func withoutMidnight(text []byte) []byte { return bytes.TrimSuffix(text, []byte("T00:00:00")) }
