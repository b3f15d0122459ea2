package engine

import (
	"cmp"
	"context"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/wire"
)

type (
	// Reader names one reading of an outside stream.
	Reader = catalog.Reader
	// Bookmark says how far a reader has come.
	Bookmark = catalog.Bookmark
)

const maxBookmarks = 1024

// Bookmark returns a reader's, which is zero before its first Ingest. The
// stream's name must lie within the caller's scope.
func (db *DB) Bookmark(ctx context.Context, r Reader) (Bookmark, error) {
	if err := cmp.Or(CheckName(r.Stream), CheckName(r.Group), checkScope(scopeOf(ctx), r.Stream)); err != nil {
		return Bookmark{}, err
	}
	return db.Current().catalog.Bookmarks.Of(r), nil
}

// moveBookmark ends the log entry of an Ingest.
type moveBookmark struct {
	reader Reader
	to     Bookmark
}

func (moveBookmark) check() error { return nil }

func (m moveBookmark) encode(w *wire.Writer) {
	w.Uint(bookmarkChange)
	catalog.EncodeBookmark(w, m.reader, m.to)
}

func decodeBookmarkMove(r *wire.Reader) (m moveBookmark) {
	m.reader, m.to = catalog.DecodeBookmark(r)
	return m
}

func (m moveBookmark) apply(c *catalog.Catalog) error {
	if c.Bookmarks = c.Bookmarks.With(m.reader, m.to); c.Bookmarks.Len() > maxBookmarks {
		return errorf(ErrInvalid, "a database keeps its place in at most %d streams", maxBookmarks)
	}
	return nil
}
