package dictionary

import (
	"context"
	"iter"
	"maps"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/value"
)

// stretchPages is how many pages a goroutine scans at a time.
const stretchPages = 64

// Passing returns the ascending codes of the texts that pass a test once they are
// folded. It tests on up to that many goroutines, and a text is valid only during
// its test.
func (d *Dictionary) Passing(ctx context.Context, workers int, test func(folded string) bool) ([]uint32, error) {
	const stretch = stretchPages * pageTexts
	found := make([][]uint32, (d.Len()+stretch-1)/stretch)
	var claimed atomic.Int64
	var group errgroup.Group
	for range min(max(workers, 1), len(found)) {
		group.Go(func() (err error) {
			defer object.Catch(&err)
			var buffer []byte
			for i := int(claimed.Add(1) - 1); i < len(found) && ctx.Err() == nil; i = int(claimed.Add(1) - 1) {
				for first := i * stretch; first < min((i+1)*stretch, d.Len()); first += pageTexts {
					found[i] = d.appendPassing(found[i], uint32(first), &buffer, test)
				}
			}
			return ctx.Err()
		})
	}
	err := group.Wait()
	return slices.Concat(found...), err
}

// appendPassing scans the page that starts with a code. It lowers all of its
// texts in one go, which is all that folding does to most.
func (d *Dictionary) appendPassing(codes []uint32, first uint32, buffer *[]byte, test func(string) bool) []uint32 {
	page := d.pageOf(first).Bytes()
	*buffer = append((*buffer)[:0], page...)
	lowered := *buffer
	isASCII := value.LowerASCII(lowered[pageHeader:])
	for code := first; code-first < pageTexts && code < d.size; code++ {
		text := textIn(lowered, code)
		if !isASCII {
			text = value.Fold(text)
		}
		if test(text) {
			codes = append(codes, code)
		}
	}
	return codes
}

// Spellings yields each group of two or more texts that differ only in case or
// Unicode form, as ascending codes. The dictionary must be Folded.
func (d *Dictionary) Spellings() iter.Seq[[]uint32] {
	return func(yield func([]uint32) bool) {
		for codes := range d.sharedHashes() {
			groups := map[string][]uint32{}
			for _, code := range codes {
				folded := value.Fold(d.Text(code))
				groups[folded] = append(groups[folded], code)
			}
			for group := range maps.Values(groups) {
				if len(group) > 1 && !yield(group) {
					return
				}
			}
		}
	}
}

// sharedHashes yields the codes of each hash that several texts have.
func (d *Dictionary) sharedHashes() iter.Seq[[]uint32] {
	return func(yield func([]uint32) bool) {
		var all run
		for _, r := range slices.Backward(d.runs) {
			all = merge(r, all, nil)
		}
		var codes []uint32
		var last uint64
		for page := range all.pages {
			for i, entry := range all.page(page) {
				switch {
				case page+i > 0 && entry>>32 == last>>32:
					codes = append(codes, uint32(last))
				case len(codes) > 0:
					if !yield(append(codes, uint32(last))) {
						return
					}
					codes = codes[:0]
				}
				last = entry
			}
		}
		if len(codes) > 0 {
			yield(append(codes, uint32(last)))
		}
	}
}
