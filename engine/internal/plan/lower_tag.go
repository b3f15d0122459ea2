package plan

import (
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/grammar"
)

// tag is the known users in a tag. One that a bit operation made may hold other
// positions too, so nothing follows from its count.
func (l *lowering) tag(e *catalog.Entry) Term {
	if !e.Derived {
		return l.stored(e.Tag, grammar.QuoteName(e.Name))
	}
	return l.and(Term{Node: l.leaf(e.Tag, grammar.QuoteName(e.Name))}, Term{Node: l.leaf(l.known, "all()")})
}
