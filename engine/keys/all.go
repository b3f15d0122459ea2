package keys

import (
	"fmt"
	"iter"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/keyspace"
)

// Match reports whether a name fits a pattern in Redis's syntax.
func Match(pattern string, name []byte) bool { return keyspace.Match(pattern, name) }

// tags yields the tags, expired or not.
func (tx *Tx) tags() iter.Seq[*catalog.Entry] {
	return func(yield func(*catalog.Entry) bool) {
		for e := range tx.catalog.Names.After("") {
			if e.Kind == catalog.TagKind && !yield(e) {
				return
			}
		}
	}
}

// Len returns how many keys there are. One that expired within the last second
// may still count.
func (tx *Tx) Len() int {
	tx.whole()
	n := tx.catalog.Keys.Len()
	for range tx.tags() {
		n++
	}
	return n
}

// Scan visits about count keys from a cursor on, and returns the next cursor. A
// scan starts and ends with 0, and visits each key that exists throughout.
func (tx *Tx) Scan(cursor uint64, count int, visit func(name []byte, kind Kind)) uint64 {
	tx.whole()
	last := cursor
	for item := range tx.catalog.Keys.From(cursor << cursorShift) {
		at := item.Rank >> cursorShift
		if count--; count < 0 && at != last {
			return at
		}
		if last = at; !keyspace.IsDue(item.Expiry, tx.now) {
			visit(item.Key, item.Kind)
		}
	}
	// Tags come last, so that a key which is adopted meanwhile is not missed.
	for e := range tx.tags() {
		if !keyspace.IsDue(tx.expiryOf(e), tx.now) {
			visit([]byte(e.Name), String)
		}
	}
	return 0
}

// cursorShift keeps a cursor exact in clients that read it as a floating-point number.
const cursorShift = 12

// Flush removes all keys, and with the tags all known users. It is refused while
// the database holds anything else, which no Redis client would expect to lose.
func (tx *Tx) Flush() error {
	tx.whole()
	c := tx.catalog
	for _, names := range [...]catalog.Names{c.Names, c.Saved, c.Feeds} {
		for e := range names.After("") {
			if e.Kind != catalog.TagKind {
				return fmt.Errorf("the database holds more than keys (%q is %v), so it is not flushed", e.Name, e.Kind)
			}
		}
	}
	for name, watches := range tx.writer.watches {
		for w := range watches {
			w.disturbed = w.disturbed || tx.load([]byte(name)).Exists()
		}
	}
	tx.log.Uint(flushEffect)
	empty := catalog.New()
	c.Keys, c.Known, c.Names, c.Lifetimes = empty.Keys, empty.Known, empty.Names, empty.Lifetimes
	return nil
}

// Expired returns the names of the keys whose time has passed.
func (tx *Tx) Expired() [][]byte {
	names := tx.catalog.Keys.Expired(tx.now)
	for life := range tx.catalog.Lifetimes.All() {
		if keyspace.IsDue(life.Expires, tx.now) {
			names = append(names, []byte(life.Name))
		}
	}
	return names
}

// Reap removes those of the named keys that have expired.
func (tx *Tx) Reap(names [][]byte) {
	for _, name := range names {
		if k := tx.Key(name); !k.Exists() && !k.changed && k.stored.Kind != None {
			k.effect(deleteEffect)
		}
	}
}
