package plan

import "github.com/throngdb/throng/engine/internal/catalog"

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

// textsPassing returns the numbers below n that pass a test, each of which reads a text.
func (l *lowering) textsPassing(n int, test func(code uint32) bool) (codes []uint32) {
	if l.texts += n; l.onlyCounts() {
		return nil
	}
	for code := range uint32(n) {
		if code%4096 == 4095 {
			l.poll()
		}
		if test(code) {
			codes = append(codes, code)
		}
	}
	return codes
}

// onlyCounts reports whether the plan is incomplete, since texts were left untested.
func (l *lowering) onlyCounts() bool { return l.isTrial && l.texts > firstTexts }
