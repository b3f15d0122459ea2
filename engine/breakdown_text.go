package engine

import (
	"context"
	"strings"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/plan"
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
	// No condition can tell apart texts that differ only in case or form.
	for codes := range a.Texts.Spellings() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		textCounts(counts).join(codes)
	}
	return counts, nil
}

// join moves the counts of some codes to the most common of them.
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
