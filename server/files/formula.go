package files

import "strings"

// NeedsGuard reports whether a CSV cell must get a leading apostrophe, because
// a spreadsheet would run it as a formula. Text that already looks guarded gets
// another, so that Unguard always gives back what was written.
func NeedsGuard(text string) bool {
	return startsFormula(text) && !isSignedNumber(text)
}

// Unguard removes the apostrophe that was put before a formula.
func Unguard(cell []byte) []byte {
	if len(cell) > 1 && cell[0] == '\'' && startsFormula(cell) {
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
	if text[0] != '+' && text[0] != '-' {
		return false
	}
	whole, fraction, _ := strings.Cut(text[1:], ".")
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
