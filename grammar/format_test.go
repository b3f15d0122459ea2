package grammar

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/throngdb/throng/grammar/internal/parser"
)

// clearOffsets zeroes every Pos that v reaches.
func clearOffsets(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Int && v.Type() == reflect.TypeFor[Pos]():
		v.SetInt(0)
	case kind == reflect.Pointer, kind == reflect.Interface:
		clearOffsets(v.Elem())
	case kind == reflect.Slice:
		for i := range v.Len() {
			clearOffsets(v.Index(i))
		}
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			clearOffsets(field)
		}
	}
}

func checkRoundTrip(t *testing.T, tree Expr) {
	t.Helper()
	text := Format(tree)
	again := mustParse(t, text)
	clearOffsets(reflect.ValueOf(tree))
	clearOffsets(reflect.ValueOf(again))
	if !reflect.DeepEqual(tree, again) {
		t.Fatalf("%q parses to another tree, printed as %q", text, Format(again))
	}
}

// trees makes random syntax trees.
type trees struct{ *rand.Rand }

func pick[T any](g trees, choices ...T) T { return choices[g.IntN(len(choices))] }

func several[T any](g trees, least int, item func() T) []T {
	items := make([]T, least+g.IntN(3))
	for i := range items {
		items[i] = item()
	}
	return items
}

func (g trees) text() string {
	return strings.Join(several(g, 1, func() string {
		return pick(g, "a", "e", "5", "-", ".", "+", "and", "NOT", "in", "last", "count", "days", "km",
			"2026-09-12", "会", "\u0301", " ", "`", "'", `"`, "#", "\n", "(", "*", "\\")
	}), "")
}

func (g trees) name() *Name { return &Name{Text: g.text()} }
func (g trees) flip() bool  { return g.IntN(2) == 0 }
func (g trees) op() Op      { return pick(g, Eq, Ne, Lt, Le, Gt, Ge) }

func (g trees) date() Date {
	return pick(g, Date{Days: g.IntN(60_000) - 30_000}, Date{Relative: true, Days: -g.IntN(9)})
}

func (g trees) number() Literal {
	return Literal{Kind: NumberLiteral, Text: pick(g, "0", "-5", "+1.50", "007", ".5", "5.", "1e-400")}
}

func (g trees) literal() Literal {
	return pick(g, g.number(), Literal{Kind: TextLiteral, Text: g.text()},
		Literal{Kind: DateLiteral, Date: g.date()}, Literal{Kind: BoolLiteral, Text: "true"})
}

func (g trees) openWindow() Window {
	return pick(g, Window{Kind: pick(g, InLast, InNext), Days: 1 + g.IntN(9)},
		Window{Kind: pick(g, On, Since, Before), Date: g.date()})
}

func (g trees) window() Window {
	return pick(g, g.openWindow(), Window{Kind: Range, Date: g.date(), End: g.date()})
}

func (g trees) comparison(subject Subject, value func() Literal) Expr {
	return pick[Expr](g, &Compare{0, subject, g.op(), value()},
		&Between{0, subject, g.flip(), value(), value()}, &In{0, subject, g.flip(), several(g, 1, value)})
}

func (g trees) condition() Expr {
	measure := pick[Subject](g, &Bucket{0, g.text()}, &Aggregate{0, CurrentStreak, g.name(), nil},
		&Aggregate{0, pick(g, Count, Days, Sum, Streak), g.name(), pick(g, nil, new(g.window()))})
	return pick[Expr](g, g.name(), &All{}, &Users{0, several(g, 1, g.text)}, &Segment{0, g.text()},
		&AnyTag{0, g.text()}, &EveryTag{0, g.text()},
		g.comparison(g.name(), g.literal), g.comparison(measure, g.number),
		&Like{0, g.name(), g.flip(), g.text()}, &IsNull{0, g.name(), g.flip()},
		&Within{0, g.name(), g.flip(), g.openWindow()}, &Anniversary{0, g.name(), g.flip(), g.window()},
		&LastOrder{0, g.name(), g.op(), g.name()}, &LastDate{0, g.name(), g.op(), g.date()},
		&Near{0, g.name(), g.number(), g.number(), g.number(), pick(g, Meters, Kilometers, Miles)})
}

func (g trees) expr(depth int) Expr {
	if depth == 0 {
		return g.condition()
	}
	terms := several(g, 2, func() Expr { return g.expr(g.IntN(depth)) })
	return pick[Expr](g, &Not{0, terms[0]}, &And{0, terms}, &Or{0, terms}, &Xor{0, terms},
		&Threshold{0, g.flip(), g.IntN(4), append([]Expr{&Pattern{0, g.text()}}, terms...)})
}

func TestRandomTreesRoundTrip(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel() // parsers share ANTLR's prediction cache
			g := trees{rand.New(rand.NewPCG(seed, 0))}
			for range 500 {
				checkRoundTrip(t, g.expr(g.IntN(5)))
			}
		})
	}
}

// A keyword added to the grammar must stay usable as a bare name.
func TestOnlyFourWordsAreReserved(t *testing.T) {
	for _, literal := range parser.NewThrongLexer(&source{}).LiteralNames {
		word := strings.Trim(literal, "'")
		if !strings.ContainsFunc(word, unicode.IsLetter) {
			continue
		}
		if got := Format(mustParse(t, word)); got != word {
			t.Errorf("%s is printed as %s", word, got)
		}
	}
	for _, word := range []string{"and", "OR", "Xor", "not"} {
		if got := QuoteName(word); got != "`"+word+"`" {
			t.Errorf("QuoteName(%s) = %s", word, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, form := range forms {
		f.Add(form[0])
	}
	for _, m := range mistakes {
		f.Add(strings.Replace(m[0], "‸", "", 1))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if text != "" && utf8.ValidString(text) {
			checkRoundTrip(t, &Name{Text: text})
		}
		tree, err := Parse(text)
		if err == nil {
			checkRoundTrip(t, tree)
			return
		}
		e, ok := errors.AsType[*Error](err)
		if !ok || strings.HasPrefix(e.Message, "expected ,") {
			t.Fatalf("unexplained error: %v", err)
		}
		shown := strings.Replace(e.Error(), "\n", "", 2)
		if !utf8.ValidString(shown) || strings.ContainsFunc(shown, unicode.IsControl) {
			t.Fatalf("unsafe to print: %q", e)
		}
	})
}
