package value

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// MaxTextBytes limits the value of a text attribute.
const MaxTextBytes = 64 << 10

// Fold returns the same string for texts that differ only in case or Unicode
// form, which includes no-break spaces and full-width letters. Texts are
// compared, ordered and matched by it.
func Fold(s string) string {
	if isFolded(s) {
		return s
	}
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			// On its own, cases.Fold swaps the two cases of Cherokee letters.
			s = strings.ToLower(cases.Fold().String(norm.NFKD.String(s)))
			// The Turkish capital İ leaves its dot on an i that has one.
			return norm.NFKC.String(strings.ReplaceAll(s, "i\u0307", "i"))
		}
	}
	return strings.ToLower(s)
}

const (
	eachByte = 0x0101010101010101
	topBits  = 0x80 * eachByte
)

// capitals has the top bit of each byte that is an ASCII capital.
func capitals(word uint64) uint64 {
	low := word &^ topBits
	return (low + (0x80-'A')*eachByte) &^ (low + (0x7f-'Z')*eachByte) &^ word & topBits
}

// isFolded recognizes most texts that are ASCII without capitals, eight bytes at a time.
func isFolded(s string) bool {
	if len(s) < 8 {
		return false
	}
	var odd uint64
	for at := 0; at < len(s); at += 8 {
		word := binary.LittleEndian.Uint64([]byte(s[min(at, len(s)-8):][:8]))
		odd |= word | capitals(word)
	}
	return odd&topBits == 0
}

// LowerASCII lowers the ASCII capitals of text in place, and reports whether it has
// only ASCII. Fold gives the same before and after.
func LowerASCII(text []byte) bool {
	var all uint64
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		binary.LittleEndian.PutUint64(text, word|capitals(word)>>2)
		all |= word
	}
	for i, b := range text {
		text[i], all = b|byte(capitals(uint64(b))>>2), all|uint64(b)
	}
	return all&topBits == 0
}

// The folded words that a yes/no attribute may hold.
var (
	Yes = []string{"1", "true", "yes", "y"}
	No  = []string{"0", "false", "no", "n"}
)

// Pattern matches whole texts without regard to case or Unicode form.
type Pattern struct {
	// parts are what lies between the wildcards for any run of characters.
	parts [][]atom
}

// atom is folded text, and then perhaps a wildcard for one character.
type atom struct {
	text string
	skip bool
}

// Like compiles a LIKE pattern: % is any run of characters, _ is one, and a
// backslash takes either, or itself, literally.
func Like(pattern string) Pattern { return compile(pattern, '%', '_') }

// Glob compiles a pattern for names, in which * and ? are the wildcards.
func Glob(pattern string) Pattern { return compile(pattern, '*', '?') }

func compile(pattern string, anyRun, anyOne byte) (p Pattern) {
	// Folding comes after cutting, or a full-width ％ would become a wildcard.
	var part []atom
	var text []byte
	for i := 0; i <= len(pattern); i++ {
		switch {
		case i < len(pattern) && pattern[i] == anyRun && len(p.parts) > 0 && len(part)+len(text) == 0:
			// A repeat means nothing more, but would cost a step in every match.
		case i == len(pattern) || pattern[i] == anyRun:
			p.parts, part, text = append(p.parts, append(part, atom{Fold(string(text)), false})), nil, nil
		case pattern[i] == anyOne:
			part, text = append(part, atom{Fold(string(text)), true}), nil
		case pattern[i] == '\\' && i+1 < len(pattern) && strings.IndexByte(string([]byte{anyRun, anyOne, '\\'}), pattern[i+1]) >= 0:
			i++
			fallthrough
		default:
			text = append(text, pattern[i])
		}
	}
	return p
}

// Prefix returns the folded text that every match starts with.
func (p Pattern) Prefix() string { return p.parts[0][0].text }

// Needle returns the longest folded text that every match holds.
func (p Pattern) Needle() (needle string) {
	for _, a := range slices.Concat(p.parts...) {
		if len(a.text) > len(needle) {
			needle = a.text
		}
	}
	return needle
}

// Match reports whether the pattern matches all of text.
func (p Pattern) Match(text string) bool { return p.MatchFolded(Fold(text)) }

// MatchFolded is Match for a text that is already folded.
func (p Pattern) MatchFolded(text string) bool {
	rest, ok := cutPart(text, p.parts[0])
	if !ok || len(p.parts) == 1 {
		return ok && rest == ""
	}
	// The earliest place for each part leaves the most room for the others.
	for i, part := range p.parts[1:] {
		last := i+2 == len(p.parts)
		if last && len(part) == 1 {
			return strings.HasSuffix(rest, part[0].text)
		}
		for {
			at := strings.Index(rest, part[0].text)
			if at < 0 {
				return false
			}
			if after, ok := cutPart(rest[at:], part); ok && (!last || after == "") {
				rest = after
				break
			}
			_, size := utf8.DecodeRuneInString(rest[at:])
			if size == 0 {
				return false
			}
			rest = rest[at+size:]
		}
	}
	return true
}

func cutPart(text string, part []atom) (_ string, ok bool) {
	for _, a := range part {
		if text, ok = strings.CutPrefix(text, a.text); !ok || a.skip && text == "" {
			return "", false
		}
		if a.skip {
			_, size := utf8.DecodeRuneInString(text)
			text = text[size:]
		}
	}
	return text, true
}
