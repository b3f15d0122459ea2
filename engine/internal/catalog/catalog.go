// Package catalog says what names and IDs mean at one version of the data.
package catalog

import (
	"crypto/rand"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/dictionary"
	"github.com/throngdb/throng/engine/internal/keyspace"
	"github.com/throngdb/throng/engine/internal/wire"
)

// Catalog is everything that a database holds.
//
// Readers may share a catalog freely, because nobody changes one that has been
// handed out. A writer forks it, changes the fork, and either publishes that or
// lets it go. Forking takes constant time: the name trees are copied on write
// and everything that they point to is immutable.
type Catalog struct {
	// Known is every user. All bitmaps under names are subsets of it, except for
	// a tag that is Derived.
	Known *bitmap.Bitmap
	// IDs gives text IDs their positions.
	IDs *dictionary.Dictionary
	// Names holds the tags, attributes and events, and Saved the saved segments.
	Names, Saved Names
	// Feeds holds what has been exported as changes.
	Feeds Names
	Zone  Zone
	// Epoch is a random secret that a restore replaces. Positions and page tokens
	// mean something only within one epoch.
	Epoch Epoch
	// Receipts remembers the recent writes that had an idempotency key.
	Receipts Receipts
	// Keys holds the keys that are not tags, and Bridge says which ones become so.
	Keys   *keyspace.Space
	Bridge *Bridge
	// Lifetimes says when tags expire and how long events are kept.
	Lifetimes Lifetimes
	// Erased is who may not become known again, and Era tells whether anybody has
	// been erased since this catalog.
	Erased *Erasures
	Era    *Era
	// Bookmarks says how far outside streams have been ingested.
	Bookmarks *Bookmarks
	// Shard is set in a cluster. It is not stored.
	Shard *Shard
}

// Epoch tells one history of the data from any other.
type Epoch string

// NewEpoch returns one that has never been used.
func NewEpoch() Epoch { return Epoch(rand.Text()) }

// Encode writes the epoch.
func (e Epoch) Encode(w *wire.Writer) { w.Text(string(e)) }

// New returns an empty catalog.
func New() *Catalog {
	return &Catalog{
		Known: bitmap.Empty, IDs: new(dictionary.Dictionary), Names: newNames(), Saved: newNames(), Feeds: newNames(), Zone: utc,
		Receipts: newReceipts(), Lifetimes: newLifetimes(), Keys: keyspace.Empty, Bridge: firstBridge,
		Erased: noErasures, Era: new(Era), Bookmarks: noBookmarks,
	}
}

// Fork returns a copy to change. Only one goroutine may fork a given catalog.
func (c *Catalog) Fork() *Catalog {
	fork := *c
	fork.Names.tree, fork.Saved.tree, fork.Feeds.tree = c.Names.tree.Clone(), c.Saved.tree.Clone(), c.Feeds.tree.Clone()
	fork.Receipts, fork.Lifetimes = c.Receipts.fork(), c.Lifetimes.fork()
	return &fork
}
