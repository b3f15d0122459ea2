// Package keys is the database seen as Redis sees one: binary keys for strings,
// which are also bits, and for sets of places. Every tag is such a key.
//
// Get a Tx from the engine's ViewKeys or UpdateKeys.
package keys

import (
	"sync"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/exec"
	"github.com/throngdb/throng/engine/internal/keyspace"
	"github.com/throngdb/throng/engine/internal/wire"
)

// MaxKeyBytes limits the name of a key that is written to, and of a member.
const MaxKeyBytes = 64 << 10

// Tx reads or changes the keys at one moment, for one goroutine.
//
// A Tx that writes gathers the changes to each key and settles them into the
// catalog at its end, so that thousands of one-bit writes copy a bitmap's
// overlays once. No change can fail: callers check first. Each one logs its
// effect, and those together with the clock reading are all that Replay needs.
type Tx struct {
	catalog   *catalog.Catalog
	executor  *exec.Executor
	now       int64
	last      *Key // the one asked for last, which is often asked for again
	foresight foresight
	scratch

	// The rest is only for writing.
	writer *Writer
	log    wire.Writer
	logged *Key // the key of the last effect
	debt   uint64
}

// Read returns a Tx that only reads.
func Read(c *catalog.Catalog, x *exec.Executor, now int64) *Tx {
	return &Tx{catalog: c, executor: x, now: now}
}

var views = sync.Pool{New: func() any { return new(Tx) }}

// View calls read with a Tx that only reads, and that ends with the call.
func View(c *catalog.Catalog, x *exec.Executor, now int64, read func(*Tx)) {
	tx := views.Get().(*Tx)
	tx.catalog, tx.executor, tx.now = c, x, now
	read(tx)
	if len(tx.keys) <= maxSpareKeys {
		*tx = Tx{keys: blanked(tx.keys)}
		views.Put(tx)
	}
}

// Now returns the Tx's clock reading, in Unix milliseconds.
func (tx *Tx) Now() int64 { return tx.now }

// Logged returns how many bytes the effects so far take.
func (tx *Tx) Logged() int { return len(tx.log.Bytes) }

// Key returns the key with a name, which need not exist. It is valid until the
// next call of a method of the Tx that concerns all keys.
func (tx *Tx) Key(name []byte) *Key {
	if k := tx.last; k != nil && k.name == string(name) {
		return k
	}
	k := tx.open[string(name)]
	if k == nil {
		if k = tx.load(name); tx.writer != nil {
			tx.open[k.name] = k
		}
	}
	tx.last = k
	return k
}

func (tx *Tx) load(name []byte) *Key {
	k := tx.blankKey()
	k.tx, k.name, k.stored = tx, string(name), tx.catalog.Keys.Find(name)
	if k.stored.Kind == None {
		if e := tx.catalog.Names.Exact(k.name); e != nil && e.Kind == catalog.TagKind {
			traits := keyspace.Traits{Expiry: tx.expiryOf(e), Length: e.Length, Derived: e.Derived}
			k.tag, k.stored = e, keyspace.Value{Kind: String, Traits: traits, Bits: keyspace.Stored(e.Tag)}
		}
	}
	if k.replaced = keyspace.IsDue(k.stored.Expiry, tx.now); !k.replaced {
		k.value, k.isTag, k.unmeasured = k.stored, k.tag != nil, k.tag != nil
	}
	if tx.writer != nil {
		// A string that is not a tag becomes one only by Adopt, which meets its users.
		k.isTag, k.followers = k.isTag || k.Kind() != String && tx.adoptsAsTag(k.name), tx.followersOf(k.name)
	}
	return k
}

// settle puts the changes so far into the catalog.
func (tx *Tx) settle() {
	c := tx.catalog
	tx.settleKnown()
	items := tx.items
	for _, k := range tx.changed {
		k.gather()
		isTag := k.isTag && k.value.Kind == String
		if isTag {
			tx.putTag(k)
		} else if k.tag != nil {
			c.Names.Delete(k.tag)
			c.Lifetimes.Delete(k.name)
		}
		if !isTag {
			items = append(items, keyspace.Item{Key: []byte(k.name), Value: k.value, New: k.stored.Kind == None || k.tag != nil})
		} else if k.tag == nil && k.stored.Kind != None {
			items = append(items, keyspace.Item{Key: []byte(k.name)})
		}
		for _, f := range k.followers {
			f.follow(k)
		}
	}
	c.Keys = c.Keys.With(items)
	clear(tx.open)
	clear(items)
	tx.items, tx.changed, tx.last, tx.logged = items[:0], tx.changed[:0], nil, nil
}

// whole is called before anything that concerns all keys. Where a Tx settles
// can bear on the outcome, so that is logged too.
func (tx *Tx) whole() {
	if len(tx.changed) > 0 {
		tx.log.Uint(settleEffect)
	}
	if tx.writer != nil {
		tx.settle()
	}
}

func (tx *Tx) putTag(k *Key) {
	c, users := tx.catalog, k.bits().Bitmap()
	if k.tag != nil {
		users = users.InLayout(k.tag.Tag.Layout())
	}
	c.Names.Put(&catalog.Entry{Name: k.name, Kind: catalog.TagKind, Tag: users, Length: k.value.Length, Derived: k.value.Derived})
	if k.value.Expiry == 0 {
		c.Lifetimes.Delete(k.name)
	} else {
		c.Lifetimes.Put(&catalog.Lifetime{Name: k.name, Expires: k.value.Expiry})
	}
}

func (tx *Tx) expiryOf(tag *catalog.Entry) int64 {
	if life := tx.catalog.Lifetimes.Of(tag.Name); life != nil {
		return life.Expires
	}
	return 0
}
