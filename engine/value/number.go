// Package value defines the values that attributes and events hold, and what it
// means to compare them.
package value

import (
	"cmp"
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// Number is Mantissa / 10^Scale, exactly. It remembers how many decimals it was
// written with, so 29.80 comes back as 29.80.
type Number struct {
	Mantissa int64
	Scale    int32
}

const (
	// MaxDigits is how many significant digits a number keeps.
	MaxDigits = 18
	// MaxMantissa is the largest number with that many.
	MaxMantissa = 999_999_999_999_999_999
	// MaxScale bounds the scale either way. It covers every float64.
	MaxScale = 400
)

// ParseNumber reads an optional sign, digits with an optional point, and an
// optional exponent. Digits past the first 18 significant ones are rounded off.
func ParseNumber[T string | []byte](text T) (n Number, ok bool) {
	i, negative := 0, len(text) > 0 && text[0] == '-'
	if negative || len(text) > 0 && text[0] == '+' {
		i++
	}
	var point, full, roundUp bool
	scale := 0
	for ; i < len(text); i++ {
		digit := text[i] - '0'
		if text[i] == '.' && !point {
			point = true
			continue
		} else if digit > 9 {
			break
		}
		if ok = true; point {
			scale++
		}
		if n.Mantissa <= MaxMantissa/10 {
			n.Mantissa = n.Mantissa*10 + int64(digit)
		} else if scale--; !full {
			full, roundUp = true, digit >= 5
		}
	}
	if i < len(text) {
		exponent, err := strconv.ParseInt(string(text[i+1:]), 10, 32)
		ok, scale = ok && err == nil && text[i]|0x20 == 'e', scale-int(exponent)
	}
	if roundUp {
		if n.Mantissa++; n.Mantissa > MaxMantissa {
			n.Mantissa, scale = n.Mantissa/10, scale-1
		}
	}
	if negative {
		n.Mantissa = -n.Mantissa
	}
	if !ok || scale < -MaxScale || scale > MaxScale {
		return Number{}, false
	}
	n.Scale = int32(scale)
	return n, true
}

// Check refuses a number that ParseNumber could not have returned.
func (n Number) Check() error {
	if n.Mantissa < -MaxMantissa || n.Mantissa > MaxMantissa || n.Scale < -MaxScale || n.Scale > MaxScale {
		return fmt.Errorf("the number %de%d is out of range: it may have %d digits and an exponent up to %d",
			n.Mantissa, -int64(n.Scale), MaxDigits, MaxScale)
	}
	return nil
}

// String writes the number with the decimals that it has.
func (n Number) String() string {
	sign, digits := "", strconv.FormatInt(n.Mantissa, 10)
	switch scale := int(n.Scale); {
	case scale == 0:
		return digits
	case scale < 0 || scale > 30:
		return digits + "e" + strconv.Itoa(-scale)
	case n.Mantissa < 0:
		sign, digits = "-", digits[1:]
	}
	digits = strings.Repeat("0", max(0, int(n.Scale)+1-len(digits))) + digits
	point := len(digits) - int(n.Scale)
	return sign + digits[:point] + "." + digits[point:]
}

// Rat returns the exact value.
func (n Number) Rat() *big.Rat {
	return new(big.Rat).Mul(big.NewRat(n.Mantissa, 1), Power(-int(n.Scale)))
}

// Power returns 10 to the given power.
func Power(exponent int) *big.Rat {
	if exponent < 0 {
		p := Power(-exponent)
		return p.Inv(p)
	}
	return new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(exponent)), nil))
}

// Compare returns -1, 0 or 1 as n is below, equal to or above other.
func (n Number) Compare(other Number) int {
	if n.Scale < other.Scale {
		return -other.Compare(n)
	}
	scaled, fits := other.Rescale(n.Scale)
	if !fits {
		return cmp.Compare(0, other.Mantissa)
	}
	return cmp.Compare(n.Mantissa, scaled.Mantissa)
}

// Rescale returns n with that many decimals, rounding halves away from zero,
// unless it would then have too many digits.
func (n Number) Rescale(scale int32) (_ Number, fits bool) {
	for ; n.Scale < scale; n.Scale++ {
		if n.Mantissa > MaxMantissa/10 || n.Mantissa < -MaxMantissa/10 {
			return Number{}, false
		}
		n.Mantissa *= 10
	}
	var dropped int64
	for ; n.Scale > scale; n.Scale-- {
		n.Mantissa, dropped = n.Mantissa/10, n.Mantissa%10
	}
	n.Mantissa += dropped / 5
	return n, true
}

// Trim returns n without the zeros that end its decimals.
func (n Number) Trim() Number {
	for n.Scale > 0 && n.Mantissa%10 == 0 {
		n.Mantissa, n.Scale = n.Mantissa/10, n.Scale-1
	}
	return n
}
