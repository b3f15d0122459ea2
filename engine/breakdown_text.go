package engine

import (
	"context"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/plan"
	"github.com/throngdb/throng/engine/internal/radix"
	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/grammar"
)

// textCounts has two counts for each code of a text attribute: of the users
// outside a segment, and of those inside it.
type textCounts []uint32

func (t textCounts) inside(code uint32) uint64 { return uint64(t[2*int(code)+1]) }
func (t textCounts) all(code uint32) uint64    { return uint64(t[2*int(code)]) + t.inside(code) }

// countTexts takes the segment as one more digit of the code, so that a single
// census gives both counts.
func (v *Version) countTexts(ctx context.Context, j *plan.Joint, segment plan.Term, a *catalog.Attribute) (textCounts, error) {
	terms := append([]plan.Term{j.Stored(a.Users), segment}, j.Digits(a.Fields[catalog.MainField])...)
	counts, err := summed(ctx, func() ([]uint32, error) {
		return v.db.executor.Census(ctx, j.Sets(terms...), 2*max(1, a.Texts.Len()))
	})
	if err != nil {
		return nil, err
	}
	return counts, textCounts(counts).joinAlike(ctx, a)
}

// joinAlike moves the counts of texts that differ only in case or form to the
// most common of them, since no condition can tell them apart.
func (t textCounts) joinAlike(ctx context.Context, a *catalog.Attribute) error {
	var entries []uint64 // a hash above a code
	for code := range uint32(len(t) / 2) {
		if code%(1<<16) == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if t.all(code) > 0 {
			entries = append(entries, xxhash.Sum64String(value.Fold(a.Texts.Text(code)))<<32|uint64(code))
		}
	}
	radix.Sort(entries, 32)
	spellings := map[string][]uint32{}
	for len(entries) > 1 {
		n := 1
		for n < len(entries) && entries[n]>>32 == entries[0]>>32 {
			n++
		}
		if n > 1 {
			for _, entry := range entries[:n] {
				folded := value.Fold(a.Texts.Text(uint32(entry)))
				spellings[folded] = append(spellings[folded], uint32(entry))
			}
			for _, codes := range spellings {
				t.join(codes)
			}
			clear(spellings)
		}
		entries = entries[n:]
	}
	return nil
}

func (t textCounts) join(codes []uint32) {
	best := codes[0]
	for _, code := range codes {
		if t.all(code) > t.all(best) {
			best = code
		}
	}
	for _, code := range codes {
		if from, to := t[2*int(code):], t[2*int(best):]; code != best {
			to[0], to[1], from[0], from[1] = to[0]+from[0], to[1]+from[1], 0, 0
		}
	}
}

// leadingTexts ranks the codes by count, and equal counts by text.
func leadingTexts(a *catalog.Attribute, limit int) *leaders[uint32] {
	return newLeaders(limit, func(x, y uint32) int { return strings.Compare(a.Texts.Text(x), a.Texts.Text(y)) })
}

func (b *splitting) byText(a *catalog.Attribute) (valued uint64, _ error) {
	counts, err := b.version.countTexts(b.ctx, b.graph, b.members, a)
	if err != nil {
		return 0, err
	}
	top, fewest := leadingTexts(a, b.Limit), b.version.fewest()
	for code := range uint32(len(counts) / 2) {
		valued += counts.inside(code)
		b.result.Distinct += min(1, counts.inside(code))
		if counts.all(code) >= fewest {
			top.offer(code, counts.inside(code))
		}
	}
	name := grammar.QuoteName(b.result.By)
	for _, l := range top.ranked() {
		text := strings.Clone(a.Texts.Text(l.key))
		b.result.Groups = append(b.result.Groups,
			Group{Label: text, Condition: name + " = " + grammar.QuoteText(text), Count: l.count, All: counts.all(l.key)})
	}
	return valued, nil
}
