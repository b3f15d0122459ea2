package object

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
)

var (
	// ErrExpired is a read of a version that is gone.
	ErrExpired = errors.New("the version has expired")
	// ErrErased is a read of a version from before an erasure.
	ErrErased = fmt.Errorf("%w, because users have been erased since; start again", ErrExpired)
)

// looseObject is what a pool knows of a stored object that no checkpoint needs.
type looseObject struct {
	saver *Overflow // if one saved it and no checkpoint has needed it since
	// An object that is condemned is deleted whether or not a version refers to it.
	condemned, deleted bool
}

// Condemn has the next Purge delete every loose object, except those of the
// overflows that are spared. The last checkpoint must hold all else that is to
// stay readable.
func (p *Pool) Condemn(spared func(*Overflow) bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for id, o := range p.loose {
		if !o.condemned && (o.saver == nil || !spared(o.saver)) {
			p.loose[id] = looseObject{condemned: true}
		}
	}
}

// Purge deletes the condemned objects, and clears the store's files of them and
// of all that was deleted or overwritten before.
func (p *Pool) Purge(ctx context.Context) error {
	p.deleting.Lock() // a deletion that is under way must come first
	p.mu.Lock()
	due := maps.Clone(p.loose)
	p.mu.Unlock()
	p.deleting.Unlock()
	maps.DeleteFunc(due, func(_ uint64, o looseObject) bool { return !o.condemned || o.deleted })
	if err := p.store.Purge(ctx, slices.Sorted(maps.Keys(due))); err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for id := range due {
		p.loose[id] = looseObject{condemned: true, deleted: true}
	}
	return nil
}

func (p *Pool) isCondemned(id uint64) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.loose[id].condemned
}

// DeleteOrphans removes from the store what no version can read any more.
func (p *Pool) DeleteOrphans() error {
	p.deleting.Lock()
	defer p.deleting.Unlock()
	return p.store.DeleteObjects(p.takeOrphans())
}

// takeOrphans leaves the condemned ones to the purge, which rewrites fewer files
// for them than it would for one batch of deletions.
func (p *Pool) takeOrphans() (ids []uint64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.orphaned = slices.DeleteFunc(p.orphaned, func(id uint64) bool {
		o := p.loose[id]
		if o.condemned && !o.deleted {
			return false
		}
		if delete(p.loose, id); !o.deleted {
			ids = append(ids, id)
		}
		return true
	})
	return ids
}
