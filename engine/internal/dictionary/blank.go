package dictionary

import (
	"slices"

	"github.com/throngdb/throng/engine/internal/object"
)

// Live returns how many codes have a text, which is Len less the blanked ones.
func (d *Dictionary) Live() (n int) {
	for _, r := range d.runs {
		n += r.size
	}
	return n
}

// Blanked returns d without the texts of some ascending codes, or their hashes.
// Such a code reads as the empty text from then on, and is never given out again.
// Only the pages that held them are made anew.
func (d *Dictionary) Blanked(codes []uint32) *Dictionary {
	if len(codes) == 0 {
		return d
	}
	texts := make([]string, len(codes))
	for i, code := range codes {
		texts[i] = d.Text(code)
	}
	entries := d.sortedHashes(texts)
	for i, entry := range entries {
		entries[i] = entry&hashMask | uint64(codes[uint32(entry)])
	}
	slices.Sort(entries)
	next := &Dictionary{Folded: d.Folded, size: d.size, full: slices.Clone(d.full), tail: d.tail}
	for _, r := range d.runs {
		if r = r.without(entries); r.size > 0 {
			next.runs = append(next.runs, r)
		}
	}
	for len(codes) > 0 {
		if i := int(codes[0] / pageTexts); i < len(d.full) {
			next.full[i], codes = d.blankedPage(codes)
		} else {
			next.tail, codes = d.blankedPage(codes)
		}
	}
	return next
}

// blankedPage returns the page of the first code, and the codes of later pages.
func (d *Dictionary) blankedPage(codes []uint32) (*object.Object, []uint32) {
	var offsets [pageTexts + 1]uint32
	var joined []byte
	first := codes[0] / pageTexts * pageTexts
	for i := range min(pageTexts, d.size-first) {
		if len(codes) > 0 && codes[0] == first+i {
			codes = codes[1:]
		} else {
			joined = append(joined, d.Text(first+i)...)
		}
		offsets[i+1] = uint32(len(joined))
	}
	return object.New(object.Raw(offsets[:]), joined), codes
}

// without returns the run less some sorted entries.
func (r *run) without(entries []uint64) (next run) {
	var low uint64 // a hash may go on from one page to the next
	for i, page := range r.pages {
		from, _ := slices.BinarySearch(entries, low)
		low = uint64(r.lasts[i]) << 32
		n, _ := slices.BinarySearch(entries[from:], low|Missing)
		isGone := func(entry uint64) bool {
			_, found := slices.BinarySearch(entries[from:from+n], entry)
			return found
		}
		if n > 0 && slices.ContainsFunc(r.page(i), isGone) {
			next.addEntries(slices.DeleteFunc(slices.Clone(r.page(i)), isGone), (*object.Overflow)(nil).Take)
		} else {
			next.add(r.lasts[i], page)
		}
	}
	return next
}
