package grammar

import (
	"reflect"
	"strings"
	"testing"
)

func mustParse(t testing.TB, text string) Expr {
	t.Helper()
	e, err := Parse(text)
	if err != nil {
		t.Fatalf("Parse(%q): %v", head(text, 200), err)
	}
	return e
}

// forms pairs an expression with its canonical text, left empty if the same.
var forms = [][2]string{
	{"is_member AND (active_7d OR tag:vip) AND NOT unsubscribed"},
	{"a or b xor c and not d", "a OR b XOR c AND NOT d"},
	{"a | (b ^ (c & (!d)))", "a OR b XOR c AND NOT d"},
	{"((a||b)^c)&&!(d&e)", "((a OR b) XOR c) AND NOT (d AND e)"},
	{"(a AND b) AND c"},
	{"!!((a))", "NOT NOT a"},
	{"in AND all AND count AND day AND last AND on AND null AND km AND true"},
	{"500m OR 30days OR 7d_active OR sign:20260912 OR high-value OR Cafe-Coffee_Shop OR 18-25 OR 1.2.3"},
	{"android OR notes OR 会员 OR हिन्दी OR สมาชิก OR می\u200cخواهم"},
	{"`18` OR `2026-09-12` OR `1e5` OR `and` OR `a b` OR `a``b` OR `c#`"},
	{"`plain`", "plain"},
	{"\ufeffa\u00a0AND\u3000b # why\r\n OR c #", "a AND b OR c"},
	{"ALL( ) AND users(1, 007, \"a7\", '2')", "all() AND users(1, 007, 'a7', 2)"},
	{"any('interest:*') AND all('consent:*') AND @vip AND @`big spenders`"},
	{"atleast(2, a OR b, 'c:*', NOT d) XOR exactly(0, a)"},
	{"age>-5", "age > -5"},
	{"a==+1.50 OR a<>1E-3 OR a<=.5 OR a<12345678901234567890.1", "a = +1.50 OR a != 1E-3 OR a <= .5 OR a < 12345678901234567890.1"},
	{`a = "it's ""so"" # \"`, `a = 'it''s "so" # \'`},
	{"a = TRUE OR a != False", "a = true OR a != false"},
	{"age BETWEEN 30 AND 45 AND age NOT BETWEEN 33 AND 34 AND b"},
	{"country IN ('DE', 'AT') AND in NOT IN (1) AND a LIKE 'a%' AND like NOT LIKE ''"},
	{"a IS NULL OR null IS NOT NULL"},
	{"joined >= 30 DAYS AGO AND joined BETWEEN 1969-12-31 AND TODAY AND joined < '2026-09-12'"},
	{"a in last 2 weeks or a not in next 1day", "a IN LAST 14 DAYS OR a NOT IN NEXT 1 DAY"},
	{"on on '2024-02-29' or a since 1 day ago or a before 1week ago", "on ON 2024-02-29 OR a SINCE YESTERDAY OR a BEFORE 7 DAYS AGO"},
	{"anniversary(born) IN NEXT 7 DAYS OR anniversary(born) NOT BETWEEN YESTERDAY AND TODAY"},
	{"last(cart) > last(order) AND last(last) <= 30 DAYS AGO"},
	{"COUNT(purchase IN LAST 90 DAYS) >= 3", "count(purchase IN LAST 90 DAYS) >= 3"},
	{"days(days BETWEEN 2026-01-01 AND TODAY) BETWEEN 1 AND 2 AND sum(a) > 9.5"},
	{"streak(a SINCE 2026-01-01) NOT IN (1, 2) AND current_streak(a) = 7 AND bucket('s') < 10"},
	{"near(home,-39.915,116.404,500M) OR near(near,0,0,1.5 Mi)", "near(home, -39.915, 116.404, 500 m) OR near(near, 0, 0, 1.5 mi)"},
}

func TestForms(t *testing.T) {
	for _, form := range forms {
		want := form[1]
		if want == "" {
			want = form[0]
		}
		if got := Format(mustParse(t, form[0])); got != want {
			t.Errorf("%s\n got %s\nwant %s", form[0], got, want)
		}
	}
}

