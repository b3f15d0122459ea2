package bitmap

import "github.com/throngdb/throng/engine/internal/kernel"

// Warming is some bitmaps that are about to be read. It may end in nils.
type Warming [32]*Bitmap

// Start begins to load their first blocks, if they are in memory. The way there
// is a chain of cache misses, so each link is taken for all of them together.
func (w *Warming) Start() {
	var extents [len(w)]*extent
	n := 0
	for _, b := range w {
		if b != nil && len(b.extents()) > 0 {
			extents[n] = b.extents()[0]
			n++
		}
	}
	var data [len(w)][]byte
	for i, e := range extents[:n] {
		data[i] = e.base.Peek()
	}
	for i, e := range extents[:n] {
		e.prefetchTable()
		kernel.PrefetchAll(data[i][:min(len(data[i]), 256)])
	}
}
