package catalog

import (
	"iter"

	"github.com/throngdb/throng/engine/value"
)

// Starting yields, in order, the entries whose names start with a prefix,
// without regard to case.
func (n Names) Starting(prefix string) iter.Seq[*Entry] { return n.withPrefix(value.Fold(prefix)) }
