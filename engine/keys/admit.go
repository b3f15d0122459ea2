package keys

import (
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/keyspace"
)

// This file keeps two promises about a key whose offsets or members are users:
// those who are set in it become known, and those who were erased stay out.

func (k *Key) holdsUsers() bool { return k.isTag || slices.ContainsFunc(k.followers, follower.isDay) }

func (k *Key) locatesUsers() bool {
	return slices.ContainsFunc(k.followers, func(f follower) bool { return !f.isDay() })
}

// barsOffset reports whether the bit at an offset has to stay clear.
func (k *Key) barsOffset(offset uint64) bool {
	return k.tx.catalog.Erased.HasInteger(uint32(offset)) && k.holdsUsers()
}

// barsMember reports whether a member has to stay out.
func (k *Key) barsMember(member []byte) bool {
	erased := k.tx.catalog.Erased
	return erased.Any() && k.locatesUsers() && erased.Has(string(member))
}

// withoutErased returns bits that are fit for the key.
func (k *Key) withoutErased(bits *bitmap.Bitmap) *bitmap.Bitmap {
	if erased := k.tx.catalog.Erased; erased.Any() && k.holdsUsers() {
		return bits.Scrubbed(erased.Integers())
	}
	return bits
}

// takeContent keeps opaque bytes out of the tags, where a pattern would count
// their bits as users and an erasure would clear some.
func (k *Key) takeContent(content Content) {
	if content == Opaque {
		k.measure()
		k.value.Derived, k.isTag = true, false
	}
}

// admit deals with all of a value that is new to the key.
func (k *Key) admit() {
	if k.isTag && k.value.Derived {
		k.takeContent(ContentOf(k.AppendBytes(nil, 0, uint64(len(sketchMark)))))
	}
	anyErased := k.tx.catalog.Erased.Any()
	switch v := &k.value; {
	case v.Kind == Places && anyErased && k.locatesUsers():
		if v.Members = k.places().Scrubbed(k.barsMember); v.Members.Len() == 0 {
			k.remove()
		}
	case v.Kind == String && k.holdsUsers():
		if anyErased {
			v.Bits, v.Inline = keyspace.Stored(k.withoutErased(k.bits().Bitmap())), nil
		}
		if !v.Derived {
			k.tx.meetAll(k.bits().Bitmap())
		}
	}
}

// meet makes the user at a position known.
func (tx *Tx) meet(position uint64) { tx.met = append(tx.met, position) }

func (tx *Tx) meetAll(users *bitmap.Bitmap) {
	tx.settleKnown()
	tx.catalog.Known = tx.catalog.Known.Union(users)
}

func (tx *Tx) settleKnown() {
	if len(tx.met) > 0 {
		tx.catalog.Known, tx.met = tx.catalog.Known.Including(tx.met), tx.met[:0]
	}
}