func TestTreeHoldsPrecedenceAndByteOffsets(t *testing.T) {
	got := mustParse(t, "会员 | b ^ !c & d > 1970-01-03")
	want := &Or{0, []Expr{
		&Name{0, "会员"},
		&Xor{9, []Expr{
			&Name{9, "b"},
			&And{13, []Expr{
				&Not{13, &Name{14, "c"}},
				&Compare{18, &Name{18, "d"}, Gt, Literal{Pos: 22, Kind: DateLiteral, Date: Date{Days: 2}}},
			}},
		}},
	}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("unexpected tree or offsets for %s", Format(got))
	}
}

func TestLiteralsAsDates(t *testing.T) {
	const asOf = 100
	for text, want := range map[string]int{"'1970-01-11'": 10, "1969-12-31": -1, "TODAY": 100, "2 WEEKS AGO": 86} {
		date, ok := mustParse(t, "a = "+text).(*Compare).Value.AsDate()
		if got := date.Resolve(asOf); !ok || got != want {
			t.Errorf("%s is day %d (%v), want %d", text, got, ok, want)
		}
	}
	for _, text := range []string{"'2026-02-30'", "'today'", "20260912", "true"} {
		if _, ok := mustParse(t, "a = "+text).(*Compare).Value.AsDate(); ok {
			t.Errorf("%s was read as a date", text)
		}
	}
}

func chain(term, separator string, n int) string {
	return strings.Repeat(term+separator, n-1) + term
}

func nest(open string, n int, closer string) string {
	return strings.Repeat(open, n) + "a" + strings.Repeat(closer, n)
}

func TestUpToTheLimits(t *testing.T) {
	if or := mustParse(t, chain("a", "|", MaxTerms)).(*Or); len(or.Terms) != MaxTerms {
		t.Errorf("got %d terms", len(or.Terms))
	}
	if users := mustParse(t, "users("+chain("1", ",", 2*MaxTerms)+")").(*Users); len(users.IDs) != 2*MaxTerms {
		t.Errorf("got %d IDs", len(users.IDs))
	}
	mustParse(t, nest("(", MaxDepth, ")"))
	mustParse(t, nest("NOT ", MaxDepth, ""))
	mustParse(t, nest("atleast(1,", MaxDepth, ")"))
	mustParse(t, chain("(NOT a)", "&", 2*MaxDepth))
	mustParse(t, strings.Repeat("a", MaxBytes))
}

func TestPastTheLimits(t *testing.T) {
	for _, c := range [][2]string{
		{nest("(", MaxDepth+1, ")"), "250"},
		{nest("(", 100_000, ""), "250"},
		{nest("NOT ", 100_000, ""), "250"},
		{nest("atleast(1,", MaxDepth+1, ")"), "250"},
		{chain("a", "|", MaxTerms+1), "100000"},
		{"atleast(1," + chain("'*'", ",", MaxTerms+1) + ")", "100000"},
		{strings.Repeat("a", MaxBytes+1), "1 MiB"},
	} {
		_, err := Parse(c[0])
		if err == nil || !strings.Contains(err.Error(), c[1]) || len(err.Error()) > 400 {
			t.Errorf("%s: got %v, want a short error naming %s", head(c[0], 20), err, c[1])
		}
	}
}

func BenchmarkParse(b *testing.B) {
	for _, c := range [][2]string{
		{"8 tags", "member AND (active_7d OR vip OR tag:new) AND NOT unsubscribed AND (ios XOR android) AND opted_in"},
		{"5000 terms", chain("tag:12345", " OR ", 5_000)},
		{"50000 terms", chain("tag:12345", " OR ", 50_000)},
		{"50000 Chinese terms", chain("活跃会员", " OR ", 50_000)},
		{"50000 values", "a IN (" + chain("12345", ", ", 50_000) + ")"},
		{"50000 users", "users(" + chain("12345", ", ", 50_000) + ")"},
	} {
		b.Run(c[0], func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Parse(c[1]); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
