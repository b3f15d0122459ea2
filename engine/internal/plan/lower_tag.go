package plan

import (
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/grammar"
)

// tag is the known users in a tag. One that a bit operation made may hold other
// positions too, so nothing follows from its count.
func (a *algebra) tag(e *catalog.Entry) Term {
	if !e.Derived {
		return a.stored(e.Tag, grammar.QuoteName(e.Name))
	}
	return a.and(Term{Node: a.leaf(e.Tag, grammar.QuoteName(e.Name))}, Term{Node: a.leaf(a.known, "all()")})
}

// Tag is the known users in a tag.
func (j *Joint) Tag(e *catalog.Entry) Term { return j.algebra.tag(e) }
