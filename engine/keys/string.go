package keys

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/keyspace"
)

// MaxBytes is the length that a string must keep within: a bit for every integer ID.
const MaxBytes = catalog.FirstText / 8

// Len returns a string's length in bytes.
func (k *Key) Len() uint64 {
	k.measure()
	return k.value.Length
}

// HoldsTextIDs reports whether the key is a tag with users whom no offset stands
// for. It then has no bytes, and only Bit, SetBit and Count make sense.
func (k *Key) HoldsTextIDs() bool {
	if k.value.Bits == nil || k.value.Bits.Formula() != nil {
		return false
	}
	users := k.value.Bits.Bitmap()
	return users.EndChunk() > catalog.FirstText>>16/bitmap.ChunkBlocks && users.End() > catalog.FirstText
}

// measure makes a tag long enough for users who were added to it by name.
func (k *Key) measure() {
	if k.unmeasured {
		if end := k.stored.Bits.Bitmap().End(); end <= catalog.FirstText {
			k.value.Length = max(k.value.Length, (end+7)/8)
		}
		k.unmeasured = false
	}
}

// bits returns a string in the form of a long one.
func (k *Key) bits() *keyspace.Bits {
	k.gather()
	return bitsOf(k.value)
}

func bitsOf(v keyspace.Value) *keyspace.Bits {
	if v.Bits != nil {
		return v.Bits
	}
	return keyspace.Stored(bitmap.FromBytes(0, v.Inline))
}

// AppendBytes appends the bytes from first up to end, with zeros past the string's own end.
func (k *Key) AppendBytes(dst []byte, first, end uint64) []byte {
	if k.value.Bits == nil {
		n := uint64(len(k.value.Inline))
		part := k.value.Inline[min(first, n):min(end, n)]
		return append(append(dst, part...), make([]byte, end-first-uint64(len(part)))...)
	}
	if end-first > fewBytes {
		return k.bits().Bitmap().AppendBytes(dst, first, end)
	}
	for position := first * 8; position < end*8; position++ {
		if position%8 == 0 {
			dst = append(dst, 0)
		}
		if k.Bit(position) {
			dst[len(dst)-1] |= 0x80 >> (position % 8)
		}
	}
	return dst
}

// fewBytes are read and written bit by bit, which leaves pending flips pending.
const fewBytes = 9

// Bit reports whether the bit at an offset is set.
func (k *Key) Bit(offset uint64) bool {
	if k.value.Bits == nil {
		return offset/8 < uint64(len(k.value.Inline)) && k.value.Inline[offset/8]&(0x80>>(offset%8)) != 0
	}
	if set, ok := k.flips.bit(offset); ok {
		return set
	}
	if set, ok := k.tx.foresight.take(k.value.Bits, offset); ok {
		return set
	}
	return k.value.Bits.Has(offset)
}

// Count returns how many bits are set.
func (k *Key) Count() uint64 {
	if k.value.Bits == nil {
		return k.CountRange(0, k.value.Length*8)
	}
	return k.bits().Count()
}

// CountRange returns how many bits from first up to end are set, within the length.
func (k *Key) CountRange(first, end uint64) (count uint64) {
	if k.value.Bits != nil {
		return k.bits().Bitmap().CountRange(first, end)
	}
	for ; first < end; first = first/8*8 + 8 {
		b := k.value.Inline[first/8] >> (8 - min(8, end-first/8*8)) << (8 - min(8, end-first/8*8))
		count += uint64(bits.OnesCount8(b << (first % 8)))
	}
	return count
}

// Find returns the first offset from first on whose bit is as wanted, or else
// end, which is within the length.
func (k *Key) Find(set bool, first, end uint64) uint64 {
	if k.value.Bits == nil {
		return min(end, bitmap.FindInBytes(k.value.Inline, set, first))
	}
	return k.bits().Bitmap().Find(set, first, end)
}

// Content says whether the bits of a string stand for anything on their own.
type Content bool

