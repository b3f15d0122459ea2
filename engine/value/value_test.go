package value

import (
	"math/big"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

var numberSyntax = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

// FuzzNumber holds parsing, printing, comparing and rounding against math/big.
func FuzzNumber(f *testing.F) {
	seeds := []string{"0", "-0.0", "+7", "29.80", "29.8", "-.5", "5.", "1e3", "-1.5E-300", "0e400", "1e401", "999999999999999999",
		"9999999999999999995", "-0.12345678901234567849", "0.000000000000000000001", "", "-", ".", "1e", "e1", "1.2.3", "1_0", "0x1", "1 ", "1e+-2"}
	for i, a := range seeds {
		for _, b := range seeds {
			f.Add(a, b, uint8(i))
		}
	}
	f.Fuzz(func(t *testing.T, text, otherText string, decimals uint8) {
		n, ok := ParseNumber(text)
		if valid := numberSyntax.MatchString(text); ok && !valid || !ok && valid && len(text) < MaxScale && !strings.ContainsAny(text, "eE") {
			t.Fatalf("%q is a number: %v", text, ok)
		}
		exact, _ := new(big.Rat).SetString(text)
		if !ok || exact == nil {
			return
		}
		off := new(big.Rat).Sub(n.Rat(), exact)
		if off.Abs(off).Add(off, off).Cmp(Power(-int(n.Scale))) > 0 || off.Sign() != 0 && max(n.Mantissa, -n.Mantissa) <= MaxMantissa/10 || n.Check() != nil {
			t.Fatalf("%q reads as %v", text, n)
		}
		if again, _ := ParseNumber([]byte(n.String())); again != n || n.Trim().Compare(n) != 0 {
			t.Fatalf("%v comes back as %v, and trimmed is %v", n, again, n.Trim())
		}
		if other, _ := ParseNumber(otherText); n.Compare(other) != n.Rat().Cmp(other.Rat()) {
			t.Fatalf("%v compares with %v as %d", n, other, n.Compare(other))
		}
		want, _ := new(big.Rat).SetString(n.Rat().FloatString(int(decimals)))
		wantFits := new(big.Rat).Abs(want).Cmp(Power(MaxDigits-int(decimals))) < 0
		if got, fits := n.Rescale(int32(decimals)); fits != wantFits || fits && got.Rat().Cmp(want) != 0 {
			t.Fatalf("%v with %d decimals is %v, %v", n, decimals, got, fits)
		}
	})
}

func checkLike(t *testing.T, pattern string, texts ...string) {
	regular := regexp.MustCompile("(?s)^" + likeParts.ReplaceAllStringFunc(Fold(pattern), func(part string) string {
		if wildcard, ok := map[string]string{"%": ".*", "_": "."}[part]; ok {
			return wildcard
		}
		_, size := utf8.DecodeLastRuneInString(part)
		return regexp.QuoteMeta(part[len(part)-size:])
	}) + "$")
	like := Like(pattern)
	for _, text := range texts {
		if got := like.Match(text); got != regular.MatchString(Fold(text)) || got && !strings.HasPrefix(Fold(text), like.Prefix()) {
			t.Fatalf("%q LIKE %q is %v, with the prefix %q", text, pattern, got, like.Prefix())
		}
	}
}

var likeParts = regexp.MustCompile(`(?s)\\[%_\\]|.`)

// words returns every word of up to n letters.
func words(n int, letters ...string) []string {
	all := []string{""}
	for i := 0; utf8.RuneCountInString(all[i]) < n; i++ {
		for _, letter := range letters {
			all = append(all, all[i]+letter)
		}
	}
	return all
}

func TestLikeAgreesWithRegexp(t *testing.T) {
	texts := append(words(4, "A", "é"), words(2, "%", "_", `\`, "a")...)
	for _, pattern := range append(words(5, "a", "É", "%", "_"), words(3, "a", "%", "_", `\`)...) {
		checkLike(t, pattern, texts...)
	}
}

func FuzzLike(f *testing.F) {
	f.Add(`%E\%_ß%`, "1e%\nSS")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		if utf8.ValidString(pattern) && utf8.ValidString(text) && len(pattern) < 1000 {
			checkLike(t, pattern, text)
		}
	})
}

func TestFoldIgnoresTheCaseAndFormOfEveryLetter(t *testing.T) {
	for r := range rune(0x20000) {
		text := string(r)
		other, decomposed := string(unicode.SimpleFold(r)), norm.NFKD.String(text)
		if other == text && decomposed == text {
			continue
		}
		if folded := Fold(text); folded != Fold(other) || folded != Fold(decomposed) || folded != Fold(folded) {
			t.Fatalf("%U folds to %+q, but %+q to %+q", r, folded, other, Fold(other))
		}
	}
}

func TestFoldJoinsTheCasesOfTheDottedI(t *testing.T) {
	if upper, lower := Fold("İZMİR"), Fold("izmir"); upper != lower {
		t.Errorf("%+q is not %+q", upper, lower)
	}
}

func TestCompatibleFormsMatchButAreNoWildcards(t *testing.T) {
	if Fold("New\u00a0York") != Fold("ｎｅｗ york") {
		t.Error("a no-break space or a full-width letter does not match its plain form")
	}
	if like := Like("５％%"); !like.Match("5% off") || like.Match("50 off") {
		t.Error("a full-width percent sign does not stand for itself")
	}
}

func TestTimesComeBackInOneSpelling(t *testing.T) {
	for text, want := range map[string]string{
		"1969-12-31": "1969-12-31", "0001-01-01 00:00": "0001-01-01 00:00:00", "2026-09-12T18:30:05.9": "2026-09-12 18:30:05",
		"2026-09-12 01:30+02:00": "2026-09-11T23:30:00Z", "2026-02-29": "", "2026-09-12 24:00": "", "12.09.2026": "",
	} {
		if got, ok := ParseTime(text); ok != (want != "") || ok && got.String() != want {
			t.Errorf("%q reads as %v, %v", text, got, ok)
		}
	}
}
