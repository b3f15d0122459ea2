package plan

import (
	"cmp"
	"context"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/object"
)

// Some conditions test every distinct text of an attribute while they are
// planned. So that an expression with too many is refused before that work, and
// not after it, Build stops testing at firstTexts and only counts on. If the
// total proves acceptable, it starts again.
const (
	firstTexts = 1 << 18
	maxTexts   = 200_000_000
)

// Check finds the mistakes that Build would, without testing many texts.
func Check(source string, c *catalog.Catalog, opts Options) error {
	l := newLowering(c, opts)
	l.isTrial = true
	_, err := l.lowerText(source)
	return err
}

// stopped unwinds a lowering whose context has ended.
type stopped struct{ error }

// poll gives up if the context has ended.
func (l *lowering) poll() {
	if l.Context != nil {
		if err := l.Context.Err(); err != nil {
			panic(stopped{err})
		}
	}
}

// matching returns the codes of the texts that pass a test once they are folded,
// which only one that holds the needle may do.
func (a attribute) matching(needle string, test func(folded string) bool) []uint32 {
	if a.lowering.texts += a.Texts.Len(); a.onlyCounts() {
		return nil
	}
	codes, err := a.Texts.Passing(cmp.Or(a.Context, context.Background()), a.Workers, needle, test)
	if a.poll(); err != nil {
		object.Throw(err)
	}
	return codes
}

// onlyCounts reports whether the plan is incomplete, since texts were left untested.
func (l *lowering) onlyCounts() bool { return l.isTrial && l.texts > firstTexts }
