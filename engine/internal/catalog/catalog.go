// Package catalog says what names and IDs mean at one version of the data.
package catalog

import (
	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/dictionary"
)

// Catalog is everything that a database holds.
//
// Readers may share a catalog freely, because nobody changes one that has been
// handed out. A writer forks it, changes the fork, and either publishes that or
// lets it go. Forking takes constant time: the name trees are copied on write
// and everything that they point to is immutable.
type Catalog struct {
	// Known is every user. All other bitmaps are subsets of it.
	Known *bitmap.Bitmap
	// IDs gives text IDs their positions.
	IDs *dictionary.Dictionary
	// Names holds the tags, attributes and events, and Saved the saved segments.
	Names, Saved Names
	// Feeds holds what has been exported as changes.
	Feeds Names
	Zone  Zone
}

// New returns an empty catalog.
func New() *Catalog {
	return &Catalog{Known: bitmap.Empty, IDs: new(dictionary.Dictionary), Names: newNames(), Saved: newNames(), Feeds: newNames(), Zone: utc}
}

// Fork returns a copy to change. Only one goroutine may fork a given catalog.
func (c *Catalog) Fork() *Catalog {
	fork := *c
	fork.Names.tree, fork.Saved.tree, fork.Feeds.tree = c.Names.tree.Copy(), c.Saved.tree.Copy(), c.Feeds.tree.Copy()
	return &fork
}
