package keyspace

import (
	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/wire"
)

// Kind is what a key holds.
type Kind uint8

// The kinds. The numbers are stored.
const (
	None   Kind = iota // the key does not exist
	String             // bytes, which are also bits
	Places             // members with a score each
)

// MaxInline is the longest string that lies in a page with its key.
const MaxInline = 1024

// Traits is what a key has besides its contents.
type Traits struct {
	// Expiry is the key's last moment in Unix milliseconds, or 0 for none.
	Expiry int64
	// Length is a string's size in bytes. Zeros at its end take no room.
	Length uint64
	// Derived says that the bits were computed rather than set, so that their
	// offsets need not be known users.
	Derived bool
}

func (t Traits) encode(w *wire.Writer) {
	w.Int(t.Expiry)
	w.Uint(t.Length)
	w.Bool(t.Derived)
}

func decodeTraits(r *wire.Reader) Traits { return Traits{r.Int(), r.Uint(), r.Bool()} }

// Value is the state of a key. A string is in Bits, or else in Inline.
type Value struct {
	Kind Kind
	Traits
	Inline  []byte
	Bits    *Bits
	Members *Members
}

func (v *Value) isLarge() bool { return v.Bits != nil || v.Members != nil }

// large is a key whose value has objects of its own, and so needs a record.
type large struct {
	rank uint64
	key  string
	Value
}

// Encode writes the value.
func (l *large) Encode(w *wire.Writer) {
	w.Uint(uint64(l.Kind))
	if l.encode(w); l.Kind == Places {
		l.Members.byName.Encode(w)
		l.Members.byScore.Encode(w)
	} else {
		l.Bits.encode(w)
	}
}

func decodeValue(r *wire.Reader) Value {
	v := Value{Kind: Kind(r.Uint()), Traits: decodeTraits(r)}
	switch v.Kind {
	case String:
		v.Bits = Stored(bitmap.Decode(r))
	case Places:
		v.Members = &Members{DecodeTable(r), DecodeTable(r)}
	default:
		r.Fail()
	}
	return v
}
