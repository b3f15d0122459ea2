package dictionary

import (
	"context"
	"iter"
	"maps"
	"math/bits"
	"slices"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sync/errgroup"

	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/value"
)

// stretchPages is how many pages a goroutine scans at a time.
const stretchPages = 64

// Passing returns the ascending codes of the texts that pass a test once they are
// folded, which only one that holds the needle may do. It tests on up to that many
// goroutines, and a text is valid only during its test.
func (d *Dictionary) Passing(ctx context.Context, workers int, needle string, test func(folded string) bool) ([]uint32, error) {
	const stretch = stretchPages * pageTexts
	found := make([][]uint32, (d.Len()+stretch-1)/stretch)
	var claimed atomic.Int64
	var group errgroup.Group
	for range min(max(workers, 1), len(found)) {
		group.Go(func() (err error) {
			defer object.Catch(&err)
			s := scanner{test: test}
			if needle != "" {
				s.needle = kernel.NewNeedle(needle)
			}
			for i := int(claimed.Add(1) - 1); i < len(found) && ctx.Err() == nil; i = int(claimed.Add(1) - 1) {
				for first := i * stretch; first < min((i+1)*stretch, d.Len()); first += pageTexts {
					found[i] = s.appendPassing(found[i], d.pageOf(uint32(first)).Bytes(), uint32(first), min(pageTexts, d.Len()-first))
				}
			}
			return ctx.Err()
		})
	}
	err := group.Wait()
	return slices.Concat(found...), err
}

// scanner tests pages of texts.
type scanner struct {
	test    func(folded string) bool
	needle  *kernel.Needle // nil if any text may pass
	marks   []uint32
	lowered []byte
}

// appendPassing scans a page of that many texts, which starts with a code.
func (s *scanner) appendPassing(codes []uint32, page []byte, first uint32, texts int) []uint32 {
	offsets, joined := object.View[uint32](page[:pageHeader])[:texts+1], page[pageHeader:]
	if s.needle == nil {
		return s.appendStretch(codes, first, offsets, joined)
	}
	kernel.PrefetchAll(page[:pageHeader])
	// Folding only lowers a text in ASCII, so one without a mark lacks the needle.
	s.marks = s.needle.Suspects(s.marks, joined[:offsets[texts]])
	from, end := 0, 0 // the marked texts that are still to be tested
	for word, marks := range s.marks {
		for ; marks != 0; marks &= marks - 1 {
			place := uint32(32*word + bits.TrailingZeros32(marks))
			if place < offsets[end] {
				continue
			}
			if place >= offsets[end+1] {
				codes = s.appendStretch(codes, first+uint32(from), offsets[from:end+1], joined)
				end += kernel.Seek(offsets[end+1:], place+1)
				from = end
			}
			end++
		}
	}
	return s.appendStretch(codes, first+uint32(from), offsets[from:end+1], joined)
}

// appendStretch tests the texts between offsets. It lowers them in one go, which is
// all that folding does to most.
func (s *scanner) appendStretch(codes []uint32, first uint32, offsets []uint32, joined []byte) []uint32 {
	s.lowered = append(s.lowered[:0], joined[offsets[0]:offsets[len(offsets)-1]]...)
	isASCII := value.LowerASCII(s.lowered)
	rest := unsafe.String(unsafe.SliceData(s.lowered), len(s.lowered))
	for i, end := range offsets[1:] {
		text := rest[:end-offsets[i]]
		if rest = rest[len(text):]; !isASCII {
			text = value.Fold(text)
		}
		if s.test(text) {
			codes = append(codes, first+uint32(i))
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
