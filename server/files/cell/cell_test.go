package cell

import (
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/throngdb/throng/engine/value"
)

// readColumn surveys and reads cells, which "|" separates. It returns their
// values likewise, or the kind if that is text, or "?" if the user must say more.
func readColumn(s Survey, cells string, presumePoint bool) string {
	for text := range strings.SplitSeq(cells, "|") {
		s.See([]byte(text), Untyped, &Place{})
	}
	verdict := s.Conclude(presumePoint)
	for _, remark := range verdict.Remarks {
		if remark.Trait >= AmbiguousNumber {
			return "?"
		} else if verdict.Kind == Text {
			return "text for " + remark.Text
		}
	}
	if verdict.Kind == Text || verdict.Kind == Unknown {
		return verdict.Kind.String()
	}
	var values []string
	for text := range strings.SplitSeq(cells, "|") {
		var v Value
		switch err := verdict.Read(&v, []byte(text), Untyped); {
		case err != nil:
			values = append(values, "!")
		case v.Missing:
			values = append(values, "")
		case verdict.Kind == Date:
			values = append(values, v.Time.String())
		default:
			values = append(values, v.Number.String())
		}
	}
	return strings.Join(values, "|")
}

func checkColumns(t *testing.T, s Survey, cases map[string]string) {
	t.Helper()
	for cells, want := range cases {
		if got := readColumn(s, cells, false); got != want {
			t.Errorf("%q gave %q, want %q", cells, got, want)
		}
	}
}

func TestSheetErrorsHaveNoSayInTheKind(t *testing.T) {
	checkColumns(t, Survey{}, map[string]string{
		"5|#DIV/0!|#N/A|#VALUE!|#REF!|#NAME?|###": "5|!||!|!|!|!",
		"5|#WERT!|#¡DIV/0!|#ЗНАЧ!|#NV|Err:502":    "5|!|!|!|!|!",
		"2026-03-14|#NUM!|#NUM!":                  "2026-03-14|!|!",
		"#REF!":                                   "empty",
		"a|b|#N/A":                                "text for #N/A",
		"#WOW!|#1|#":                              "text",
	})
}

func TestNumbers(t *testing.T) {
	checkColumns(t, Survey{}, map[string]string{
		"1|-2.50|NULL||n/a|0.5|.5":    "1|-2.50||||0.5|0.5",
		"1.234,50|99,9|1.234":         "1234.50|99.9|1234",
		"1,234|1,234,567|12,34,567.5": "1234|1234567|1234567.5",
		"1 234,5|1\u202f234|1'234":    "1234.5|1234|1234",
		"$1,200.00|-$5|$-5|($5.5)":    "1200.00|-5|-5|-5.5",
		"１２．５|３":                      "12.5|3",
		"5-|−5|(5)|12,50 €":           "-5|-5|-5|12.50",
		"12%|0.5 %|0.3":               "0.12|0.005|0.3",
		"1.5e3|1e-05|0.125|1234.567":  "15e2|0.00001|0.125|1234.567",
		"999999999999999999":          "999999999999999999",
		"0.12345678901234567891":      "0.123456789012345679",

		"1.234|2.345|7": "?", "1,234": "?", "$1.234|$2": "?", "1,234|1.234": "?",

		"1|2|007": "text for 007", "1|2|+49": "text for +49", "1|2|12E4": "text for 12E4", "1|2|?": "text for ?",
		"1|2|1234567890123456789": "text for 1234567890123456789", "1.5|2.5|1,5": "text for 1,5", "$1|$2|€3": "text for €3",
		"192.168.100.200": "text", "1,2,3": "text", "1-2": "text", "--5": "text", "5.": "text", "$": "text", "12 34": "text",
		"NULL|": "empty", "NA": "text for NA",
	})
	checkColumns(t, Survey{Mark: Comma}, map[string]string{"1.234|1,234": "1234|1.234", "1.5|2": "text for 1.5"})
	checkColumns(t, Survey{Want: Number}, map[string]string{"007|+5|x|1234567890123456789": "7|5|!|!", "$1|€2": "1|!"})
	checkColumns(t, Survey{Want: Number, Strict: true}, map[string]string{"12345|01234": "12345|!"})
	if got := readColumn(Survey{}, "1.234", true) + " " + readColumn(Survey{}, "1,234", true); got != "1.234 ?" {
		t.Errorf("presuming a point gave %q", got)
	}
}

