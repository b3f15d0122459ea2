package plan

import (
	"crypto/sha256"
	"fmt"
	"math/big"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/sliced"
	"github.com/throngdb/throng/grammar"
)

func (l *lowering) bucket(e *grammar.Bucket, c comparison) Term {
	wanted, share, name := new(bucketSet), 0.0, fmt.Appendf(nil, "%q %q", l.catalog.Epoch, e.Salt)
	for _, s := range clamp(l.numberSpans(c, "bucket")(2), big.NewInt(kernel.Buckets-1)) {
		name = fmt.Append(name, " ", s.low, s.high)
		for b := s.low.Int64(); b <= s.high.Int64(); b++ {
			wanted[b], share = 1, share+1.0/kernel.Buckets
		}
	}
	l.size += kernel.Buckets / 64
	users := l.catalog
	filter := &Node{Op: Filter, Label: "bucket", Share: share, NewTest: func() Test {
		h := hasher{catalog: users, prefix: len(e.Salt) + 1, text: []byte(e.Salt + ":")}
		return func(u sliced.Users, passes []byte) {
			for offsets := u.Offsets; len(offsets) > 0; {
				buckets := h.hash(u.Key, offsets)
				wanted.lookUp(passes, buckets)
				offsets, passes = offsets[len(buckets):], passes[len(buckets):]
			}
		}
	}}
	// Within an epoch, a position keeps its ID.
	if l.catalog.Epoch != "" && !l.literal {
		digest := sha256.Sum256(name)
		filter.Lasting = string(digest[:])
	}
	return l.filterBy(l.everybody(), filter)
}

// bucketSet has a one for some buckets. Its size spares a check of each index.
type bucketSet [1 << 14]byte

func (s *bucketSet) lookUp(passes []byte, buckets []uint16) {
	const size = uint16(len(s))
	for ; len(buckets) >= 4 && len(passes) >= 4; buckets, passes = buckets[4:], passes[4:] {
		passes[0], passes[1], passes[2], passes[3] = s[buckets[0]%size], s[buckets[1]%size], s[buckets[2]%size], s[buckets[3]%size]
	}
	for i, bucket := range buckets {
		passes[i] = s[bucket]
	}
}

// hasher finds users' buckets.
type hasher struct {
	catalog *catalog.Catalog
	prefix  int // the length of the salt and its colon
	text    []byte
	buckets []uint16
}

// hash returns the buckets of one or more of the first offsets. It takes together
// the integer IDs that differ only in their last four digits.
func (h *hasher) hash(key uint32, offsets []uint16) []uint16 {
	const endings = kernel.Buckets
	position := bitmap.Position(key, offsets[0])
	if position < endings/10 || position >= catalog.FirstText {
		return h.hashEach(key, offsets)
	}
	h.text = strconv.AppendUint(h.text[:h.prefix], position, 10)
	ending := int(position % endings)
	if end := int(offsets[0]) - ending + endings; end < kernel.BlockBits {
		offsets = offsets[:kernel.Seek(offsets, uint16(end))]
	}
	h.buckets = slices.Grow(h.buckets[:0], len(offsets))[:len(offsets)]
	kernel.HashEndings(h.buckets, h.text, offsets, uint16(ending)-offsets[0])
	return h.buckets
}

// hashEach spells some IDs before it hashes any. Reading bytes that have only just
// been written, in other pieces, takes longer than the hash.
func (h *hasher) hashEach(key uint32, offsets []uint16) []uint16 {
	var ends [64]int
	offsets = offsets[:min(len(offsets), len(ends))]
	h.text, h.buckets = h.text[:h.prefix], h.buckets[:0]
	for i, offset := range offsets {
		h.text = append(append(h.text, h.text[:h.prefix]...), h.catalog.ID(bitmap.Position(key, offset))...)
		ends[i] = len(h.text)
	}
	start := h.prefix
	for _, end := range ends[:len(offsets)] {
		h.buckets, start = append(h.buckets, uint16(xxhash.Sum64(h.text[start:end])%kernel.Buckets)), end
	}
	return h.buckets
}
