package keys

import (
	"math/bits"
	"math/rand/v2"

	"github.com/throngdb/throng/engine/internal/bitmap"
)

// pending is the bits of a long string that a Tx has flipped, as a hash table. A
// built-in map would be a tenth of a SETBIT's cost.
type pending struct {
	slots []uint64 // an offset above the flags, or zero. At most half are in use
	used  int
}

const (
	inUse     = 1 << iota
	isSet     // as the Tx sees it
	differs   // from the bitmap
	slotFlags = iota
)

// slot returns where an offset is or would be.
func (p *pending) slot(offset uint64) *uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15
	at, _ := bits.Mul64((offset^salt)*goldenRatio, uint64(len(p.slots)))
	for p.slots[at] != 0 && p.slots[at]>>slotFlags != offset {
		at = (at + 1) & uint64(len(p.slots)-1)
	}
	return &p.slots[at]
}

// salt keeps clients from choosing offsets that collide.
var salt = rand.Uint64()

// bit returns the bit at an offset, if it has been flipped.
func (p *pending) bit(offset uint64) (set, ok bool) {
	if p.used == 0 {
		return false, false
	}
	slot := *p.slot(offset)
	return slot&isSet != 0, slot != 0
}

// flip notes that the bit at an offset has changed to set.
func (p *pending) flip(offset uint64, set bool) {
	if 2*p.used >= len(p.slots) {
		p.grow()
	}
	slot := p.slot(offset)
	if *slot != 0 {
		*slot ^= isSet | differs
		return
	}
	if *slot, p.used = offset<<slotFlags|inUse|differs, p.used+1; set {
		*slot |= isSet
	}
}

func (p *pending) grow() {
	old := p.slots
	p.slots = make([]uint64, max(4, 4*len(old)))
	for _, slot := range old {
		if slot != 0 {
			*p.slot(slot >> slotFlags) = slot
		}
	}
}

// applyTo returns b with the flips, and empties p.
func (p *pending) applyTo(b *bitmap.Bitmap) *bitmap.Bitmap {
	// Each slot is moved to the front and kept or not, so no branch is mispredicted.
	flips := bitmap.Flips(p.slots[:0])
	for _, slot := range p.slots {
		flips.Add(slot>>slotFlags, slot&isSet != 0)
		flips = flips[:len(flips)-1+int(slot/differs&1)]
	}
	b = b.Flipped(flips)
	clear(p.slots)
	p.used = 0
	return b
}
