package grammar

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/antlr4-go/antlr/v4"

	"github.com/throngdb/throng/grammar/internal/parser"
)

// firstError is the error strategy and the error listener. Where ANTLR would
// skip or invent tokens and carry on, it stops and says in plain words what is wrong.
type firstError struct {
	*antlr.DefaultErrorStrategy
	antlr.DefaultErrorListener
}

func (*firstError) Sync(antlr.Parser) {}

func (*firstError) RecoverInline(p antlr.Parser) antlr.Token {
	panic(diagnose(p, p.GetCurrentToken()))
}

// SyntaxError is the only way to learn where a prediction failed: the
// exception's own GetOffendingToken returns nil.
func (*firstError) SyntaxError(p antlr.Recognizer, found any, _, _ int, _ string, _ antlr.RecognitionException) {
	panic(diagnose(p.(antlr.Parser), found.(antlr.Token)))
}

const (
	aCondition  = "a name or a condition"
	aDate       = "a date such as 2026-09-12, TODAY or 7 DAYS AGO"
	aWindow     = "a window such as IN LAST 30 DAYS, ON 2026-09-12 or SINCE YESTERDAY"
	aComparison = "a comparison such as >= 3, BETWEEN 1 AND 5 or IN (1, 2)"
)

// wanted says what each rule expects to find.
var wanted = map[int]string{
	parser.ThrongParserRULE_negation:    aCondition,
	parser.ThrongParserRULE_condition:   aCondition,
	parser.ThrongParserRULE_group:       `AND, OR, XOR or ")"`,
	parser.ThrongParserRULE_expression:  "AND, OR, XOR or the end of the expression",
	parser.ThrongParserRULE_threshold:   "a number and then terms, as in atleast(2, a, b, 'interest:*')",
	parser.ThrongParserRULE_vote:        "a name, a condition or a quoted pattern",
	parser.ThrongParserRULE_tags:        "one quoted pattern, as in any('interest:*') or all('consent:*')",
	parser.ThrongParserRULE_users:       "numbers or quoted IDs with commas between, as in users(1, 'a7')",
	parser.ThrongParserRULE_aggregate:   "the form count(purchase), count(purchase IN LAST 30 DAYS) or current_streak(login)",
	parser.ThrongParserRULE_bucket:      "one quoted salt, as in bucket('spring-test')",
	parser.ThrongParserRULE_last:        "last(event) or " + aDate,
	parser.ThrongParserRULE_latest:      "the form last(event)",
	parser.ThrongParserRULE_anniversary: "the form anniversary(birthday) IN NEXT 7 DAYS",
	parser.ThrongParserRULE_near:        "the form near(home, 39.915, 116.404, 5 km)",
	parser.ThrongParserRULE_distance:    "a distance in m, km or mi, such as 5 km",
	parser.ThrongParserRULE_test:        "a list such as IN ('a', 'b') or a window such as IN LAST 30 DAYS",
	parser.ThrongParserRULE_comparison:  aComparison,
	parser.ThrongParserRULE_operator:    "one of = != < <= > >=",
	parser.ThrongParserRULE_between:     "AND between the two ends of the range",
	parser.ThrongParserRULE_list:        "values in parentheses with commas between, as in IN (1, 2)",
	parser.ThrongParserRULE_like:        "a quoted pattern, as in LIKE 'a%'",
	parser.ThrongParserRULE_isNull:      "IS NULL or IS NOT NULL",
	parser.ThrongParserRULE_window:      aWindow + ", or BETWEEN two dates joined by AND",
	parser.ThrongParserRULE_openWindow:  aWindow,
	parser.ThrongParserRULE_period:      "a number of days or weeks, such as 30 DAYS",
	parser.ThrongParserRULE_value:       "a number, quoted text or a date",
	parser.ThrongParserRULE_date:        aDate,
	parser.ThrongParserRULE_bareDate:    aDate,
	parser.ThrongParserRULE_name:        "a name",
}

var functions = []string{
	"all", "anniversary", "any", "atleast", "bucket", "count", "current_streak",
	"days", "exactly", "last", "near", "streak", "sum", "users",
}

