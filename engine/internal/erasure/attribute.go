package erasure

import (
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/value"
)

// attribute returns a source's attribute without the users, or that very one if
// it has no trace of them.
func (r *removal) attribute(s catalog.Source) *catalog.Attribute {
	for _, pair := range r.scrubbed[s.Name] {
		if before, after := pair[0], pair[1]; s.Same(catalog.Source{Name: s.Name, Attribute: before}) {
			if after == before {
				return s.Attribute
			}
			return after
		}
	}
	next := s.Attribute
	if table, changed := next.Scrubbed(r.Positions); changed {
		scrubbed := *next
		scrubbed.Table, next = table, &scrubbed
	}
	next = WithoutStrayTexts(next, r.catalog.Shard)
	r.scrubbed[s.Name] = append(r.scrubbed[s.Name], [2]*catalog.Attribute{s.Attribute, next})
	return next
}

// WithoutStrayTexts returns a without the texts that nobody has. Nothing says
// whose those were, so any may be an erased user's earlier address.
func WithoutStrayTexts(a *catalog.Attribute, shard *catalog.Shard) *catalog.Attribute {
	unseen := a.Texts.Live()
	if unseen == 0 {
		return a
	}
	seen := make([]uint64, a.Texts.Len()/64+1)
	var codes []uint64
	for key, offsets := range a.Users.Offsets() {
		codes = slices.Grow(codes[:0], len(offsets))[:len(offsets)]
		a.Fields[catalog.MainField].Read(key, offsets, codes)
		for _, code := range codes {
			unseen -= int(^seen[code/64] >> (code % 64) & 1)
			seen[code/64] |= 1 << (code % 64)
		}
		if unseen == 0 { // with few distinct texts, after the first block
			break
		}
	}
	if seen = shard.Or(seen); unseen == 0 {
		return a
	}
	var strays []uint32
	for code := range uint32(a.Texts.Len()) {
		if seen[code/64]>>(code%64)&1 == 0 && a.Texts.Text(code) != "" {
			strays = append(strays, code)
		}
	}
	if len(strays) == 0 {
		return a
	}
	next := *a
	next.Texts = a.Texts.Blanked(strays)
	return &next
}

// noteOwnValues notes the users' texts that no other user has in any spelling.
func (r *removal) noteOwnValues(name string, before, after *catalog.Attribute) {
	if before.Texts == after.Texts {
		return
	}
	speller, own := r.catalog.Speller(catalog.Source{Attribute: before}), map[string]bool{}
	var texts []string
	for key, offsets := range r.Positions.Offsets() {
		texts = speller.Append(texts, key, offsets)
	}
	texts = onAllShards(r.catalog.Shard, before, texts)
	for _, text := range texts {
		own[value.Fold(text)] = true
	}
	for _, code := range after.Texts.Alike(texts...) {
		delete(own, value.Fold(after.Texts.Text(code)))
	}
	delete(own, "")
	r.ownValues[name] = own
}

// onAllShards returns some of an attribute's texts with those that the other
// shards give. Only their codes travel.
func onAllShards(shard *catalog.Shard, a *catalog.Attribute, texts []string) (all []string) {
	if shard == nil {
		return texts
	}
	var own []uint64
	for _, code := range a.Texts.Lookup(slices.DeleteFunc(texts, func(text string) bool { return text == "" })) {
		own = append(own, uint64(code))
	}
	for _, code := range slices.Concat(shard.Gather(own)...) {
		all = append(all, a.Texts.Text(uint32(code)))
	}
	return all
}

// within returns those of the users who are in a bitmap.
func (r *removal) within(b *bitmap.Bitmap) *bitmap.Bitmap {
	if bitmap.IntersectionCount(b, r.Positions) == 0 {
		return bitmap.Empty
	}
	return r.Positions.Difference(r.Positions.Difference(b))
}
