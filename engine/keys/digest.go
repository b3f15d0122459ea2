package keys

import (
	"encoding/binary"
	"math"

	"github.com/cespare/xxhash/v2"
)

// Digest hashes a value, so that two servers can compare one without sending it.
// Give it a string's bytes in order, or members by score and then by name.
type Digest struct {
	hash    xxhash.Digest
	started bool
}

// NewDigest starts one for a kind of value.
func NewDigest(kind Kind) (d Digest) {
	d.hash.ResetWithSeed(uint64(kind))
	return d
}

// Append adds bytes. It leaves out the count that a HyperLogLog keeps in its
// header, which Redis rewrites when the key is only read. The first bytes given
// must include that header.
func (d *Digest) Append(data []byte) {
	const countAt, header = 8, 16
	if !d.started && len(data) >= header && ContentOf(data) == Opaque {
		_, _ = d.hash.Write(data[:countAt])
		data = data[header:]
	}
	d.started = true
	_, _ = d.hash.Write(data)
}

// Place adds a member.
func (d *Digest) Place(member []byte, score float64) {
	var head [16]byte
	binary.LittleEndian.PutUint64(head[:], math.Float64bits(score))
	binary.LittleEndian.PutUint64(head[8:], uint64(len(member)))
	_, _ = d.hash.Write(head[:])
	_, _ = d.hash.Write(member)
}

// Sum is never 0, which stands for no value.
func (d *Digest) Sum() uint64 { return max(1, d.hash.Sum64()) }

// Digest returns the sum of the key's value.
func (k *Key) Digest() uint64 {
	d := NewDigest(k.Kind())
	switch {
	case !k.Exists():
		return 0
	case k.Kind() == Places:
		for member, score := range k.After(0) {
			d.Place(member, score)
		}
	case k.HoldsTextIDs():
		d = NewDigest(None) // no string is equal to it
	case k.value.Bits == nil:
		d.Append(k.value.Inline)
	default:
		const step = 64 << 10
		var piece []byte
		for at, end := uint64(0), k.Len(); at < end; at += step {
			piece = k.AppendBytes(piece[:0], at, min(at+step, end))
			d.Append(piece)
		}
	}
	return d.Sum()
}
