package engine

import (
	"iter"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
)

// Version is all of the data as it was after one write.
//
// A version never changes, so readers and writers do not wait for each other,
// and all that is asked of one version agrees. There is nothing to release:
// what only old versions need is deleted once the last of them is unreachable.
type Version struct {
	db      *DB
	number  uint64
	catalog *catalog.Catalog
	plans   planCache
}

// Number counts the writes up to this version. It is the position in the log.
func (v *Version) Number() uint64 { return v.number }

// KnownUsers returns how many users there are.
func (v *Version) KnownUsers() uint64 { return v.catalog.Known.Count() }

// Layout is how a tag is held. It never changes an answer.
type Layout = bitmap.Layout

// The layouts.
const (
	// Auto holds each block in the form that is quickest to query for its size.
	Auto = bitmap.AutoLayout
	// Dense holds every block in use as 8 KiB in Redis's bit order.
	Dense = bitmap.DenseLayout
	// Roaring holds every block as roaring's smallest container.
	Roaring = bitmap.RoaringLayout
	// Both holds dense blocks to scan, and arrays of the sparse ones to list.
	Both = bitmap.BothLayout
)

// Kind is what a name stands for.
type Kind uint8

// The kinds.
const (
	Tag Kind = iota + 1
)

// NameInfo describes a name.
type NameInfo struct {
	Name   string
	Kind   Kind
	Users  uint64
	Layout Layout
	// Forms names the forms that the data is in, such as "packed+roaring".
	Forms string
	// Bytes is the memory that the data takes when all of it is loaded.
	Bytes uint64
}

// Names yields the names that sort after the given one, without regard to case.
func (v *Version) Names(after string) iter.Seq[NameInfo] {
	return func(yield func(NameInfo) bool) {
		for e := range v.catalog.After(after) {
			if !yield(NameInfo{e.Name, Tag, e.Tag.Count(), e.Tag.Layout(), e.Tag.Forms(), e.Tag.Size()}) {
				return
			}
		}
	}
}
