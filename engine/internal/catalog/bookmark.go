package catalog

import (
	"maps"
	"slices"

	"github.com/throngdb/throng/engine/internal/wire"
)

// Reader names one reading of an outside stream.
type Reader struct{ Stream, Group string }

// Bookmark says how far a reader has come. It holds nothing about any user.
type Bookmark struct {
	// Position means something only to the reader.
	Position string
	// The entries so far, by what became of them.
	Applied, SetAside, Erased, Lost uint64
}

// Bookmarks is immutable.
type Bookmarks struct{ all map[Reader]Bookmark }

var noBookmarks = new(Bookmarks)

// Len returns how many there are.
func (bs *Bookmarks) Len() int { return len(bs.all) }

// Of returns a reader's bookmark, which is zero before its first.
func (bs *Bookmarks) Of(r Reader) Bookmark { return bs.all[r] }

// With returns bs with a reader's new bookmark.
func (bs *Bookmarks) With(r Reader, b Bookmark) *Bookmarks {
	all := make(map[Reader]Bookmark, len(bs.all)+1)
	maps.Copy(all, bs.all)
	all[r] = b
	return &Bookmarks{all}
}

// Encode writes them in order.
func (bs *Bookmarks) Encode(w *wire.Writer) {
	w.Len(len(bs.all))
	for _, r := range slices.SortedFunc(maps.Keys(bs.all), func(a, b Reader) int {
		return slices.Compare([]string{a.Stream, a.Group}, []string{b.Stream, b.Group})
	}) {
		EncodeBookmark(w, r, bs.all[r])
	}
}

func decodeBookmarks(r *wire.Reader) *Bookmarks {
	all := map[Reader]Bookmark{}
	for range r.Len() {
		reader, b := DecodeBookmark(r)
		all[reader] = b
	}
	return &Bookmarks{all}
}

// EncodeBookmark writes one with its reader.
func EncodeBookmark(w *wire.Writer, r Reader, b Bookmark) {
	w.Text(r.Stream)
	w.Text(r.Group)
	w.Text(b.Position)
	for _, n := range [...]uint64{b.Applied, b.SetAside, b.Erased, b.Lost} {
		w.Uint(n)
	}
}

// DecodeBookmark reads what EncodeBookmark wrote.
func DecodeBookmark(r *wire.Reader) (Reader, Bookmark) {
	return Reader{r.Text(), r.Text()}, Bookmark{r.Text(), r.Uint(), r.Uint(), r.Uint(), r.Uint()}
}
