package dictionary

import (
	"context"
	"slices"
	"sync"

	"github.com/throngdb/throng/engine/value"
)

// A window is the hashes that agree in their high half.
const (
	windows     = 1 << 16
	windowShift = 48 // of an entry
)

// Spellings visits each group of two or more texts that differ only in case or
// Unicode form, as ascending codes. It searches on up to that many goroutines, and
// visits on one at a time. The dictionary must be Folded.
func (d *Dictionary) Spellings(ctx context.Context, workers int, visit func(codes []uint32)) error {
	var mu sync.Mutex
	// Hashes are uniform, so a share of the windows has that share of the texts.
	window := func(code uint32) uint64 { return uint64(code) * windows / uint64(d.size) }
	return d.Share(ctx, workers, func() func(first, end uint32) {
		seen := new(sightings)
		return func(first, end uint32) {
			groups := d.byFoldedText(d.sharedHashes(window(first), window(end), seen))
			mu.Lock()
			defer mu.Unlock()
			for _, group := range groups {
				if len(group) > 1 {
					visit(group)
				}
			}
		}
	})
}

// byFoldedText groups the codes of the texts that have one of some sorted hashes.
func (d *Dictionary) byFoldedText(hashes []uint64) map[string][]uint32 {
	groups := make(map[string][]uint32, len(hashes))
	for _, match := range d.matches(hashes, nil) {
		code := uint32(match >> 32)
		folded := value.Fold(d.Text(code))
		groups[folded] = append(groups[folded], code)
	}
	return groups
}

// sightings has, for each low half of a hash, the window in which it was last
// seen, so that it never needs clearing. Its zeros pass off the hashes of the first
// window as seen, which only costs a look at their texts.
type sightings [1 << 16]uint16

// sharedHashes returns the sorted hashes that several texts have in some windows.
// It takes all runs through one window at a time, which is quicker than a merge.
func (d *Dictionary) sharedHashes(window, end uint64, seen *sightings) (shared []uint64) {
	cursors := make([]cursor, len(d.runs))
	for i := range cursors {
		cursors[i] = d.runs[i].from(window)
	}
	for window < end {
		next := end
		for i := range cursors {
			for c := &cursors[i]; c.window() == window; {
				c.entries, shared = seen.note(window, c.entries, shared)
			}
			next = min(next, cursors[i].window())
		}
		window = next
	}
	slices.Sort(shared)
	return slices.Compact(shared)
}

// note takes a window's hashes off the start of some entries, and appends to shared
// those that it has seen before.
func (s *sightings) note(window uint64, entries, shared []uint64) (_, _ []uint64) {
	for i, entry := range entries {
		if entry>>windowShift != window {
			return entries[i:], shared
		}
		last := &s[uint16(entry>>32)]
		if *last == uint16(window) {
			shared = append(shared, entry&hashMask)
		}
		*last = uint16(window)
	}
	return nil, shared
}

// cursor is what is left of a run: some entries, and the pages from next on.
type cursor struct {
	run     *run
	entries []uint64
	next    int
}

func (r *run) from(window uint64) cursor {
	page, _ := slices.BinarySearch(r.lasts, uint32(window<<(windowShift-32)))
	if page == len(r.pages) {
		return cursor{run: r, next: page}
	}
	at, _ := slices.BinarySearch(r.page(page), window<<windowShift)
	return cursor{r, r.page(page)[at:], page + 1}
}

// window returns that of the next entry, or one past the last.
func (c *cursor) window() uint64 {
	if len(c.entries) == 0 {
		if c.next == len(c.run.pages) {
			return windows
		}
		c.entries, c.next = c.run.page(c.next), c.next+1
	}
	return c.entries[0] >> windowShift
}
