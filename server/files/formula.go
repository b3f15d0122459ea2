package files

import "strings"

// NeedsGuard reports whether a CSV cell must get a leading apostrophe, because
// a spreadsheet would run it as a formula. Text that already looks guarded gets
// another, so that Unguard always gives back what was written.
func NeedsGuard(text string) bool {
	return startsFormula(text) && !isSignedNumber(text) || isMarkedNumber(text)
}

// Unguard removes the apostrophe that was put before a formula, or before a
// number to keep it as text, as Shopify and Mailchimp do.
func Unguard(cell []byte) []byte {
	if len(cell) > 1 && cell[0] == '\'' && (startsFormula(cell) || isMarkedNumber(string(cell))) {
		return cell[1:]
	}
	return cell
}

func startsFormula[T string | []byte](text T) bool {
	for i := range len(text) {
		if c := text[i]; c != '\'' && c != ' ' {
			return strings.IndexByte("=+-@\t\r", c) >= 0
		}
	}
	return false
}

func isSignedNumber(text string) bool {
	return (text[0] == '+' || text[0] == '-') && isNumber(text[1:])
}

func isMarkedNumber(text string) bool {
	return strings.HasPrefix(text, "'") && isNumber(strings.TrimLeft(text, "'"))
}

func isNumber(text string) bool {
	whole, fraction, _ := strings.Cut(text, ".")
	return Digits(whole) && (fraction == "" || Digits(fraction))
}

// Digits reports whether text is one or more ASCII digits.
func Digits[T string | []byte](text T) bool {
	for i := range len(text) {
		if text[i]-'0' > 9 {
			return false
		}
	}
	return len(text) > 0
}