// diagnose explains why the parser cannot accept the token found.
func diagnose(p antlr.Parser, found antlr.Token) refusal {
	rule, kind := p.GetParserRuleContext(), found.GetTokenType()
	if kind == parser.ThrongLexerSTRAY {
		return refuse(found, "%s", strayCause(found.GetText()))
	}
	if found.GetTokenIndex() == 0 && kind == antlr.TokenEOF {
		return refusal{0, "the expression is empty"}
	}
	previous := p.GetTokenStream().Get(max(0, found.GetTokenIndex()-1))

	switch rule.GetRuleIndex() {
	case parser.ThrongParserRULE_expression, parser.ThrongParserRULE_group:
		if r, ok := afterCondition(rule, previous, found); ok {
			return r
		}
	case parser.ThrongParserRULE_test:
		if previous.GetTokenType() == parser.ThrongLexerNOT {
			return refuse(previous, "expected IN, BETWEEN or LIKE after NOT, found %s; to leave users out, write AND NOT", describe(found))
		}
	}
	r := refuse(found, "expected %s, found %s%s", wanted[rule.GetRuleIndex()], describe(found), hint(rule.GetRuleIndex(), found))
	if kind == antlr.TokenEOF {
		r.offset = previous.GetStop() + 1 // not on a trailing comment or blank line
	}
	return r
}

// afterCondition explains the usual mistakes that follow a complete condition.
func afterCondition(rule antlr.ParserRuleContext, previous, found antlr.Token) (refusal, bool) {
	switch kind := found.GetTokenType(); {
	case kind == antlr.TokenEOF:
		return refuse(rule.GetStart(), `this "(" is never closed`), true
	case kind == parser.ThrongLexerRPAREN:
		return refuse(found, `this ")" closes nothing`), true
	case kind == parser.ThrongLexerLPAREN && isBareName(previous.GetTokenType()) && previous.GetStop()+1 == found.GetStart():
		if function, ok := Suggest(previous.GetText(), slices.Values(functions)); ok {
			return refuse(previous, "unknown function %s; did you mean %q?", describe(previous), function), true
		}
		return refuse(previous, "unknown function %s; a name with parentheses goes in backticks", describe(previous)), true
	case kind == parser.ThrongLexerCOMMA, parser.ThrongLexerEQ <= kind && kind <= parser.ThrongLexerGE:
		return refusal{}, false
	}
	advice := "join conditions with AND, OR or XOR"
	if isBareName(previous.GetTokenType()) && isBareName(found.GetTokenType()) {
		advice += ", or put a name with spaces in backticks"
	}
	return refuse(found, "an operator is missing before %s; %s", describe(found), advice), true
}

func describe(token antlr.Token) string {
	switch token.GetTokenType() {
	case antlr.TokenEOF:
		return "the end of the expression"
	case parser.ThrongLexerTEXT:
		return "the text " + cite(unquote(token.GetText()))
	}
	return cite(token.GetText())
}

// hint tells how to write what was probably meant.
func hint(rule int, found antlr.Token) string {
	kind := found.GetTokenType()
	switch rule {
	case parser.ThrongParserRULE_negation, parser.ThrongParserRULE_vote, parser.ThrongParserRULE_name:
		switch kind {
		case parser.ThrongLexerNUMBER, parser.ThrongLexerDATE:
			return "; a name that reads as a number or a date goes in backticks"
		case parser.ThrongLexerTEXT:
			return "; a name goes in backticks, not in quotes"
		}
	case parser.ThrongParserRULE_value:
		if kind == parser.ThrongLexerNULL {
			return "; test for a missing value with IS NULL or IS NOT NULL"
		}
		if isBareName(kind) || kind == parser.ThrongLexerQUOTED_NAME {
			return "; text goes in quotes, as in 'DE'"
		}
	}
	return ""
}

// strayCause explains a character that starts no token.
func strayCause(character string) string {
	r, _ := utf8.DecodeRuneInString(character)
	switch {
	case r == '\'' || r == '"':
		return fmt.Sprintf("this text has no closing %c", r)
	case r == '`':
		return "this name has no closing backtick"
	case strings.ContainsRune("‘’‚“”„", r):
		return fmt.Sprintf(`%c is a curly quote; use a straight one, ' or "`, r)
	case '！' <= r && r <= '～':
		return fmt.Sprintf(`"%c" is a full-width character; use the ASCII "%c"`, r, r-'！'+'!')
	case r == '*':
		return `unexpected "*"; a pattern goes in quotes, as in any('interest:*')`
	case !unicode.IsGraphic(r):
		return fmt.Sprintf("unexpected invisible character %U", r)
	}
	return fmt.Sprintf(`unexpected "%c"; a name that holds it goes in backticks, and text in quotes`, r)
}
