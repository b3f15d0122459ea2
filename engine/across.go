package engine

import (
	"context"
	"errors"

	"github.com/throngdb/throng/engine/internal/object"
)

// isSpread reports whether other shards hold parts of what is asked of v.
func (v *Version) isSpread() bool { return v.catalog.Shard != nil && !v.isAlone }

// isSpread is false for a portion, which holds its users itself.
func (s *Segment) isSpread() bool { return s.version.isSpread() && !s.isPortion }

// asking starts an inquiry about the segment, on the day that it was planned for.
func (s *Segment) asking(what string) inquiry {
	return inquiry{Asks: what, Query: Query{s.query.Expression, spellDay(s.day)}}
}

// ask returns one shard's answer.
func ask[Answer any](ctx context.Context, v *Version, shard int, q inquiry) (answer Answer, _ error) {
	r := v.db.replica
	if shard == r.shard.Index {
		return askOwn[Answer](ctx, v, &q)
	}
	question, err := q.encode(v.catalog.Scope())
	if err != nil {
		return answer, err
	}
	data, err := r.options.Cluster.Ask(ctx, shard, v.number, question)
	if err != nil {
		return answer, err
	}
	return decodeAnswer[Answer](data)
}

// askOwn gives a copy, as another shard would, so that it may be merged into.
func askOwn[Answer any](ctx context.Context, v *Version, q *inquiry) (answer Answer, _ error) {
	data, err := v.answer(ctx, q)
	if err != nil {
		return answer, err
	}
	return decodeAnswer[Answer](data)
}

// askAll returns every shard's answer.
func askAll[Answer any](ctx context.Context, v *Version, q inquiry) ([]Answer, error) {
	question, err := q.encode(v.catalog.Scope())
	if err != nil {
		return nil, err
	}
	r := v.db.replica
	answers := make([]Answer, r.shard.Count)
	others, err := r.options.Cluster.AskAll(ctx, v.number, question, func() (err error) {
		answers[r.shard.Index], err = askOwn[Answer](ctx, v, &q)
		return err
	})
	for shard := 0; err == nil && shard < len(others); shard++ {
		if shard != r.shard.Index {
			answers[shard], err = decodeAnswer[Answer](others[shard])
		}
	}
	return answers, err
}

// merged folds every shard's answer into one.
func merged[Answer any](ctx context.Context, v *Version, q inquiry, merge func(all, more Answer) Answer) (all Answer, _ error) {
	answers, err := askAll[Answer](ctx, v, q)
	if err != nil {
		return all, err
	}
	all = answers[0]
	for _, more := range answers[1:] {
		all = merge(all, more)
	}
	return all, nil
}

// Answer answers another node's question about a version that the replica has
// reached. An error means that this replica cannot, though another may.
func (r *Replica) Answer(ctx context.Context, version uint64, question []byte) ([]byte, error) {
	q, asker, err := decodeInquiry(question)
	if err != nil {
		return nil, err
	}
	scope, err := r.scope(asker)
	if err != nil {
		return nil, err
	}
	v, err := r.at(version)
	if err != nil {
		return nil, err
	}
	return v.Within(scope).answer(ctx, q)
}

func (r *Replica) at(version uint64) (*Version, error) {
	if v := r.db.kept(version); v != nil {
		return v, v.ended()
	}
	return nil, errorf(ErrExpired, "shard %d/%d no longer has version %d, so ask again", r.shard.Index+1, r.shard.Count, version)
}

func (v *Version) answer(ctx context.Context, q *inquiry) ([]byte, error) {
	p := &pool{inquiry: *q, isAnswering: true}
	answer, err := v.alone().answerAlone(context.WithValue(ctx, poolKey{}, p), q)
	if errors.Is(err, errPooled) {
		answer, err = p.part, nil
	}
	return encodeAnswer(answer, err)
}

// alone returns the view of v that knows nothing of other shards.
func (v *Version) alone() *Version {
	type aloneKey struct{}
	view, ok := v.views.Load(aloneKey{})
	if !ok {
		view, _ = v.views.LoadOrStore(aloneKey{}, &Version{db: v.db, number: v.number, catalog: v.catalog, isAlone: true})
	}
	return view.(*Version)
}

// What an inquiry asks.
const (
	segmentCount     = "count"
	segmentContains  = "contains"
	segmentExplained = "explain"
	segmentBytes     = "bytes"
	segmentBlocks    = "blocks"
	segmentWaterfall = "waterfall"
	segmentWhy       = "why"
	segmentBreakdown = "breakdown"
	segmentRetention = "retention"
	allCounts        = "counts"
	allOverlaps      = "overlap"
	userProfile      = "profile"
	savedMistakes    = "mistakes"
	completion       = "complete"
	namesTally       = "tally"
	entryOutline     = "outline"
	storedBlocks     = "stored"
	tagBits          = "bits"
	columnValues     = "values"
)

func (v *Version) answerAlone(ctx context.Context, q *inquiry) (_ any, err error) {
	defer object.Catch(&err)
	v.mustLast()
	switch q.Asks {
	case allCounts:
		return v.CountAll(ctx, q.Texts, q.Query.AsOf)
	case allOverlaps:
		return v.Overlap(ctx, q.Texts, q.Query.AsOf)
	case userProfile:
		return v.Profile(ctx, q.Texts[0], q.Query.AsOf)
	case savedMistakes:
		return v.savedMistakesAlone(ctx, q.Query.AsOf)
	case completion:
		return v.Complete(ctx, q.Texts[0], q.Limit)
	case namesTally:
		return v.tallyAlone(q.Texts), nil
	case entryOutline:
		return v.outlined(ctx, v.catalog.Names.Exact(q.Texts[0]))
	case storedBlocks:
		return new(Segment{version: v}).portion(q.Place.in(v.catalog)).someBlocks(ctx, q.Key, q.Limit)
	case tagBits:
		return v.readBitsAlone(q.Commands, q.Now), nil
	case columnValues:
		return v.valuesAlone(q.Texts, q.Key, object.View[uint16](q.Offsets)), nil
	}
	s, err := v.SegmentContext(ctx, q.Query)
	if err != nil {
		return nil, err
	}
	switch q.Asks {
	case segmentCount:
		return s.Count(ctx)
	case segmentContains:
		return s.Contains(ctx, q.Texts)
	case segmentExplained:
		return s.Explain(ctx)
	case segmentBytes:
		return s.InputBytes(ctx)
	case segmentBlocks:
		return s.someBlocks(ctx, q.Key, q.Limit)
	case segmentWaterfall:
		return s.Waterfall(ctx)
	case segmentWhy:
		return s.Why(ctx, q.Texts[0])
	case segmentBreakdown:
		return s.Breakdown(ctx, *q.Breakdown)
	case segmentRetention:
		return s.Retention(ctx, *q.Retention)
	}
	return nil, errorf(ErrInvalid, "another node asks for %.40q, which this version of Throng does not know", q.Asks)
}
