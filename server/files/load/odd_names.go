package load

import (
	"slices"
	"strings"

	"github.com/throngdb/throng/server/files/cell"
)

// oddNames finds the tags that were most likely not meant as such: words for a
// missing value, and lists of which an item is also a tag of its own.
func oddNames(names map[string]struct{}, prefix string) (nulls, lists []string) {
	isTag := func(item string) bool {
		_, ok := names[prefix+strings.Trim(item, " []")]
		return ok
	}
	for name := range names {
		spelling := strings.TrimPrefix(name, prefix)
		if cell.IsNullWord([]byte(spelling)) {
			nulls = append(nulls, name)
		}
		items := strings.FieldsFunc(spelling, func(r rune) bool { return r == ',' || r == ';' || r == '|' })
		if len(items) > 1 && slices.ContainsFunc(items, isTag) {
			lists = append(lists, name)
		}
	}
	slices.Sort(nulls)
	slices.Sort(lists)
	return nulls, lists[:min(len(lists), examplesShown)]
}
