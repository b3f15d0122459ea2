package catalog

import "sync/atomic"

// Era is shared by the catalogs between one erasure and the next. Once it has
// ended they must not be read: they hold erased users, and their objects are
// being deleted. It is not stored.
type Era struct {
	// First is the version that began it, or 0 if it began before opening.
	First uint64
	ended atomic.Bool
}

// End ends the era.
func (e *Era) End() { e.ended.Store(true) }

// Ended reports whether it has ended.
func (e *Era) Ended() bool { return e.ended.Load() }
