package plan

import (
	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
)

// BuildWithin plans an expression among some of the known users.
func BuildWithin(users *bitmap.Bitmap, source string, c *catalog.Catalog, opts Options) (*Plan, error) {
	l := newLowering(c, opts)
	root, err := l.lowerText(source)
	if err != nil {
		return nil, err
	}
	return l.finish(l.and(l.stored(users, "the segment"), root)), nil
}
