package dictionary

import (
	"slices"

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

func (r *run) addEntries(entries []uint64) {
	for page := range slices.Chunk(entries, pageEntries) {
		r.add(uint32(page[len(page)-1]>>32), object.New(object.Raw(page)))
	}
}

func (r *run) page(i int) []uint64 { return object.View[uint64](r.pages[i].Bytes()) }

// appendMatches appends code<<32|index for each entry that has the hash of one
// of the sorted hash|index pairs.
func (r *run) appendMatches(matches, hashes []uint64) []uint64 {
	first := 0
	for _, h := range hashes {
		hash := uint32(h >> 32)
		if r.lasts[first] < hash {
			skip, _ := slices.BinarySearch(r.lasts[first:], hash)
			if first += skip; first == len(r.pages) {
				break
			}
		}
		for p := first; p == first || p < len(r.pages) && r.lasts[p-1] == hash; p++ {
			page := r.page(p)
			for at := r.search(p, page, hash); at < len(page) && uint32(page[at]>>32) == hash; at++ {
				matches = append(matches, page[at]<<32|h&^hashMask)
			}
		}
	}
	return matches
}

// search returns where hash would start in page p. Hashes are uniform, so two
// proportional guesses land within a few entries.
func (r *run) search(p int, page []uint64, hash uint32) int {
	var low uint32
	if p > 0 {
		low = r.lasts[p-1]
	}
	perHash := float64(len(page)) / (float64(r.lasts[p]-low) + 1)
	at := min(int(float64(hash-low)*perHash), len(page)-1)
	at = max(0, min(at+int(float64(int64(hash)-int64(page[at]>>32))*perHash), len(page)-1))
	for at > 0 && uint32(page[at-1]>>32) >= hash {
		at--
	}
	for at < len(page) && uint32(page[at]>>32) < hash {
		at++
	}
	return at
}

// withRun returns the runs with sorted entries added.
func withRun(runs []run, entries []uint64) []run {
	var newest run
	newest.addEntries(entries)
	n := len(runs)
	for ; n > 0 && runs[n-1].size < newest.size*runRatio; n-- {
		newest = merge(runs[n-1], newest)
	}
	return append(runs[:n:n], newest)
}

func merge(a, b run) (merged run) {
	var x, y []uint64
	out := make([]uint64, 0, min(pageEntries, a.size+b.size))
	for i, j := 0, 0; ; {
		if len(x) == 0 && i < len(a.pages) {
			x, i = a.page(i), i+1
		}
		if len(y) == 0 && j < len(b.pages) {
			y, j = b.page(j), j+1
		}
		if len(out) == cap(out) || len(x)+len(y) == 0 {
			merged.addEntries(out)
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