const (
	// Bitwise bits that are set in a tag make their users known.
	Bitwise Content = false
	// Opaque bytes, such as a counter's digits, stand for nobody, so their key is no tag.
	Opaque Content = true
)

// Set makes the key a string of a copy of data, with an expiry or 0.
func (k *Key) Set(data []byte, expiry int64, content Content) {
	w := k.effect(setEffect)
	logBytes(w, data)
	logged := slices.Clip(w.Bytes[len(w.Bytes)-len(data):])
	w.Int(expiry)
	w.Bool(bool(content))
	v := keyspace.Value{Kind: String, Expiry: expiry, Length: uint64(len(data))}
	if len(data) <= keyspace.MaxInline {
		v.Inline = logged // until settling copies it into a page
	} else {
		v.Bits = keyspace.Stored(bitmap.FromBytes(0, data))
	}
	k.replace(v)
	k.takeContent(content)
	k.admit()
}

// grow makes the key a string of at least that length, and ready to be changed.
func (k *Key) grow(length uint64) {
	v := &k.value
	v.Kind, v.Length = String, max(v.Length, length)
	if v.Bits != nil {
		return
	}
	if v.Length > keyspace.MaxInline {
		v.Bits, v.Inline = bitsOf(*v), nil
		return
	}
	if !k.ownsInline {
		v.Inline, k.ownsInline = bytes.Clone(v.Inline), true
	}
	v.Inline = append(v.Inline, make([]byte, int(v.Length)-len(v.Inline))...)
}

// SetBit writes one bit, lengthening the string as needed, and returns what it was.
// Setting an erased user's does nothing.
func (k *Key) SetBit(offset uint64, set bool) (was bool) {
	if set && k.barsOffset(offset) {
		return false
	}
	was = k.Bit(offset)
	meets := set && k.holdsUsers()
	if was == set && offset/8 < k.value.Length && (!meets || !k.value.Derived && len(k.followers) == 0) {
		return was
	}
	if set {
		k.effect(setBitEffect).Uint(offset)
	} else {
		k.effect(clearBitEffect).Uint(offset)
	}
	if meets {
		k.tx.meet(offset)
	}
	k.grow(offset/8 + 1)
	if was != set {
		k.flip(offset, set)
	}
	if len(k.followers) > 0 && (set || was) {
		k.offsets = append(k.offsets, offset)
	}
	return was
}

func (k *Key) flip(offset uint64, set bool) {
	if k.value.Bits == nil {
		k.value.Inline[offset/8] ^= 0x80 >> (offset % 8)
		return
	}
	if w := k.tx.writer; k.flips.slots == nil {
		k.flips, w.flips = w.flips, pending{}
	}
	k.flips.flip(offset, set)
}

// Write puts data at a byte offset, lengthening the string as needed.
func (k *Key) Write(offset uint64, data []byte, content Content) {
	w := k.effect(writeEffect)
	w.Uint(offset)
	logBytes(w, data)
	w.Bool(bool(content))
	end := offset + uint64(len(data))
	k.grow(end)
	k.takeContent(content)
	meets := k.holdsUsers() && content == Bitwise
	if k.value.Bits != nil && len(data) > 16*fewBytes {
		written := k.withoutErased(bitmap.FromBytes(offset, data))
		k.value.Bits = keyspace.Stored(k.bits().Bitmap().Difference(bitmap.FromRange(offset*8, end*8)).Union(written))
		if k.replaced = true; meets {
			k.tx.meetAll(written)
		}
		return
	}
	for i := range uint64(len(data)) * 8 {
		position, set := offset*8+i, data[i/8]&(0x80>>(i%8)) != 0
		if k.Bit(position) == set || set && k.barsOffset(position) {
			continue
		}
		if k.flip(position, set); meets && set {
			k.tx.meet(position)
		}
		if len(k.followers) > 0 {
			k.offsets = append(k.offsets, position)
		}
	}
}
