package catalog

import (
	"iter"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/wire"
)

// Kind is what a name stands for.
type Kind uint8

// The kinds. The numbers are stored, and are those of the gRPC API.
const (
	TagKind Kind = iota + 1
	TextKind
	NumberKind
	DateKind
	LocationKind
	EventKind
	SavedKind
	FeedKind
)

// IsAttribute reports whether k is a kind of attribute.
func (k Kind) IsAttribute() bool { return k >= TextKind && k <= LocationKind }

// String names the kind as it would stand after "is".
func (k Kind) String() string {
	return [...]string{"unknown", "a tag", "a text attribute", "a number attribute", "a date attribute",
		"a location attribute", "an event", "a saved segment", "a feed"}[k]
}

// Entry is what a name stands for. It is immutable, and has the one field that
// its kind calls for.
type Entry struct {
	Name       string
	Kind       Kind
	Tag        *bitmap.Bitmap
	Attribute  *Attribute
	Event      *Event
	Expression string
	Feed       *Feed

	// As a key, a tag has a Length in bytes, which its users may have outgrown. If
	// it is Derived from a bit operation, it may hold positions of no known user.
	Length  uint64
	Derived bool
}

// NewEntry returns an entry without data.
func NewEntry(name string, kind Kind) *Entry {
	e := &Entry{Name: name, Kind: kind}
	switch {
	case kind == TagKind:
		e.Tag = bitmap.Empty
	case kind == EventKind:
		e.Event = &Event{Ever: bitmap.Empty}
	case kind.IsAttribute():
		e.Attribute = newAttribute(kind)
	}
	return e
}

// Users returns who is in the tag, has the attribute or ever had the event.
func (e *Entry) Users() *bitmap.Bitmap {
	switch {
	case e.Tag != nil:
		return e.Tag
	case e.Attribute != nil:
		return e.Attribute.Users
	case e.Event != nil:
		return e.Event.Ever
	}
	return bitmap.Empty
}

// Objects yields everything that the entry's data is stored in.
func (e *Entry) Objects() iter.Seq[*object.Object] {
	return func(yield func(*object.Object) bool) {
		more := true
		e.Encode(&wire.Writer{Visit: func(o *object.Object) { more = more && yield(o) }})
	}
}

// Encode writes what the entry stands for.
func (e *Entry) Encode(w *wire.Writer) {
	switch w.Uint(uint64(e.Kind)); e.Kind {
	case TagKind:
		e.Tag.Encode(w)
		w.Uint(e.Length)
		w.Bool(e.Derived)
	case EventKind:
		e.Event.encode(w)
	case SavedKind:
		w.Text(e.Expression)
	case FeedKind:
		e.Feed.encode(w)
	default:
		e.Attribute.encode(w)
	}
}

func decodeEntry(name string, r *wire.Reader) *Entry {
	e := &Entry{Name: name, Kind: Kind(r.Uint())}
	switch {
	case e.Kind == TagKind:
		e.Tag, e.Length, e.Derived = bitmap.Decode(r), r.Uint(), r.Bool()
	case e.Kind == EventKind:
		e.Event = decodeEvent(r)
	case e.Kind == SavedKind:
		e.Expression = r.Text()
	case e.Kind == FeedKind:
		e.Feed = decodeFeed(r)
	case e.Kind.IsAttribute():
		e.Attribute = decodeAttribute(e.Kind, r)
	default:
		r.Fail()
	}
	return e
}
