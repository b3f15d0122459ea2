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
	name = strings.ToLower(name)
	length := utf8.RuneCountInString(name)
	best, found := "", false
	limit := min(3, (length+1)/3) // in a short name, each edit changes more
	for candidate := range candidates {
		edits := distance(name, length, strings.ToLower(candidate), limit)
		if edits < limit || edits == limit && (!found || candidate < best) {
			best, found, limit = candidate, true, edits
		}
	}
	return best, found
}

// distance counts the slips that turn a, of length characters, into b. Past
// limit it may return any larger number.
func distance(a string, length int, b string, limit int) int {
	if addsPrefix(a, b) || addsPrefix(b, a) {
		return 1
	}
	if gap := utf8.RuneCountInString(b) - length; max(gap, -gap) > limit {
		return limit + 1
	}
	edits := levenshtein.ComputeDistance(a, b)
	if edits == 2 && sameLetters(a, b) {
		return 1 // two letters swapped
	}
	return edits
}

func addsPrefix(long, short string) bool {
	prefix, ok := strings.CutSuffix(long, short)
	return ok && strings.HasSuffix(prefix, ":")
}

func sameLetters(a, b string) bool {
	x, y := []rune(a), []rune(b)
	slices.Sort(x)
	slices.Sort(y)
	return slices.Equal(x, y)
}
