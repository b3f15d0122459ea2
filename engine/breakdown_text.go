package engine

import (
	"context"
	"strings"
	"sync"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/dictionary"
	"github.com/throngdb/throng/engine/internal/exec"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
	"github.com/throngdb/throng/grammar"
)

// textCounts has two counts for each code of a text attribute: of the users
// outside a segment, and of those inside it.
type textCounts struct{ exec.Counts }

func (t textCounts) inside(code uint32) uint64 { return uint64(t.Of(2*uint64(code) + 1)) }
func (t textCounts) all(code uint32) uint64    { return uint64(t.Of(2*uint64(code))) + t.inside(code) }

// countTexts takes the segment as one more digit of the code, so that a single
// census gives both counts.
func (v *Version) countTexts(ctx context.Context, j *plan.Joint, segment plan.Term, a *catalog.Attribute) (textCounts, error) {
	terms := append([]plan.Term{j.Stored(a.Users), segment}, j.Digits(a.Fields[catalog.MainField])...)
	census, err := v.census(ctx, j.Sets(terms...), 2*max(1, a.Texts.Len()))
	if err != nil {
		return textCounts{}, err
	}
	counts := textCounts{census}
	// No condition can tell apart texts that differ only in case or form.
	return counts, a.Texts.Spellings(ctx, v.db.executor.Workers(), counts.join)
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
		if code == best || t.all(code) == 0 {
			continue
		}
		for side := range uint64(2) {
			from := t.At(2*uint64(code) + side)
			*t.At(2*uint64(best) + side) += *from
			*from = 0
		}
	}
}

// leadingTexts ranks the codes by count, and equal counts by text.
func leadingTexts(a *catalog.Attribute, limit int) *leaders[uint32] {
	return newLeaders(limit, func(x, y uint32) int { return strings.Compare(a.Texts.Text(x), a.Texts.Text(y)) })
}

// textRanking is one goroutine's share of a breakdown by a text.
type textRanking struct {
	texts            *dictionary.Dictionary
	fewest           uint64
	top              *leaders[uint32]
	valued, distinct uint64
	codes            [pageCodes]uint32
}

const pageCodes = exec.PageCounts / 2

// add takes a page of textCounts, which starts with a code. Where nearly all texts
// differ, millions tie with the last leader, so those are sifted by text at once.
func (r *textRanking) add(first uint32, page []uint32) {
	bar, barred := r.top.bar()
	codes, most := r.reaching(first, page, uint32(max(1, bar.count)))
	if barred && uint64(most) == bar.count {
		codes = r.texts.Before(r.texts.Text(bar.key), codes)
	}
	for _, code := range codes {
		if counts := page[2*(code-first):]; uint64(counts[0])+uint64(counts[1]) >= r.fewest {
			r.top.offer(code, uint64(counts[1]))
		}
	}
}

// reaching adds a page to the totals. It returns the codes with at least so many
// users inside the segment, and the most that any has.
func (r *textRanking) reaching(first uint32, page []uint32, least uint32) (codes []uint32, most uint32) {
	var n, valued, distinct uint64
	for code := first; len(page) >= 2; code, page = code+1, page[2:] {
		inside := page[1]
		r.codes[n%pageCodes] = code
		n += kernel.OneIf[uint64](inside >= least)
		valued, distinct, most = valued+uint64(inside), distinct+kernel.OneIf[uint64](inside > 0), max(most, inside)
	}
	r.valued, r.distinct = r.valued+valued, r.distinct+distinct
	return r.codes[:n], most
}

func (b *splitting) byText(a *catalog.Attribute) (valued uint64, _ error) {
	counts, err := b.version.countTexts(b.ctx, b.graph, b.members, a)
	if err != nil {
		return 0, err
	}
	defer counts.Release()
	var mu sync.Mutex
	var parts []*textRanking
	err = a.Texts.Share(b.ctx, b.version.db.executor.Workers(), func() func(first, end uint32) {
		mu.Lock()
		defer mu.Unlock()
		r := &textRanking{texts: a.Texts, fewest: b.version.fewest(), top: leadingTexts(a, b.Limit)}
		parts = append(parts, r)
		return func(first, end uint32) {
			for page := first / pageCodes; page <= (end-1)/pageCodes; page++ {
				r.add(page*pageCodes, counts.Counts[page])
			}
		}
	})
	if err != nil {
		return 0, err
	}
	top := leadingTexts(a, b.Limit)
	for _, r := range parts {
		valued, b.result.Distinct = valued+r.valued, b.result.Distinct+r.distinct
		for _, l := range r.top.ranked() {
			top.offer(l.key, l.count)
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
