package grammar

import (
	"errors"
	"strings"
	"testing"
)

// mistakes pairs an expression, in which ‸ marks where the caret belongs, with
// a part of the message.
var mistakes = [][2]string{
	{"‸ # nothing", "the expression is empty"},
	{"member ‸unsubscribed", `an operator is missing before "unsubscribed"`},
	{"count ‸last", `an operator is missing before "last"`},
	{"(a ‸b)", `an operator is missing before "b"`},
	{"a ‸(b)", `an operator is missing before "("`},
	{"member ‸NOT unsubscribed", "write AND NOT"},
	{"a AND‸ # more\n", "expected a name or a condition, found the end"},
	{"a AND ‸OR b", `expected a name or a condition, found "OR"`},
	{"a AND ‸(b OR (c)", "never closed"},
	{"a‸)", "closes nothing"},
	{"(‸)", "expected a name or a condition"},
	{"a‸, b", "expected AND, OR, XOR or the end"},
	{"a > 1 ‸< 2", "expected AND, OR, XOR or the end"},
	{"a OR ‸18", "goes in backticks"},
	{"‸'vip'", "not in quotes"},
	{"@‸", "expected a name"},
	{"‸``", "cannot be empty"},
	{"c‸# AND vip", "touches a name"},
	{"‸cuont(a) > 1", `did you mean "count"?`},
	{"‸price(usd) > 1", "unknown function"},
	{"a = ‸DE", "text goes in quotes"},
	{"a = ‸NULL", "IS NULL"},
	{"a = ‸'DE", "no closing '"},
	{"‸`a b", "no closing backtick"},
	{"a = ‸“DE”", "curly quote"},
	{"会员 AND ‸（a）", `full-width character; use the ASCII "("`},
	{"a‸\u200b", "invisible character U+200B"},
	{"a ‸\x1b[2J", "invisible character U+001B"},
	{"interest:‸*", "any('interest:*')"},
	{"a‸; b", `unexpected ";"`},
	{"a = '‸\xff'", "not valid UTF-8"},
	{"a IN ‸'DE'", "a list such as"},
	{"a NOT IN ‸b", "a list such as"},
	{"a IN (1 ‸2)", "commas between"},
	{"a IN (‸)", "a number, quoted text or a date"},
	{"a BETWEEN 1 ‸OR 2", "expected AND between"},
	{"a LIKE ‸5", "a quoted pattern"},
	{"a IS ‸5", "IS NULL or IS NOT NULL"},
	{"a IN LAST 3 ‸MONTHS", "days or weeks"},
	{"a IN LAST ‸0 DAYS", "whole number from 1"},
	{"a IN LAST ‸1.5 DAYS", "whole number from 1"},
	{"a ON ‸99999999999999999999 DAYS AGO", "whole number from 0"},
	{"a > 3 DAYS ‸AND b", "DAYS AGO"},
	{"a > ‸2026-02-30", "not a date"},
	{"a SINCE ‸'soon'", "not a date"},
	{"a SINCE ‸2026-9-1", "a date such as"},
	{"count(a)‸", "a comparison such as"},
	{"count(a) > ‸'3'", "expected a number"},
	{"count(a IN ‸(1)) > 1", "a window such as"},
	{"current_streak(a ‸ON TODAY) > 1", "current_streak(login)"},
	{"bucket(‸salt) < 1", "quoted salt"},
	{"last(a) > ‸b", "last(event) or a date"},
	{"anniversary(a)‸", "a window such as"},
	{"near(a, 1, 2, 5‸)", "m, km or mi"},
	{"any(‸)", "quoted pattern"},
	{"users(‸a7)", "quoted IDs"},
	{"atleast(‸a, b)", "a number and then terms"},
	{"atleast(‸-1, a)", "whole number from 0"},
}

func TestMistakes(t *testing.T) {
	for _, m := range mistakes {
		before, after, _ := strings.Cut(m[0], "‸")
		tree, err := Parse(before + after)
		e, ok := errors.AsType[*Error](err)
		if !ok || tree != nil || !strings.Contains(e.Message, m[1]) || e.Column != len([]rune(before))+1 {
			t.Errorf("%q: want %q, got %v", m[0], m[1], err)
		}
	}
}

func TestErrorText(t *testing.T) {
	long := strings.Repeat("x", 500)
	for _, c := range [][3]string{
		{"a AND\r\n会员 OR ", "bad\r\nOR c", "line 2, column 7: cause\n会员 OR bad\n        ^"},
		{"e\u0301\t", "bad", "line 1, column 4: cause\ne\u0301 bad\n  ^"},
		{"\x1b\u202e", "\xff\a", "line 1, column 3: cause\n����\n  ^"},
		{long, long, "line 1, column 501: cause\n..." + long[:100] + "...\n" + strings.Repeat(" ", 63) + "^"},
	} {
		if got := Errorf(c[0]+c[1], len(c[0]), "cause").Error(); got != c[2] {
			t.Errorf("got\n%s\nwant\n%s", got, c[2])
		}
	}
	if e := Errorf("a", 9, "unknown name %s", "\x1b[2J"); e.Column != 2 || e.Message != "unknown name �[2J" {
		t.Errorf("got %#v", e)
	}
}
