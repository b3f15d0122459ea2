package grammar

import (
	"slices"
	"strings"

	"github.com/throngdb/throng/grammar/internal/parser"
)

// Wants is what may come next in an expression.
type Wants uint8

// What a spot may want. Each may also take keywords.
const (
	WantsKeyword   Wants = iota
	WantsCondition       // any name
	WantsEvent
	WantsDate // a date attribute
	WantsLocation
	WantsSaved
	WantsPattern
	WantsValue // of the subject
	wantsTest  // of the subject
)

// Spot is the end of an unfinished expression.
type Spot struct {
	Wants Wants
	// Start is the byte offset of the word being typed, and Prefix that word
	// without its quotes.
	Start  int
	Prefix string
	// Subject is the name that the current condition is about, if any.
	Subject string

	words  []string // the keywords that fit whatever the subject is
	quoted bool
	nested bool // inside an aggregate's parentheses
}

// Shape says which tests fit a subject.
type Shape uint8

// The traits of a subject.
const (
	Valued Shape = 1 << iota
	Ordered
	Textual
	Dated
)

var (
	openers = []string{"NOT", "all(", "anniversary(", "any(", "atleast(", "bucket(", "count(", "current_streak(",
		"days(", "exactly(", "last(", "near(", "streak(", "sum(", "users("}
	joiners     = []string{"AND", "OR", "XOR"}
	comparisons = []string{"=", "!=", "<", "<=", ">", ">=", "BETWEEN", "IN ("}
	windows     = []string{"IN LAST", "IN NEXT", "ON", "SINCE", "BEFORE", "BETWEEN"}
	dates       = []string{"TODAY", "YESTERDAY"}
)

// Keywords returns the words of the language that fit the spot and its prefix.
func (s Spot) Keywords(subject Shape) []string {
	words := slices.Clone(s.words)
	add := func(trait Shape, more ...string) {
		if subject&trait != 0 {
			words = append(words, slices.DeleteFunc(slices.Clone(more), func(w string) bool { return slices.Contains(words, w) })...)
		}
	}
	switch s.Wants {
	case wantsTest:
		add(Ordered, comparisons...)
		add(Dated, windows...)
		add(Textual, "LIKE")
		add(Valued, "IS NULL", "IS NOT NULL")
		if !s.nested {
			words = append(words, joiners...)
		}
	case WantsValue:
		add(Dated, dates...)
	}
	return slices.DeleteFunc(words, func(word string) bool {
		return s.quoted || !strings.HasPrefix(strings.ToLower(word), strings.ToLower(s.Prefix))
	})
}

// SpotAfter says what may follow a text.
func SpotAfter(text string) Spot {
	tokens := Tokens(text)
	s, end := Spot{Start: len(text)}, 0
	if n := len(tokens) - 1; n >= 0 {
		last := tokens[n]
		isWord := last.Class == Word || last.Class == Keyword || last.Class == Figure || last.Class == Logic && !strings.ContainsAny(last.Text, "&|^!")
		if end = last.End(); end == len(text) && (last.Open || isWord) {
			s.Start, s.Prefix, s.quoted, tokens = last.Start, last.Unquoted(), last.Unquoted() != last.Text, tokens[:n]
		}
	}
	if gap := text[end:]; strings.Contains(gap[strings.LastIndexAny(gap, "\r\n")+1:], "#") {
		return s
	}
	r := spotReader{Spot: s}
	r.condition()
	for i, t := range tokens {
		r.read(t, i+1 < len(tokens) && tokens[i+1].kind == parser.ThrongLexerLPAREN)
	}
	return r.Spot
}

// spotReader follows the tokens loosely, since they need not be an expression yet.
type spotReader struct {
	Spot
	calls   []int // for each open parenthesis, the token before it
	before  int
	between bool // the next AND joins two bounds
}

func (r *spotReader) expect(wants Wants, words ...string) { r.Wants, r.words = wants, words }

func (r *spotReader) condition() {
	r.Subject, r.nested = "", false
	r.expect(WantsCondition, openers...)
}

