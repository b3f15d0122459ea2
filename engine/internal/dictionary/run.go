package dictionary

import (
	"slices"
	"sort"

	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/object"
)

const (
	// An entry has a text's hash in these bits and its code below them.
	hashMask uint64 = 0xffffffff_00000000

	pageEntries = 4096
	// A run is merged into the one before it unless it is this many times smaller.
	runRatio = 4
)

// run is a sorted list of entries, cut into pages.
type run struct {
	pages []*object.Object
	lasts []uint32 // each page's highest hash
	size  int
}

func (r *run) add(last uint32, page *object.Object) {
	r.pages, r.lasts, r.size = append(r.pages, page), append(r.lasts, last), r.size+page.Size()/8
}

// addEntries gives each new page to take.
func (r *run) addEntries(entries []uint64, take func(*object.Object) *object.Object) {
	for page := range slices.Chunk(entries, pageEntries) {
		r.add(uint32(page[len(page)-1]>>32), take(object.New(object.Raw(page))))
	}
}

// outgrows reports whether a run of that size is too large to stay loaded during
// a job. Each batch reads all of it, so its pages would only evict each other.
func outgrows(size int, overflow *object.Overflow) bool {
	return overflow != nil && 8*size > overflow.Budget()/4
}

func (r *run) glance(i int, buffer *[]byte) []uint64 {
	return object.View[uint64](r.pages[i].Glance(buffer))
}

func (r *run) page(i int) []uint64 { return object.View[uint64](r.pages[i].Bytes()) }

// place is where in a run a hash is expected.
type place struct {
	page    int
	entries []uint64
	at      int
	perHash float64
}

// appendMatches appends code<<32|index for each entry that has the hash of one
// of the sorted hash|index pairs.
//
// Hashes are uniform, so two proportional guesses land within a few entries. Each
// is made for a batch of hashes at a time, whose cache misses then overlap.
func (r *run) appendMatches(matches, hashes []uint64) []uint64 {
	var places [32]place
	page := 0
	hashes = hashes[:sort.Search(len(hashes), func(i int) bool { return uint32(hashes[i]>>32) > r.lasts[len(r.lasts)-1] })]
	for batch := range slices.Chunk(hashes, len(places)) {
		for i, h := range batch {
			page += kernel.Seek(r.lasts[page:], uint32(h>>32))
			var low uint32
			if page > 0 {
				low = r.lasts[page-1]
			}
			entries := r.page(page)
			places[i] = place{page, entries, 0, float64(len(entries)) / (float64(r.lasts[page]-low) + 1)}
			places[i].move(int64(h>>32) - int64(low))
		}
		for i, h := range batch {
			p := &places[i]
			p.move(int64(h>>32) - int64(p.entries[p.at]>>32))
		}
		for i, h := range batch {
			matches = r.appendMatchesNear(matches, &places[i], h)
		}
	}
	return matches
}

// move goes as far as a difference in hashes suggests.
func (p *place) move(difference int64) {
	p.at = max(0, min(p.at+int(float64(difference)*p.perHash), len(p.entries)-1))
	kernel.PrefetchValue(&p.entries[p.at])
}

func (r *run) appendMatchesNear(matches []uint64, p *place, h uint64) []uint64 {
	for p.at > 0 && p.entries[p.at-1]>>32 >= h>>32 {
		p.at--
	}
	for {
		for _, entry := range p.entries[p.at:] {
			if entry>>32 > h>>32 {
				return matches
			} else if entry>>32 == h>>32 {
				matches = append(matches, entry<<32|h&^hashMask)
			}
		}
		if p.page++; p.page == len(r.pages) {
			return matches
		}
		p.entries, p.at = r.page(p.page), 0
	}
}

// appendMatchesInPassing is appendMatches for a run that must not be loaded.
func (r *run) appendMatchesInPassing(matches, hashes []uint64) []uint64 {
	var buffer []byte
	for page, last := range r.lasts {
		var entries []uint64
		for _, h := range hashes {
			if uint32(h>>32) > last {
				break
			}
			if entries == nil {
				entries = r.glance(page, &buffer)
			}
			at, _ := slices.BinarySearch(entries, h&hashMask)
			for ; at < len(entries) && entries[at]>>32 == h>>32; at++ {
				matches = append(matches, entries[at]<<32|h&^hashMask)
			}
			if uint32(h>>32) < last { // the last hash may go on in the next page
				hashes = hashes[1:]
			}
		}
	}
	return matches
}

// withRun returns the runs with sorted entries added.
func withRun(runs []run, entries []uint64, overflow *object.Overflow) []run {
	var newest run
	newest.addEntries(entries, overflow.Take)
	n := len(runs)
	for ; n > 0 && runs[n-1].size < newest.size*runRatio; n-- {
		newest = merge(runs[n-1], newest, overflow)
	}
	return append(runs[:n:n], newest)
}

func merge(a, b run, overflow *object.Overflow) (merged run) {
	take := overflow.Take
	if outgrows(a.size+b.size, overflow) {
		take = overflow.Shed
	}
	var x, y []uint64
	var bufferA, bufferB []byte
	out := make([]uint64, 0, min(pageEntries, a.size+b.size))
	for i, j := 0, 0; ; {
		if len(x) == 0 && i < len(a.pages) {
			x, i = a.glance(i, &bufferA), i+1
		}
		if len(y) == 0 && j < len(b.pages) {
			y, j = b.glance(j, &bufferB), j+1
		}
		if len(out) == cap(out) || len(x)+len(y) == 0 {
			merged.addEntries(out, take)
			out = out[:0]
		}
		room := out[len(out):cap(out)]
		var fromX, fromY int
		switch {
		case len(x)+len(y) == 0:
			return merged
		case len(y) == 0:
			fromX = copy(room, x)
		case len(x) == 0:
			fromY = copy(room, y)
		default:
			for n := range min(len(room), len(x), len(y)) {
				takeY := 0
				if y[fromY] < x[fromX] {
					takeY = 1
				}
				room[n] = min(x[fromX], y[fromY])
				fromX, fromY = fromX+1-takeY, fromY+takeY
			}
		}
		x, y, out = x[fromX:], y[fromY:], out[:len(out)+fromX+fromY]
	}
}
