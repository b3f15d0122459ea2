package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/grammar"
)

func sum(a, b uint64) uint64 { return a + b }

// askOwner returns the answer of the shard that holds a user.
func askOwner[Answer any](ctx context.Context, v *Version, id string, q inquiry) (Answer, error) {
	q.Texts = []string{id}
	return ask[Answer](ctx, v, v.catalog.Shard.Owner(bitmap.Key(v.catalog.Positions(q.Texts)[0])), q)
}

// profileAcross has all shards plan the saved segments, since some mistakes show
// only where the values are.
func (v *Version) profileAcross(ctx context.Context, id, asOf string) (Profile, error) {
	p, err := askOwner[Profile](ctx, v, id, inquiry{Asks: userProfile, Query: Query{AsOf: asOf}})
	saved := slices.Collect(v.catalog.Saved.After(""))
	if err != nil || len(saved) == 0 {
		return p, err
	}
	mistakes, err := mergedOn(ctx, v, savedMistakes, nil, asOf, func(all, more []string) []string {
		for i := range all {
			all[i] = cmp.Or(all[i], more[i])
		}
		return all
	})
	p.Warnings = nil
	for i, mistake := range mistakes {
		if mistake != "" {
			p.Warnings = append(p.Warnings, untested(saved[i], mistake))
			p.Segments = slices.DeleteFunc(p.Segments, func(name string) bool { return name == saved[i].Name })
		}
	}
	return p, err
}

// savedMistakesAlone returns a message or "" for each saved segment.
func (v *Version) savedMistakesAlone(ctx context.Context, asOf string) (messages []string, _ error) {
	for e := range v.catalog.Saved.After("") {
		_, err := v.SegmentContext(ctx, Query{reference(e), asOf})
		if mistake, ok := errors.AsType[*grammar.Error](err); ok {
			messages = append(messages, mistake.Message)
		} else if err != nil {
			return nil, err
		} else {
			messages = append(messages, "")
		}
	}
	return messages, nil
}

// mergedOn is merged for some expressions and an as-of day.
func mergedOn[Answer any](ctx context.Context, v *Version, what string, expressions []string, asOf string, merge func(all, more Answer) Answer) (all Answer, _ error) {
	day, err := v.day(asOf)
	if err != nil {
		return all, err
	}
	return merged(ctx, v, inquiry{Asks: what, Texts: expressions, Query: Query{AsOf: spellDay(day)}}, merge)
}

// mergeCounted keeps a mistake that only one shard's values bring to light.
func mergeCounted(all, more []Counted) []Counted {
	for i, c := range more {
		all[i].Count += c.Count
		if mistake := cmp.Or(all[i].Mistake, c.Mistake); mistake != nil {
			all[i] = Counted{Mistake: mistake}
		}
	}
	return all
}

func mergeOverlaps(all, more Overlap) Overlap {
	all.Shared, all.Exclusive, all.Union = addUpRows(all.Shared, more.Shared), addUp(all.Exclusive, more.Exclusive), all.Union+more.Union
	return all
}

func mergeSteps(all, more []Step) []Step {
	for i, step := range more {
		all[i].Count, all[i].Running = all[i].Count+step.Count, all[i].Running+step.Running
	}
	return all
}

func (s *Segment) containsAcross(ctx context.Context, ids []string) ([]bool, error) {
	q := s.asking(segmentContains)
	q.Texts = ids
	return merged(ctx, s.version, q, func(all, more []bool) []bool {
		for i, contains := range more {
			all[i] = all[i] || contains
		}
		return all
	})
}

// explainAcross shows each shard's plan, since each follows its own data.
func (s *Segment) explainAcross(ctx context.Context) (all Explanation, _ error) {
	start := time.Now()
	shards, err := askAll[Explanation](ctx, s.version, s.asking(segmentExplained))
	all.Elapsed = time.Since(start)
	for i, e := range shards {
		all.Expression, all.Count, all.Checked, all.Workers = e.Expression, all.Count+e.Count, all.Checked+e.Checked, all.Workers+e.Workers
		all.Plan += fmt.Sprintf("shard %d/%d\n  %s\n", i+1, len(shards), strings.ReplaceAll(strings.TrimSuffix(e.Plan, "\n"), "\n", "\n  "))
		for _, use := range e.Kernels {
			if at := slices.IndexFunc(all.Kernels, func(u KernelUse) bool { return u.Kernel == use.Kernel }); at >= 0 {
				all.Kernels[at].Chunks += use.Chunks
			} else {
				all.Kernels = append(all.Kernels, use)
			}
		}
	}
	return all, err
}

// tally is the sizes on one shard.
type tally struct {
	Known uint64
	Names []NameInfo
}

// Tally returns how many users there are. In a cluster it also adds, to the sizes
// of some names, those on the other shards, which Names and Search leave out.
func (v *Version) Tally(ctx context.Context, names ...*NameInfo) (known uint64, _ error) {
	if !v.isSpread() {
		return v.KnownUsers(), nil
	}
	names = slices.DeleteFunc(slices.Clone(names), func(info *NameInfo) bool { return info.Kind == SavedSegment })
	q := inquiry{Asks: namesTally}
	for _, info := range names {
		q.Texts = append(q.Texts, info.Name)
	}
	all, err := merged(ctx, v, q, func(all, more tally) tally {
		for i, info := range more.Names {
			total := &all.Names[i]
			total.Users, total.Bytes, total.Forms = total.Users+info.Users, total.Bytes+info.Bytes, joinForms(total.Forms, info.Forms)
		}
		return tally{all.Known + more.Known, all.Names}
	})
	for i, info := range all.Names {
		*names[i] = info
	}
	return all.Known, err
}

func (v *Version) tallyAlone(names []string) tally {
	entries := make([]*catalog.Entry, len(names))
	for i, name := range names {
		entries[i] = v.catalog.Names.Exact(name)
	}
	return tally{v.KnownUsers(), slices.Collect(v.describe(slices.Values(entries)))}
}

func joinForms(a, b string) string {
	forms := slices.Compact(slices.Sorted(strings.SplitSeq(a+"+"+b, "+")))
	if len(forms) > 1 {
		forms = slices.DeleteFunc(forms, func(form string) bool { return form == bitmap.Empty.Forms() })
	}
	return strings.Join(forms, "+")
}