func (r *spotReader) read(t Token, called bool) {
	atName := r.Wants >= WantsCondition && r.Wants <= WantsSaved
	switch {
	case t.kind == parser.ThrongLexerAND && r.between:
		r.between = false
		r.expect(WantsValue)
	case t.kind == parser.ThrongLexerNOT && r.Wants != WantsCondition:
	case t.Class == Logic:
		r.condition()
	case t.Class == Mark:
		r.mark(t.kind)
	case atName && called:
	case atName && r.Wants != WantsSaved && t.Class != Text:
		r.Subject = t.Unquoted()
		r.expect(wantsTest)
	case t.Class == Operator, t.kind == parser.ThrongLexerLIKE:
		r.expect(WantsValue)
	case t.Class == Keyword && !atName:
		r.keyword(t.kind)
	case t.kind == parser.ThrongLexerNUMBER && (r.before == parser.ThrongLexerLAST || r.before == parser.ThrongLexerNEXT):
		r.expect(WantsKeyword, "DAYS", "WEEKS")
	default:
		r.expect(WantsKeyword, joiners...)
	}
	r.before = t.kind
}

func (r *spotReader) keyword(kind int) {
	switch kind {
	case parser.ThrongLexerBETWEEN:
		r.between = true
		r.expect(WantsValue)
	case parser.ThrongLexerON, parser.ThrongLexerSINCE, parser.ThrongLexerBEFORE:
		r.expect(WantsKeyword, dates...)
	case parser.ThrongLexerIN:
		r.expect(WantsKeyword, "LAST", "NEXT")
	case parser.ThrongLexerIS:
		r.expect(WantsKeyword, "NULL", "NOT NULL")
	case parser.ThrongLexerLAST, parser.ThrongLexerNEXT:
		r.expect(WantsKeyword)
	default:
		r.expect(WantsKeyword, joiners...)
	}
}

// arguments says what each function takes first.
var arguments = map[int]Wants{
	parser.ThrongLexerCOUNT: WantsEvent, parser.ThrongLexerDAYS: WantsEvent, parser.ThrongLexerSUM: WantsEvent,
	parser.ThrongLexerSTREAK: WantsEvent, parser.ThrongLexerCURRENT_STREAK: WantsEvent, parser.ThrongLexerLAST: WantsEvent,
	parser.ThrongLexerANNIVERSARY: WantsDate, parser.ThrongLexerNEAR: WantsLocation,
	parser.ThrongLexerANY: WantsPattern, parser.ThrongLexerALL: WantsPattern, parser.ThrongLexerIN: WantsValue,
	parser.ThrongLexerBUCKET: WantsKeyword, parser.ThrongLexerUSERS: WantsKeyword,
	parser.ThrongLexerATLEAST: WantsKeyword, parser.ThrongLexerEXACTLY: WantsKeyword,
}

func (r *spotReader) mark(kind int) {
	call := 0
	if len(r.calls) > 0 {
		call = r.calls[len(r.calls)-1]
	}
	switch kind {
	case parser.ThrongLexerAT:
		r.expect(WantsSaved)
	case parser.ThrongLexerLPAREN:
		r.calls = append(r.calls, r.before)
		if wants, ok := arguments[r.before]; ok {
			r.nested = true
			r.expect(wants)
		} else {
			r.condition()
		}
	case parser.ThrongLexerCOMMA:
		if call == parser.ThrongLexerATLEAST || call == parser.ThrongLexerEXACTLY {
			r.condition()
		} else if r.expect(WantsKeyword); call == parser.ThrongLexerIN {
			r.expect(WantsValue)
		}
	case parser.ThrongLexerRPAREN:
		r.calls, r.Subject = r.calls[:max(0, len(r.calls)-1)], ""
		switch {
		case arguments[call] == WantsEvent, call == parser.ThrongLexerBUCKET:
			r.expect(WantsKeyword, comparisons...)
		case call == parser.ThrongLexerANNIVERSARY:
			r.expect(WantsKeyword, windows...)
		default:
			r.expect(WantsKeyword, joiners...)
		}
	default:
		r.expect(WantsKeyword)
	}
}
