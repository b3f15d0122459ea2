package dictionary

import (
	"context"
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/value"
)

// Passing returns the ascending codes of the texts that pass a test once they are
// folded, which only one that holds the needle may do. It tests on up to that many
// goroutines, and a text is valid only during its test.
func (d *Dictionary) Passing(ctx context.Context, workers int, needle string, test func(folded string) bool) ([]uint32, error) {
	found := make([][]uint32, d.stretches())
	err := d.Share(ctx, workers, func() func(first, end uint32) {
		s := scanner{test: test}
		if needle != "" {
			s.needle = kernel.NewNeedle(needle)
		}
		return func(first, end uint32) {
			for own := &found[first/stretchTexts]; first < end; first += min(pageTexts, end-first) {
				*own = s.appendPassing(*own, d.pageOf(first).Bytes(), first, int(min(pageTexts, end-first)))
			}
		}
	})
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

// Before keeps, of some ascending codes, those whose texts sort before a text.
func (d *Dictionary) Before(text string, codes []uint32) []uint32 {
	// Most texts are ruled out by their first bytes, compared as a number.
	start := [8]byte{}
	copy(start[:], text)
	bound, kept := binary.BigEndian.Uint64(start[:]), codes[:0]
	for len(codes) > 0 {
		page, n := d.pageOf(codes[0]).Bytes(), kernel.Seek(codes, min(codes[0]|(pageTexts-1), Missing-1)+1)
		offsets, joined := (*[pageTexts + 1]uint32)(object.View[uint32](page[:pageHeader])), page[pageHeader:]
		for _, code := range codes[:n] {
			own := joined[offsets[code%pageTexts]:offsets[code%pageTexts+1]]
			if (len(own) < 8 || binary.BigEndian.Uint64(own) <= bound) && string(own) < text {
				kept = append(kept, code)
			}
		}
		codes = codes[n:]
	}
	return kept
}