func TestTimes(t *testing.T) {
	for want, spellings := range map[string]string{
		"2026-03-14": "2026-03-14|2026/3/14|14.03.2026|14/3/26|14-MAR-26|14 March 2026|March 14th, 2026|Sat, 14 Mar 2026|" +
			"Mar. 14, 2026|14Mar2026|2026年3月14日|20260314|20260314.0|2026-Mar-14",
		"2026-03-14 21:05:00": "2026-03-14 21:05|2026-03-14T21:05:00.999|3/14/2026 9:05 PM|3/14/26, 9:05:00\u202fpm|20260314T210500|" +
			"20260314210500|20260314 2105|14.03.2026 21.05|Sat Mar 14 21:05:00 2026|March 14, 2026 at 9:05 p.m.",
		"2026-03-14 00:30:00": "2026-03-14 12:30 AM",
		"2026-03-14T21:05:00Z": "2026-03-14T21:05Z|2026-03-14 22:05:00+01|2026-03-15T02:35:00+05:30|2026-03-14 21:05:00 UTC|" +
			"2026-03-14 13:05:00 -0800 PST|Sat Mar 14 2026 22:05:00 GMT+0100 (Central European Standard Time)|14/Mar/2026:21:05:00 +0000|" +
			"Sat Mar 14 17:05:00 EDT 2026|1773522300|1773522300.5|1773522300123",
		"!": "2026-02-30|2026-03-14 25:00|2026-03-14 9|2026-03-14 13:00 PM|2026-03-14 21:05 IST|13/13/2026|March 2026|45000|" +
			"2026-03-14x|14/3-2026|0000-00-00|2026-03-14T21:05+25:00|Mar 14 21:05",
	} {
		for text := range strings.SplitSeq(spellings, "|") {
			checkColumns(t, Survey{Want: Date}, map[string]string{text: want})
		}
	}
	checkColumns(t, Survey{}, map[string]string{
		"4/9/2012|13/9/2012": "2012-09-04|2012-09-13", "4/9/2012|9/13/2012": "2012-04-09|2012-09-13", "4/4/2012": "2012-04-04",
		"13/9/65|NaT": "1965-09-13|", "4/9/2012|8/3/2014": "?", "26-03-01": "?", "19970101": "19970101", "1.2.10": "text",
		"13/9/2012|14/9/2012|9/13/2012": "text for 9/13/2012", "2012-09-13|2012-09-14|never": "text for never",
	})
	checkColumns(t, Survey{Order: YMD}, map[string]string{"26-03-01": "2026-03-01"})
	checkColumns(t, Survey{Want: Date, Order: MDY}, map[string]string{"4/9/2012|13/9/2012": "2012-04-09|!"})
	checkColumns(t, Survey{Want: Rank}, map[string]string{
		"3|10": "3|10", "9:05|1 pm": "32700000000|46800000000", "1773522300|1773522300250": "1773522300000000|1773522300250000",
	})
}

func TestTimesAgreeWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	layouts := []string{time.RFC3339Nano, time.RFC1123Z, time.RubyDate, "January 2, 2006 3:04:05 PM -07:00", "2.1.2006 15:04:05-0700"}
	for range 20000 {
		want := time.Unix(random.Int64N(2e11)-6e10, random.Int64N(1e9)).In(time.FixedZone("", (random.IntN(97)-48)*900))
		text := want.Format(layouts[random.IntN(len(layouts))])
		var m moment
		if !m.parse([]byte(text), DMY) || m.Time != (value.Time{Seconds: want.Unix(), Form: value.Instant}) {
			t.Fatalf("%q gave %+v", text, m)
		}
	}
}

func TestProductIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		a := value.Number{Mantissa: random.Int64N(2e9) - 1e9, Scale: random.Int32N(9)}
		b := value.Number{Mantissa: random.Int64N(2e9) - 1e9, Scale: random.Int32N(9)}
		want := new(big.Rat).Mul(a.Rat(), b.Rat())
		if random.IntN(2) == 0 { // Zeros that overflow can be dropped.
			b.Mantissa, b.Scale = b.Mantissa*1e8, b.Scale+8
		}
		if got, fits := Product(a, b); !fits || got.Rat().Cmp(want) != 0 {
			t.Fatalf("%v times %v gave %v", a, b, got)
		}
	}
}

func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"-29.85", "1.234,50", "($1,200.00)", "12 %", "1.5e-3", "12,34,567", "007"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var point, comma number
		byPoint, byComma := point.parse([]byte(text), Point), comma.parse([]byte(text), Comma)
		if plain, ok := value.ParseNumber(text); ok && byPoint && plain != point.Number {
			t.Errorf("%q is %v, but %v to the engine", text, point.Number, plain)
		}
		if byPoint && byComma && point.Compare(comma.Number) != 0 && (!point.ambiguous || !comma.ambiguous) {
			t.Errorf("%q is both %v and %v, but not ambiguous", text, point.Number, comma.Number)
		}
	})
}

func FuzzTime(f *testing.F) {
	for _, seed := range []string{"2026-03-14T21:05:00.5+01:00", "3/4/26 9:05 PM", "Sat Mar 14 17:05:00 EDT 2026", "20260314210500", "1773522300123"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var first, second, again moment
		dayFirst, monthFirst := first.parse([]byte(text), DMY), second.parse([]byte(text), MDY)
		if (dayFirst != monthFirst || dayFirst && first.Time != second.Time) && !first.ordered {
			t.Errorf("%q depends on the order, but does not say so", text)
		}
		if dayFirst && (!again.parse([]byte(first.String()), DMY) || again.Time != first.Time) {
			t.Errorf("%q gave %v, which does not read back", text, first.Time)
		}
	})
}
