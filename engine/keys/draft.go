package keys

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/keyspace"
)

const sketchMark = "HYLL"

// ContentOf tells a HyperLogLog, whose bits are nobody, by its first bytes.
func ContentOf(data []byte) Content { return Content(bytes.HasPrefix(data, []byte(sketchMark))) }

// CheckPlace refuses what a geo key cannot hold. Redis gives a point on the
// map's edge a score with two more bits than the usual 52.
func CheckPlace(member []byte, score float64) error {
	if len(member) > MaxKeyBytes {
		return fmt.Errorf("a member has %d bytes, and the limit is %d", len(member), MaxKeyBytes)
	}
	if !(score >= 0 && score < 1<<54) || score != float64(uint64(score)) {
		return fmt.Errorf("the score %v is not a place", score)
	}
	return nil
}

// Draft builds a large value in pieces, outside any Tx. It takes either bytes or members.
type Draft struct {
	value  keyspace.Value
	head   []byte // all of a string that is short enough to lie inline
	bits   *bitmap.Builder
	scores map[string]float64
}

var errMixed = errors.New("a value has either bytes or members")

// Append lengthens the string. Each piece but the last must be a multiple of 8 KiB.
func (d *Draft) Append(piece []byte) error {
	v := &d.value
	switch {
	case v.Kind == Places:
		return errMixed
	case v.Length%kernel.BlockBytes != 0:
		return fmt.Errorf("each piece but the last must be a multiple of %d bytes", kernel.BlockBytes)
	case v.Length+uint64(len(piece)) > MaxBytes:
		return fmt.Errorf("a string has at most %d bytes", MaxBytes)
	case v.Length == 0:
		v.Kind, v.Derived, d.bits = String, bool(ContentOf(piece)), bitmap.NewBuilder(bitmap.AutoLayout)
		d.head = bytes.Clone(piece[:min(len(piece), keyspace.MaxInline)])
	}
	for key, block := range bitmap.FromBytes(v.Length, piece).Blocks() {
		d.bits.Add(key, block)
	}
	v.Length += uint64(len(piece))
	return nil
}

// Place adds a member that CheckPlace has passed.
func (d *Draft) Place(member []byte, score float64) error {
	if d.value.Kind == String {
		return errMixed
	}
	if d.scores == nil {
		d.value.Kind, d.scores = Places, map[string]float64{}
	}
	d.scores[string(member)] = score
	return nil
}

// Finish ends the draft, and returns the digest of what it holds.
func (d *Draft) Finish() uint64 {
	switch v := &d.value; {
	case v.Kind == Places:
		v.Members, d.scores = keyspace.NoMembers.With(d.scores), nil
	case v.Length <= keyspace.MaxInline:
		v.Inline = d.head
	default:
		v.Bits, d.bits = keyspace.Stored(d.bits.Bitmap()), nil
	}
	return (&Key{tx: new(Tx), value: d.value}).Digest()
}

// Install gives the key the value of a finished draft. That is too large for the
// log, so the Tx must be made durable by a checkpoint.
func (k *Key) Install(d *Draft, expiry int64) {
	k.touch()
	v := d.value
	v.Expiry = expiry
	k.replace(v)
	k.admit()
}
