package xlsx

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// padding is a section of a number format, such as 000-00-0000.
type padding struct {
	below float64 // it is for the numbers under this
	// around has the text before each place for a digit, and then after the last.
	around []string
	least  int // digits, with zeros in front
	// prefixed is set if it starts like a phone number, with a plus or fixed digits.
	prefixed bool
}

var (
	formatPart = regexp.MustCompile(`(?s)"[^"]*"|\[[^\]]*\]|[\\_*].|.`)
	upperBound = regexp.MustCompile(`^\[<(=?)(\d+)\]$`)
	dialPrefix = regexp.MustCompile(`^[ (]*[+\d]`)
	// minusSection shows that a plus is a sign, as in +0;-0.
	minusSection = regexp.MustCompile(`;(\[[^\]]*\])*["\\]?[-−–(]`)
)

// parsePadding returns the sections for whole numbers from zero up, as far as
// they hold nothing but digits and fixed text.
func parsePadding(code string) (sections []padding) {
	p := padding{below: math.Inf(1), around: []string{""}}
	for _, part := range append(formatPart.FindAllString(code, -1), ";") {
		switch bound, last := upperBound.FindStringSubmatch(part), &p.around[len(p.around)-1]; {
		case part == ";":
			p.prefixed = len(p.around) > 1 && dialPrefix.MatchString(p.around[0]) && !minusSection.MatchString(code)
			if sections = append(sections, p); math.IsInf(p.below, 1) {
				return sections
			}
			p = padding{below: math.Inf(1), around: []string{""}}
		case part == "0" || part == "#":
			if p.around = append(p.around, ""); part == "0" || p.least > 0 {
				p.least++
			}
		case bound != nil:
			p.below, _ = strconv.ParseFloat(bound[2], 64) // Too many digits give no bound.
			p.below += float64(len(bound[1]))
		case len(part) == 1 && strings.ContainsAny(part, ".,%/?@Ee"), strings.HasPrefix(part, "[>"), strings.HasPrefix(part, "[="):
			return sections
		case part[0] == '"':
			*last += strings.Trim(part, `"`)
		case part[0] == '\\':
			*last += part[1:]
		case !strings.ContainsAny(part[:1], "[_*"): // colours and spacing
			*last += part
		}
	}
	return sections
}

// appendPadded appends a number as its section shows it, if that pads with zeros or
// has a prefix.
func appendPadded(text []byte, sections []padding, number float64) (_ []byte, ok bool) {
	for _, p := range sections {
		if number >= p.below {
			continue
		}
		if p.least < 2 && !p.prefixed || number < 0 || number != math.Trunc(number) {
			break
		}
		digits := strconv.FormatFloat(number, 'f', 0, 64)
		digits = strings.Repeat("0", max(0, p.least-len(digits))) + digits
		for i, fixed := range p.around {
			// The first place takes all the digits that the others leave.
			n := max(0, len(digits)-max(0, len(p.around)-2-i))
			text, digits = append(append(text, fixed...), digits[:n]...), digits[n:]
		}
		return text, true
	}
	return text, false
}
