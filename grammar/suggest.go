package grammar

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Suggest returns the candidate that name most plausibly misspells, if any is
// close: a few edits away regardless of case, or the same but for a prefix such
// as "tag:". The order of the candidates does not affect the answer.
func Suggest(name string, candidates iter.Seq[string]) (string, bool) {
	typed := spell(strings.ToLower(name))
	best, found := "", false
	fewest := min(3, (typed.length+1)/3) // in a short name, each edit changes more
	for candidate := range candidates {
		limit := fewest
		if found && candidate >= best {
			limit-- // it would lose a tie
		}
		if edits := typed.distance(strings.ToLower(candidate), limit); edits <= limit {
			best, found, fewest = candidate, true, edits
		}
	}
	return best, found
}

// spelling is a name made ready to meet many candidates. An editor asks about
// a half-typed one at each key, so most must be turned away without counting edits.
type spelling struct {
	text    string
	length  int // in characters
	letters tally
}

// tally counts characters. Those beyond ASCII share counts with others, which
// only makes two names look more alike.
type tally [utf8.RuneSelf]int32

func spell(text string) *spelling {
	s := &spelling{text: text}
	for _, r := range text {
		s.length++
		s.letters[r%utf8.RuneSelf]++
	}
	return s
}

// distance counts the slips that turn s into other. Past limit it may return
// any larger number.
func (s *spelling) distance(other string, limit int) int {
	if addsPrefix(s.text, other) || addsPrefix(other, s.text) {
		return 1
	}
	// Each letter that one has and the other lacks takes an edit.
	gap := utf8.RuneCountInString(other) - s.length
	if max(gap, -gap) > limit || s.lacks(other, limit-max(0, -gap)) {
		return limit + 1
	}
	edits := levenshtein.ComputeDistance(s.text, other)
	if edits == 2 && gap == 0 && sameLetters(s.text, other) {
		return 1 // two letters swapped
	}
	return edits
}

// lacks reports whether more than spare of other's letters are missing from s.
func (s *spelling) lacks(other string, spare int) bool {
	left := s.letters
	for _, r := range other {
		if left[r%utf8.RuneSelf]--; left[r%utf8.RuneSelf] < 0 {
			if spare--; spare < 0 {
				return true
			}
		}
	}
	return false
}

func addsPrefix(long, short string) bool {
	cut := len(long) - len(short)
	return cut > 0 && long[cut-1] == ':' && long[cut:] == short
}

func sameLetters(a, b string) bool {
	x, y := []rune(a), []rune(b)
	slices.Sort(x)
	slices.Sort(y)
	return slices.Equal(x, y)
}
