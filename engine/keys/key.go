package keys

import (
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/keyspace"
)

// Kind is what a key holds.
type Kind = keyspace.Kind

// The kinds.
const (
	None   = keyspace.None
	String = keyspace.String
	Places = keyspace.Places
)

// Key is a key as its Tx sees it. One that does not exist reads as an empty
// string and as a set without members, and writing to it makes it either.
type Key struct {
	tx     *Tx
	name   string
	stored keyspace.Value // what the catalog has, which may have expired
	tag    *catalog.Entry // set if that is a tag

	value      keyspace.Value
	ownsInline bool               // value.Inline may be changed in place
	flips      pending            // bits that may differ from value.Bits
	scores     map[string]float64 // scores that may differ from value.Members
	gained     int                // how many members those add
	unmeasured bool               // a tag, whose users may lie past value.Length

	isTag   bool // as long as it is a string
	changed bool

	followers []follower
	replaced  bool     // followers must compare the whole value with the stored one
	offsets   []uint64 // otherwise, the bits that were written
	members   []string // and the members
}

// Kind returns what the key holds.
func (k *Key) Kind() Kind { return k.value.Kind }

// Exists reports whether the key holds anything.
func (k *Key) Exists() bool { return k.value.Kind != None }

// Expiry returns the key's last moment in Unix milliseconds, or 0 for none.
func (k *Key) Expiry() int64 { return k.value.Expiry }

// Size returns about how many bytes the key takes when loaded.
func (k *Key) Size() uint64 {
	size := uint64(14 + len(k.name) + len(k.value.Inline))
	if k.gather(); k.value.Bits != nil {
		size += k.value.Bits.Bitmap().Size()
	}
	if k.value.Members != nil {
		size += k.value.Members.Size()
	}
	return size
}

// Expire sets the expiry of a key that exists.
func (k *Key) Expire(at int64) {
	k.effect(expireEffect).Int(at)
	k.value.Expiry = at
}

// Delete removes the key.
func (k *Key) Delete() {
	k.effect(deleteEffect)
	k.remove()
}

func (k *Key) remove() {
	k.replace(keyspace.Value{})
	k.isTag = k.tx.adoptsAsTag(k.name)
}

// MoveTo gives another key this one's value and expiry, and removes this one. A
// tag that holds text IDs must not be moved, unless to a key that TakesUsers.
func (k *Key) MoveTo(other *Key) {
	k.effect(moveEffect).Text(other.name)
	other.touch()
	k.measure()
	k.gather()
	other.replace(k.value)
	k.remove()
	other.admit()
}

// TakesUsers reports whether a string under this key is a tag.
func (k *Key) TakesUsers() bool { return k.isTag }

// touch is called before every change.
func (k *Key) touch() {
	if !k.changed {
		k.changed, k.tx.changed = true, append(k.tx.changed, k)
	}
	if len(k.tx.writer.watches) > 0 {
		for w := range k.tx.writer.watches[k.name] {
			w.disturbed = true
		}
	}
}

func (k *Key) replace(v keyspace.Value) {
	k.value, k.replaced = v, true
	k.flips, k.scores, k.gained, k.ownsInline, k.unmeasured = pending{}, nil, 0, false, false
}

// gather folds the pending changes into the value.
func (k *Key) gather() {
	if k.flips.used > 0 {
		used := k.flips.used
		k.value.Bits = keyspace.Stored(k.flips.applyTo(k.value.Bits.Bitmap()))
		if n := len(k.flips.slots); used > 64 && n <= maxSpareSlots {
			k.tx.writer.flips = k.flips
		}
		k.flips = pending{}
	}
	if k.scores != nil {
		k.value.Members, k.scores, k.gained = k.value.Members.With(k.scores), nil, 0
	}
}
